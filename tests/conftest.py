"""One Chromium and one server for the whole run. They start only if a test asks for them."""

from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("support")

from support.browser import PROJECTOR, NoBrowserError, Walkthrough, chromium  # noqa: E402
from support.server import serving  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "browser: needs Chromium")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")


@pytest.fixture(scope="session")
def browser():
    """All tabs share its cache, so Streamlit's scripts are loaded once."""
    with ExitStack() as stack:
        try:
            started = stack.enter_context(chromium())
        except NoBrowserError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        yield started.new_context(viewport=PROJECTOR)


@pytest.fixture(scope="session")
def server():
    with serving() as address:
        yield address


@pytest.fixture
def new_tab(browser):
    """Opens tabs on a server. A console error or a request to another host fails the test."""
    tabs = []

    def open_tab(server):
        tabs.append(Walkthrough(browser.new_page(), server))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.close()
    assert [fault for tab in tabs for fault in tab.faults] == []


@pytest.fixture
def app(new_tab, server):
    return new_tab(server)
