"""The address holds the table, the settings and the position."""

import re
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import expect

from support.browser_numbers import check_numbers
from support.browser_pages import open_page
from support.browser_reference import Reference


def test_reloading_and_pasting_return_to_the_same_screen(app, new_tab):
    app.open("data=pima&round=2&stage=splits&node=LR")
    app.type_setting("eta", 0.5)
    app.expect_address(eta=0.5)
    app.button("Next").click()
    expect(app.player).not_to_have_attribute("data-name", "leaf")
    screen = app.screen()
    position = {"round": "2", "stage": "splits", "node": "LR", "step": screen.name}
    assert app.address.items() >= ({"data": "pima", "eta": "0.5"} | position).items()

    pasted = new_tab(app.server).open(urlsplit(app.page.url).query)
    assert pasted.screen() == screen
    expect(pasted.setting("eta")).to_have_value("0.5")

    app.page.reload()
    assert app.drawn().screen() == screen


def test_the_browsers_back_and_forward_undo_and_redo_a_setting(app):
    app.open("data=students&stage=leaves&step=eta")
    app.type_setting("eta", 0.2)
    expect(app.sentence).to_contain_text("η = 0.2")
    app.expect_address(eta=0.2)

    app.page.go_back()
    expect(app.sentence).to_contain_text("η = 0.5")
    expect(app.setting("eta")).to_have_value("0.5")
    app.expect_address(eta=0.5, stage="leaves", step="eta")

    app.page.go_forward()
    expect(app.sentence).to_contain_text("η = 0.2")
    app.expect_address(eta=0.2, stage="leaves", step="eta")


def test_each_bad_value_gets_a_message_and_the_default(app):
    app.open("data=iris&max_depth=-1&eta=fast&colour=red&round=0&reg_lambda=2&stage=leaves")
    for named in ("iris", "max_depth", "fast", "colour", "round"):
        expect(app.alert).to_contain_text(named)
    app.expect_address(data="students", max_depth=2, eta=0.5, reg_lambda=2, round=1, stage="leaves")
    check_numbers(app.screen(), Reference("students", reg_lambda=2))

    app.alert.get_by_role("button", name="Close").click()
    expect(app.alert).to_be_empty()


def test_a_place_beyond_the_run_gets_a_message_and_the_nearest_step(app):
    app.open("data=students&round=99&stage=splits&node=LLLL")
    expect(app.alert).to_be_visible()
    app.expect_place(round=5, stage="splits")


def test_markup_in_a_link_stays_text(app):
    values = {"data": "<img src=x>", "eta": "**bold** [a](b)", "stage": "<b>$x$</b>"}
    app.open(urlencode(values))
    for value in values.values():
        expect(app.alert).to_contain_text(value)
    expect(app.alert.locator("p *")).to_have_count(0)


def test_a_teacher_who_follows_a_link_goes_on_presenting_and_can_leave(app):
    open_page(app, "pitfalls")
    app.button("Present").click()
    app.button("Step through it").click()
    app.expect_place(page="walkthrough")
    expect(app.player).to_have_class(re.compile("presenting"))

    # The first page's player is gone, and must not draw itself when the full screen ends.
    app.page.keyboard.press("Escape")
    app.page.wait_for_function("!document.fullscreenElement")
    app.next_frame()
    assert app.faults == []


def test_back_from_a_playground_tree_returns_to_the_playground(app):
    open_page(app, "playground?data=blobs&round=7")
    app.player.locator('[data-kind="filmstrip"]').get_by_role("button", name="square").click()
    app.expect_place(page="walkthrough", round=7)
    app.page.go_back()
    app.expect_place(page="playground", stage="after-7")


def test_a_player_that_missed_its_first_step_asks_for_it(app):
    # The player's modules arrive only after a rerun, which takes the player to have the run.
    held = []
    app.page.route("**/stage.js", lambda route: held.append(route))
    app.page.goto(f"{app.server}/?data=pima&stage=leaves&step=eta", wait_until="commit")
    app.page.get_by_role("button", name="More settings").click()
    expect(app.page.get_by_text("Impossible zeros are missing values")).to_be_visible()
    app.page.wait_for_selector(".stApp[data-test-script-state=notRunning]")
    held[0].continue_()
    app.expect_place(stage="leaves", name="eta")
    check_numbers(app.screen(), Reference("pima"))
