"""Other screens than a light projector."""

import re

import pytest
from playwright.sync_api import expect

from support.browser_pages import open_page, settle
from support.browser_walk import walk

# WCAG's least contrast for ordinary text.
READABLE_CONTRAST = 4.5
# A tenth of what the Web Vitals call good.
MOST_LAYOUT_SHIFT = 0.01


def luminance(colour):
    channels = [int(channel) / 255 for channel in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_page_and_player_follow_the_colour_scheme_and_stay_readable(app, scheme):
    app.page.emulate_media(color_scheme=scheme)
    app.open("data=students&stage=splits&node=L&step=missing-left-2")

    def luminances(selector, style):
        colours = app.page.locator(selector).evaluate_all(
            "(elements, style) => elements.map((element) => getComputedStyle(element)[style])",
            style,
        )
        assert colours
        return set(map(luminance, colours))

    (page,), (card,) = (
        luminances(".stApp", "backgroundColor"),
        luminances(".card", "backgroundColor"),
    )
    assert (page < 0.1, card < 0.1) == (scheme == "dark",) * 2
    words = ".sentence, .sentence b, .gloss, .formula, .formula .right, .notes button, .panel h2"
    for ink in luminances(words, "color") | luminances(".tick, .node .title", "fill"):
        assert (max(ink, card) + 0.05) / (min(ink, card) + 0.05) >= READABLE_CONTRAST


def test_on_a_phone_the_panels_stack_and_next_stays_in_reach(app):
    app.page.set_viewport_size({"width": 390, "height": 844})
    walk(app, "data=students", trees=1, may_scroll_down=True)

    boxes = [panel.bounding_box() for panel in app.player.locator(".panels > .panel").all()]
    assert len({box["x"] for box in boxes}) == 1
    assert len({box["y"] for box in boxes}) == 3
    assert all(box["width"] > 350 for box in boxes)
    expect(app.button("Next")).to_be_in_viewport(ratio=1)


def test_on_a_phone_the_step_comes_first_and_the_settings_unfold(app):
    app.page.set_viewport_size({"width": 390, "height": 844})
    app.open("data=pima")
    assert app.player.bounding_box()["y"] < 130
    expect(app.setting("eta")).to_be_hidden()
    app.page.get_by_text("Settings", exact=True).click()
    app.type_setting("eta", 0.2)
    app.expect_address(eta=0.2)
    settle(app)
    expect(app.setting("eta")).to_be_visible()


def test_nothing_jumps_while_a_page_loads_and_the_menu_changes_the_theme(app):
    app.open()
    shifts = app.page.evaluate(
        """() => {
            const observer = new PerformanceObserver(() => {});
            observer.observe({ type: "layout-shift", buffered: true });
            return observer.takeRecords().map(({ value }) => value);
        }"""
    )
    assert sum(shifts) < MOST_LAYOUT_SHIFT

    card = app.player.locator(".story")
    for theme, colour in {"Dark": "rgb(25, 30, 39)", "System": "rgb(255, 255, 255)"}.items():
        app.page.get_by_role("button", name="Main menu").click()
        app.page.get_by_role("menuitemradio", name=theme).click()
        expect(card).to_have_css("background-color", colour)
        app.page.keyboard.press("Escape")


def test_the_uploader_speaks_the_visitors_language(app):
    open_page(app, "data?lang=zh")
    uploader = app.page.get_by_test_id("stFileUploaderDropzone")
    expect(uploader.get_by_role("button", name="选择文件")).to_be_visible()
    expect(uploader.get_by_text("per file")).to_be_hidden()
    expect(uploader.get_by_text("Upload", exact=True)).not_to_be_in_viewport()


def test_a_shortened_name_keeps_its_numbers_whole(app):
    app.open()
    shortened = app.page.evaluate(
        """async (cases) => {
            const folder = document.querySelector("link[href$='player.css']").href;
            const { shortened } = await import(new URL("shorten.js", folder));
            return cases.map(([text, room]) => shortened(text, room, ({ length }) => length));
        }""",
        [
            ["hours", 5],
            ["blood pressure", 10],
            ["Programme number 12", 3],
            ["Average weekly hours of study < 3.9155", 20],
            ["−12345.678", 4],
        ],
    )
    assert shortened == ["hours", "blood pre…", "P…12", "Avera…study < 3.9155", "−12345.678"]
