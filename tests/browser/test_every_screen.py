"""Every page, dialog and menu: nothing is cut off, overlaps or jumps, and axe finds no fault.

Each page is seen once, in a seeded size, language and theme. EVERY_SCREEN=1 shows it in all of
them, and goes through all its steps.
"""

import itertools
import os
import random
from dataclasses import replace

import pytest

from boostscope.wording import LANGUAGES
from support.browser_screens import SIZES, VISITS, arrive, crowding, each_opening, serious_faults

SCHEMES = ("light", "dark")
LANDMARKS = """(root, isPhone) => [".next", ...(isPhone ? [] : [".panels", ".sentence"])]
    .map((selector) => root.querySelector(selector).getBoundingClientRect())
    .flatMap(({ left, top }) => [left, top])"""


def cases():
    for name, visit in VISITS.items():
        sizes = [size for size in SIZES if visit.fits_a_phone or size != "phone"]
        pairs, schemes = list(itertools.product(sizes, LANGUAGES)), SCHEMES
        if not os.environ.get("EVERY_SCREEN"):
            chance = random.Random(name)
            pairs, schemes = [chance.choice(pairs)], [chance.choice(SCHEMES)]
            openings = chance.sample(visit.openings, min(1, len(visit.openings)))
            visit = replace(visit, steps=min(3, visit.steps), openings=openings)
        for size, language in pairs:
            yield pytest.param(visit, size, language, schemes, id=f"{name}-{size}-{language}")


def faults_while_stepping(app, steps, is_phone):
    first = app.player.evaluate(LANDMARKS, is_phone)
    for _ in range(steps):
        faults = crowding(app) + app.layout_faults(is_phone)
        if app.player.evaluate(LANDMARKS, is_phone) != pytest.approx(first, abs=1.5):
            faults.append("the page jumps")
        yield from (f"{app.screen().place}: {fault}" for fault in faults)
        if not app.step_on():
            return


@pytest.mark.parametrize(("visit", "size", "language", "schemes"), list(cases()))
def test_a_page_fits_and_can_be_read(app, tmp_path, visit, size, language, schemes):
    def look(name):
        found = crowding(app)
        for scheme in schemes:
            app.page.emulate_media(color_scheme=scheme)
            found += serious_faults(app)
        return [f"{name}: {fault}" for fault in found]

    # Without motion, a colour is never caught halfway.
    app.page.emulate_media(color_scheme=schemes[0], reduced_motion="reduce")
    arrive(app, visit, size, language, tmp_path)
    assert app.page.locator("html").get_attribute("lang") == language
    faults = look("at first")
    for name in each_opening(app, visit):
        faults += look(name)
    if visit.steps:
        app.player.focus()
        faults += faults_while_stepping(app, visit.steps, size == "phone")
        faults += look("at last") if len(schemes) > 1 else []
    assert not faults, "\n".join(faults)
