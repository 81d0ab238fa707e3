"""Every page with all that opens on it, for the checks that go over the whole product."""

import random
from dataclasses import dataclass

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.browser import FIND_CROWDING, PLAYER
from support.browser_pages import choose_file, open_page, settle
from support.downloads import saved

SIZES = {"projector": (1366, 768), "large": (1920, 1080), "phone": (390, 844)}
ALL_STEPS = 400
OPEN = "dialog[open], :popover-open, [role=dialog], [role=menu]"

HELP = ".aids > :last-child"
NOTE = ".notes > :last-child"
ACTION = ".actions > :last-child"


def crowding(app):
    return app.page.evaluate(FIND_CROWDING)


def serious_faults(app):
    """What axe finds, Streamlit's widgets included."""
    app.next_frame()
    # A menu, or the buttons that stay in view on a phone, may hide a part of what lies under them.
    unstuck = app.page.add_style_tag(content=".transport { bottom: auto !important; }")
    is_covered = app.page.locator(OPEN).count() > 0
    options = {"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
    found = Axe().run(app.page, OPEN if is_covered else None, options).response["violations"]
    unstuck.evaluate("(style) => style.remove()")
    return [
        f"{fault['id']}: {node['html'][:120]} {node['failureSummary'][-120:]}"
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"][:2]
    ]


def menu(key):
    return f".st-key-{key} button:visible"


def long_names():
    """Twelve classes, and names as a survey has them."""
    chance = random.Random(1)
    degrees = ["Secondary school certificate", "Bachelor or equivalent", "Doctorate or equivalent"]
    lines = [
        "Average weekly hours of independent study (self-reported),"
        "Highest level of education completed by either parent,"
        "distance_from_home_to_campus_in_kilometres,入学前一年内参加课外辅导的总小时数,"
        "Programme chosen at the end of the first year"
    ]
    for row in range(240):
        kind = row % 12
        distance = f"{chance.uniform(0, 12000) + 900 * kind:.1f}" if row % 9 else ""
        lines.append(
            f"{1.37 * kind + chance.uniform(0, 4):.3f},{chance.choice(degrees)},{distance},"
            f"{chance.randrange(300)},Programme in applied subject number {kind + 1}"
        )
    return "\n".join(lines).encode()


def upload_long_names(app, _):
    choose_file(app.page, "a survey of all students.csv", long_names())
    expect(app.page.locator(".preview")).to_be_visible()
    settle(app)


def walk_through_long_names(app, folder):
    upload_long_names(app, folder)
    app.page.locator(".st-key-verdict button").click()
    app.drawn()


def model_of_long_names(app, folder):
    walk_through_long_names(app, folder)
    app.page.get_by_test_id("stPageLink-NavLink").nth(3).click()
    app.expect_place(page="model", stage="curves")


def opening_a_download(*selectors):
    def open_download(app, folder):
        for selector in selectors[:-1]:
            app.page.locator(selector).first.click()
        name, content = saved(app, app.page.locator(selectors[-1]).first)
        (folder / name).write_bytes(content)
        app.page.goto((folder / name).as_uri())
        app.page.wait_for_selector(f"{PLAYER}[data-step], .worksheet")

    return open_download


def presenting(app, _):
    # Full screen would undo the window's size.
    app.page.evaluate("document.documentElement.requestFullscreen = null")
    app.player.locator(".present").dispatch_event("click")
    app.page.keyboard.press("a")


@dataclass(frozen=True)
class Visit:
    address: str
    steps: int = 0
    # Each is the clicks that open a dialog or a menu.
    openings: tuple[tuple[str, ...], ...] = ()
    arrive: object = None
    fits_a_phone: bool = True


VISITS = {
    "walkthrough": Visit(
        "?data=students&stage=splits&step=scan-2",
        45,
        ((ACTION,), (NOTE,), (".notes > *",), (HELP,), (HELP, ".ways button"), (".save",)),
    ),
    "settings": Visit(
        "?data=pima&max_depth=5&stage=update",
        70,
        ((menu("more"),), (menu("share"),), (".enlarge",), (".panel .save",)),
    ),
    "penguins": Visit("?data=penguins&notation=paper", 60, ((ACTION,),)),
    "long names": Visit("data", 70, ((ACTION,),), walk_through_long_names),
    "presenter": Visit("?data=students", 45, (), presenting, fits_a_phone=False),
    "lessons": Visit(
        "lessons",
        ALL_STEPS,
        ((ACTION,), (".actions > *",), (menu("homework"),), (menu("worksheet"),)),
    ),
    "playground": Visit("playground", 3, ((menu("points"),), (menu("more"),))),
    "comparison": Visit("playground?data=blobs&compare=a&other.eta=0.1", 3),
    "model": Visit("model?data=pima", 70, ((menu("model_menu"),),)),
    "model of long names": Visit("data", 40, (), model_of_long_names),
    "no data": Visit("data"),
    "data": Visit("data", 0, ((".st-key-kinds .stPopover button:visible",),), upload_long_names),
    "hood": Visit("hood", ALL_STEPS),
    "pitfalls": Visit("pitfalls", ALL_STEPS),
    "offline file": Visit(
        "?data=five-students&rounds=1",
        45,
        (("body > header button",), (HELP,)),
        opening_a_download(menu("share"), ".share .file button"),
    ),
    "worksheet": Visit(
        "lessons", 0, (), opening_a_download(menu("worksheet"), ".stDownloadButton button")
    ),
}


def arrive(app, visit, size, language, folder):
    app.page.set_viewport_size(dict(zip(("width", "height"), SIZES[size], strict=True)))
    open_page(app, f"{visit.address}{'&' if '?' in visit.address else '?'}lang={language}")
    if visit.arrive:
        visit.arrive(app, folder)
    app.page.mouse.move(0, 0)
    app.next_frame()


def each_opening(app, visit):
    """Opens each dialog and menu in turn, and yields its name while it is open."""
    for selectors in visit.openings:
        folded = app.page.locator(".unfolding:not([open]) summary:visible")
        if "st-key" in selectors[0] and folded.count():
            folded.click()
        for selector in selectors:
            app.page.locator(selector).first.click()
        opened = app.page.locator(OPEN).last
        expect(opened.locator("p, input, button, td").first).to_be_visible()
        if app.page.locator(".stApp").count():
            settle(app)
        yield " ".join(selectors)
        app.page.keyboard.press("Escape")
        expect(app.page.locator(OPEN)).to_have_count(0)
