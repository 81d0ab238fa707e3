"""Where the server can be reached."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from support.browser_numbers import check_numbers
from support.browser_reference import Reference
from support.server import accepts_connections, serving


def test_it_listens_on_this_computer_only(server):
    port = urlsplit(server).port
    assert accepts_connections("127.0.0.1", port)
    # A server on every interface would answer at this other loopback address too.
    assert not accepts_connections("127.0.0.2", port)


def test_it_works_under_a_base_path(new_tab):
    with serving(STREAMLIT_SERVER_BASE_URL_PATH="course/boosting") as server:
        app = new_tab(f"{server}/course/boosting").open("data=students")
        app.button("3").click()
        app.expect_place(round=3)
        app.type_setting("eta", 0.2)
        app.expect_address(eta=0.2, round=3)
        check_numbers(app.screen(), Reference("students", eta=0.2))

        paths = [
            urlsplit(url).path for url in [app.page.url, *app.traffic] if url.startswith("http")
        ]
        assert any(path.startswith("/course/boosting/player/scenes/") for path in paths)
        assert [path for path in paths if not path.startswith("/course/boosting")] == []
        app.page.close()


def test_after_a_restart_the_learner_is_at_the_same_step(new_tab):
    with serving() as server:
        app = new_tab(server).open("data=pima&stage=splits")
        app.type_setting("eta", 0.2)
        app.expect_address(eta=0.2)
        app.player.focus()
        for _ in range(3):
            app.step_on()
        screen = app.screen()
    app.button("6 Update").click()
    expect(app.alert).to_contain_text("Your place is kept")

    with serving(port=urlsplit(server).port):
        expect(app.page.get_by_role("button", name="More settings")).to_be_enabled(timeout=60_000)
        app.wait_until_quiet()
        assert app.screen().place == screen.place
        # Without the pointer, so that nothing else has woken the new server.
        app.setting("reg_lambda").fill("3")
        app.page.keyboard.press("Enter")
        app.expect_address(data="pima", eta=0.2, reg_lambda=3, step=screen.name)
        app.player.focus()
        app.step_on()
        check_numbers(app.screen(), Reference("pima", eta=0.2, reg_lambda=3))
        app.page.close()
    app.faults[:] = [fault for fault in app.faults if not re.search("ERR_CONN|Client Error", fault)]


def test_a_setting_outlives_turning_to_a_widget_while_the_server_is_away(new_tab):
    with serving() as server:
        app = new_tab(server).open("data=students")
        app.type_setting("eta", 0.2)
        app.expect_address(eta=0.2)
    paper = app.page.locator(".st-key-notation").get_by_text("Paper")
    connected = app.page.locator('.stApp[data-test-connection-state="CONNECTED"]')
    expect(connected).to_have_count(0)
    paper.dispatch_event("pointerover")

    with serving(port=urlsplit(server).port):
        expect(connected).to_have_count(1, timeout=60_000)
        app.wait_until_quiet()
        paper.click()
        app.expect_address(eta=0.2, notation="paper")
        app.page.close()
    app.faults[:] = [fault for fault in app.faults if not re.search("ERR_CONN|Client Error", fault)]
