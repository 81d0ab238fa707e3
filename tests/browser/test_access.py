"""Screen readers, the keyboard, touch and reduced motion."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.browser import Walkthrough
from support.browser_pages import open_page

SCREENS = {
    "?data=students&stage=splits&step=scan-2": "light",
    "?data=penguins&stage=update": "dark",
    "playground": "light",
    "pitfalls": "dark",
    "model?data=pima&stage=fit": "light",
    "lessons": "dark",
    "hood": "light",
}


def serious_faults(app):
    found = Axe().run(app.page, context=".boostscope, .headline").response["violations"]
    return [
        f"{fault['id']}: {node['html'][:120]} {node['failureSummary'][-120:]}"
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"][:2]
    ]


@pytest.mark.parametrize(("address", "scheme"), SCREENS.items())
def test_axe_finds_nothing_serious(app, address, scheme):
    app.page.emulate_media(color_scheme=scheme)
    open_page(app, address)
    assert not serious_faults(app), serious_faults(app)


def test_a_row_is_chosen_and_help_is_read_by_keyboard_alone(app):
    app.open("data=students&stage=gradients")
    expect(app.sentence).to_have_attribute("aria-live", "polite")
    app.player.locator(".lines > .line").first.focus()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        app.page.keyboard.press(key)
    expect(app.sentence).to_contain_text("C has g")

    app.button("Help").focus()
    app.page.keyboard.press("Enter")
    expect(app.dialog.get_by_role("searchbox")).to_be_focused()
    assert serious_faults(app) == []


def test_a_finger_drags_the_threshold_and_nothing_moves_by_itself(browser, server):
    phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
    with browser.browser.new_context(**phone, reduced_motion="reduce") as context:
        app = Walkthrough(context.new_page(), server).open("data=students&stage=splits&step=scan-2")
        grip = app.player.locator(".grip")
        grip.evaluate("(grip) => grip.scrollIntoView({ block: 'center' })")
        box, screen = grip.bounding_box(), context.new_cdp_session(app.page)
        for kind, across in [("Start", 0), ("Move", -20), ("Move", -50), ("Move", -80)]:
            finger = {"x": box["x"] + box["width"] / 2 + across, "y": box["y"] + box["height"] / 2}
            screen.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [finger]}
            )
        # A finger lifted in motion is a fling, and the browser spends the next tap on stopping it.
        app.page.wait_for_timeout(300)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(app.sentence).to_contain_text("The best that hours offers")

        app.button("6 Update").tap()
        app.expect_place(name="route")
        assert app.player.evaluate("(root) => root.getAnimations({ subtree: true }).length") == 0
