"""Screen readers, the keyboard, touch and reduced motion."""

import re

import pytest
from playwright.sync_api import expect

from support.browser import Walkthrough
from support.browser_pages import open_page, settle

SCAN = "data=students&stage=splits&step=scan-2"
# How a control looks, with the frame around it and the shapes that it is made of.
LOOKS = """(control) => [control, control.parentElement, ...control.querySelectorAll("rect")]
    .map((part) => getComputedStyle(part))
    .map(({ outline, boxShadow, borderColor, stroke }) => [outline, boxShadow, borderColor, stroke])
"""


def press(app, *keys):
    for key in keys:
        app.page.keyboard.press(key)


def test_tab_goes_through_the_whole_page_in_order_and_shows_where_it_is(app):
    app.page.emulate_media(reduced_motion="reduce")
    app.open(SCAN)
    regions = [".st-key-navigation", ".st-key-bar", ".story", ".panels", ".transport"]
    region = "(regions) => regions.findIndex((it) => document.activeElement.closest(it))"
    app.page.locator(".stMain").focus()
    visited = []
    press(app, "Tab")
    while not app.button("Help").evaluate("(it) => it.matches(':focus')"):
        visited.append(app.page.evaluate(region, regions))
        control = app.page.evaluate_handle("document.activeElement")
        focused = control.evaluate(LOOKS)
        press(app, "Tab")
        assert control.evaluate(LOOKS) != focused, control.evaluate("(it) => it.outerHTML")
        assert len(visited) < 70
    assert visited == sorted(visited)
    assert set(visited) == set(range(len(regions)))


def test_the_focus_outlives_steps_dialogs_and_presenting(app):
    app.open(SCAN)
    for name in ("See every candidate", "What if…", "Help"):
        app.button(name).focus()
        press(app, "Enter")
        expect(app.dialog).to_have_accessible_name(re.compile(r"\w"))
        press(app, "Escape")
        expect(app.button(name)).to_be_focused()

    for name in ("More settings", "Share"):
        opener = app.page.get_by_role("button", name=name)
        opener.focus()
        press(app, "Enter")
        expect(app.page.get_by_role("dialog").locator("input").first).to_be_visible()
        settle(app)
        press(app, "Tab")
        expect(app.page.get_by_role("dialog").locator(":focus")).to_have_count(1)
        press(app, "Shift+Tab")
        expect(opener).to_be_focused()
        press(app, "Tab")
        expect(app.page.get_by_role("dialog").locator(":focus")).to_have_count(1)
        press(app, "Escape")
        expect(opener).to_be_focused()

    app.button("dating").focus()
    press(app, "Enter")
    expect(app.button("dating")).to_have_attribute("aria-pressed", "true")
    expect(app.button("dating")).to_be_focused()
    app.button("2").focus()
    press(app, "Enter")
    app.expect_place(round=2)
    expect(app.button("2")).to_be_focused()

    app.button("Present").focus()
    press(app, "Enter", "Shift+Tab")
    expect(app.player).to_be_focused()
    press(app, "Escape")
    app.button("1").click()
    app.button("Start").click()
    app.step_on()
    app.button("Back").focus()
    press(app, "Enter")
    expect(app.button("Back")).to_be_disabled()
    expect(app.player).to_be_focused()


def test_a_row_is_chosen_and_help_is_read_by_keyboard_alone(app):
    app.open("data=students&stage=gradients")
    app.player.locator(".lines > .line").first.focus()
    press(app, "ArrowDown", "ArrowDown", "Enter")
    expect(app.sentence).to_contain_text("C has g")
    expect(app.player.locator(".line:focus")).to_contain_text("C")

    app.button("Help").focus()
    press(app, "Enter")
    expect(app.dialog.get_by_role("searchbox")).to_be_focused()


def test_the_keyboard_adds_a_point_where_it_aims(app):
    open_page(app, "playground")
    cross = app.player.locator(".aim")
    cross.focus()
    press(app, "Shift+ArrowRight", "ArrowUp", "Enter")
    ring = app.player.locator(".added")
    expect(ring).to_have_count(1)
    expect(cross).to_be_focused()
    frame, added = app.player.locator(".frame").first.bounding_box(), ring.bounding_box()
    across = (added["x"] + added["width"] / 2 - frame["x"]) / frame["width"]
    down = (added["y"] + added["height"] / 2 - frame["y"]) / frame["height"]
    assert (across, down) == pytest.approx((0.6, 0.475), abs=0.01)


@pytest.mark.parametrize("address", ["", "lessons?round=4", "playground", "model", "hood"])
def test_each_step_says_something_new_to_a_screen_reader(app, address):
    open_page(app, address)
    speech = app.player.locator("[aria-live=polite], .unseen[role=status]")
    for _ in range(6):
        before = speech.all_text_contents()
        assert app.step_on()
        expect(speech).not_to_have_text(before)


@pytest.fixture
def phone(browser, server):
    looks = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
    with browser.browser.new_context(**looks, reduced_motion="reduce") as context:
        yield Walkthrough(context.new_page(), server)


def swipe(app, target, across, down=0, start=0.5):
    target.evaluate("(target) => target.scrollIntoView({ block: 'center' })")
    box, screen = target.bounding_box(), app.page.context.new_cdp_session(app.page)
    x, y = box["x"] + start * box["width"], box["y"] + box["height"] / 2
    for kind, share in [("Start", 0), ("Move", 0.3), ("Move", 0.6), ("Move", 1)]:
        fingers = [{"x": x + share * across, "y": y + share * down}]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    # A finger lifted in motion is a fling, and the browser spends the next tap on stopping it.
    app.page.wait_for_timeout(300)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_finger_drags_the_threshold_and_nothing_moves_by_itself(phone):
    phone.open(SCAN)
    best = phone.sentence.text_content()
    swipe(phone, phone.player.locator(".draggable"), 0, 90, start=0.2)
    assert phone.sentence.text_content() == best
    swipe(phone, phone.player.locator(".grip"), -80)
    expect(phone.sentence).to_contain_text("The best that hours offers")

    phone.button("6 Update").tap()
    phone.expect_place(name="route")
    phone.page.get_by_text("Settings", exact=True).tap()
    phone.page.get_by_role("button", name="More settings").tap()
    expect(phone.page.get_by_role("tab").first).to_be_visible()
    assert phone.page.evaluate("document.getAnimations().length") == 0


def test_a_finger_scrubs_the_playground_and_adds_a_point(phone):
    open_page(phone, "playground")
    losses = phone.player.locator("[data-kind=losses] .frame")
    swipe(phone, losses, 0, 90)
    phone.expect_place(stage="after-10")
    swipe(phone, losses, 190)
    phone.expect_place(stage="after-50")
    swipe(phone, phone.player.get_by_role("slider"), -200, start=0.93)
    phone.expect_place(step=1)
    phone.player.locator("[data-kind=surface] .frame").tap(force=True)
    expect(phone.player.locator(".added")).to_have_count(1)
