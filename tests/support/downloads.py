"""Saving files from a page, and opening the offline one."""

from pathlib import Path

from support.browser import PLAYER


def saved(app, button):
    """Clicks, and returns the name and the bytes of the file that arrives."""
    with app.page.expect_download(timeout=60_000) as arrival:
        button.click()
    return arrival.value.suggested_filename, Path(arrival.value.path()).read_bytes()


def saved_from_share(app, name):
    if not app.page.locator(".share").is_visible():
        app.page.get_by_role("button", name="Share").click()
    return saved(app, app.page.get_by_role("button", name=f"Save: {name}"))[1]


def open_offline(new_tab, path, place=""):
    """With no server's address, a request to any host counts as a fault."""
    app = new_tab("")
    app.page.goto(f"{path.as_uri()}#{place}")
    app.page.wait_for_selector(f"{PLAYER}[data-step]")
    return app
