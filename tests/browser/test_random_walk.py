"""A seeded walk over every page, control and table. WALKS=20 MOVES=200 makes it a long one."""

import os
import random
import re
from contextlib import suppress

import pytest
from playwright.sync_api import Error

from boostscope.datasets import BUILT_IN_NAMES
from boostscope.pages.navigation import HOME, PAGES
from boostscope.wording import LANGUAGES
from support.browser_pages import open_page, settle
from support.browser_walk import LEFTOVERS

WALKS, MOVES = int(os.environ.get("WALKS", 1)), int(os.environ.get("MOVES", 12))
CONTROLS = "button, a, select, input, [data-focus], [data-place], [data-act], [role=option]"
KEYS = ["ArrowRight"] * 4 + ["ArrowLeft", "ArrowUp", "ArrowDown", "PageDown", "Tab", "Escape"]
TYPED = ["0", "1", "2.5", "-1", "12", "1e30", "1e-30", ""]
# Picks a control that a pointer could reach: a kind first, or table rows would drown the rest.
PICK = """([selector, first, second]) => {
    const reachable = [...document.querySelectorAll(selector)].filter((control) => {
        const { x, y, width, height } = control.getBoundingClientRect();
        const isOnTop = control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        const leaves = control.closest("[data-testid=stHeader], .stFileUploader, [target=_blank]");
        return isOnTop && !control.disabled && !leaves;
    });
    const kindOf = (control) => control.tagName + control.parentElement.getAttribute("class");
    const kinds = Object.values(Object.groupBy(reachable, kindOf));
    const kind = kinds[Math.floor(first * kinds.length)];
    return kind?.[Math.floor(second * kind.length)];
}"""
EMPTY_PANELS = """() => [...document.querySelectorAll(".panels > .panel")]
    .filter((panel) => !panel.querySelector(".body *")).map((panel) => panel.textContent)"""


def make_a_move(app, chance):
    """Says what it did."""
    picked = app.page.evaluate_handle(PICK, [CONTROLS, chance.random(), chance.random()])
    control = picked.as_element()
    if chance.random() < 0.3 or not control:
        app.page.keyboard.press(key := chance.choice(KEYS))
        return key
    tag, kind, words = control.evaluate(
        "(it) => [it.tagName, it.type, it.textContent.slice(0, 30)]"
    )
    # The page may redraw between the pick and the click. That move is then simply lost.
    with suppress(Error):
        if tag == "SELECT":
            control.select_option(
                index=chance.randrange(control.evaluate("it => it.length")), timeout=500
            )
        else:
            control.click(timeout=500)
        if tag == "INPUT" and kind in ("number", "text") and control.is_editable():
            control.fill(words := chance.choice(TYPED), timeout=500)
            app.page.keyboard.press("Enter")
    return f"{tag} {words}"


def faults_on_screen(app):
    faults = app.page.locator(".stException").all_inner_texts()
    if app.player.count():
        screen = app.screen()
        lines = screen.text.split("\n")
        faults += [line for line in lines if LEFTOVERS.search(line)] + screen.markup_faults
        faults += [f"empty: {title}" for title in app.page.evaluate(EMPTY_PANELS)]
    return faults + app.faults


@pytest.mark.parametrize("seed", range(WALKS))
@pytest.mark.parametrize("page", PAGES)
def test_no_sequence_of_clicks_breaks_a_page(app, page, seed):
    chance = random.Random(f"{page} {seed}")
    query = f"data={chance.choice(BUILT_IN_NAMES)}&lang={chance.choice(LANGUAGES)}"
    open_page(app, f"{re.sub(HOME, '', page)}?{query}")
    moves = []
    for _ in range(MOVES):
        moves.append(make_a_move(app, chance))
        app.page.wait_for_timeout(60)
        settle(app)
        assert faults_on_screen(app) == [], (app.page.url, moves[-6:])
