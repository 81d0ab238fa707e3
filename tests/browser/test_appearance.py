"""Other screens than a light projector."""

import re

import pytest
from playwright.sync_api import expect

from support.browser_walk import walk

# WCAG's least contrast for ordinary text.
READABLE_CONTRAST = 4.5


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
