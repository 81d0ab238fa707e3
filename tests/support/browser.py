"""Real Chromium, and the walkthrough as a learner handles it."""

import os
import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect, sync_playwright

from support.server import LOOPBACK

PROJECTOR = {"width": 1366, "height": 768}
PLAYER = '[data-testid="player"]'
# Generous, because a first start compiles the engine. Nothing waits this long unless it fails.
MILLISECONDS_TO_START = 120_000
MILLISECONDS_TO_ANSWER = 15_000
READ_SCREEN, FIND_LAYOUT_FAULTS, FIND_CROWDING = (
    (Path(__file__).parents[1] / "browser" / name).read_text("utf-8").replace("export default ", "")
    for name in ("read-screen.js", "find-layout-faults.js", "find-crowding.js")
)
FLAGS = [
    # Without a screen, Chromium would emulate a graphics card, which is slower than having none.
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    # A request to another host is still seen and reported, but goes nowhere.
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}",
]
NO_BROWSER = """Chromium was not found. Any one of these provides it:
  apt-get install chromium                  (or your system's package of that name)
  .venv/bin/playwright install chromium
  BOOSTSCOPE_CHROMIUM=/path/to/chrome make test
To test the rest without it: make test ARGS='-m "not browser"'"""

expect.set_options(timeout=MILLISECONDS_TO_ANSWER)


class NoBrowserError(Exception):
    pass


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        chosen = os.environ.get("BOOSTSCOPE_CHROMIUM")
        # The headless shell is the same engine without the window, and starts pages sooner.
        usual = [
            "chromium-headless-shell",
            "chromium",
            "chromium-browser",
            playwright.chromium.executable_path,
        ]
        found = next(filter(None, map(shutil.which, [chosen] if chosen else usual)), None)
        if not found:
            raise NoBrowserError(NO_BROWSER)
        browser = playwright.chromium.launch(executable_path=found, args=FLAGS)
        yield browser
        browser.close()


@dataclass(frozen=True)
class Screen:
    """What a step shows. `read-screen.js` describes the tables and the nodes."""

    round: int
    stage: str
    path: str
    name: str
    sentence: str
    formula: str
    gloss: str
    tables: list[dict]
    nodes: list[dict]
    text: str
    markup_faults: list[str]

    @property
    def place(self):
        return self.round, self.stage, self.path, self.name


class Walkthrough:
    """One tab. It notes every request, and in `faults` whatever must never happen."""

    def __init__(self, page, server):
        self.page, self.server = page, server
        self.player = page.locator(PLAYER)
        self.sentence = self.player.locator(".sentence")
        self.alert = self.player.get_by_role("alert")
        self.dialog = self.player.locator("dialog")
        self.traffic, self.faults = [], []
        page.set_default_timeout(MILLISECONDS_TO_ANSWER)
        page.on("console", self.note_message)
        page.on("pageerror", lambda error: self.faults.append(f"uncaught: {error}"))
        page.on("request", lambda request: self.note_request(request.url))
        page.on("websocket", self.note_socket)

    def note_message(self, message):
        if message.type == "error":
            self.faults.append(f"console: {message.text} ({message.location['url']})")

    def note_request(self, url):
        self.traffic.append(url)
        if urlsplit(url).netloc not in ("", urlsplit(self.server).netloc):
            self.faults.append(f"request to another host: {url}")

    def note_socket(self, socket):
        self.note_request(socket.url)
        socket.on("framesent", lambda _: self.traffic.append("websocket frame"))

    def open(self, link=""):
        self.page.goto(f"{self.server}/?{link}".removesuffix("?"), wait_until="commit")
        return self.drawn()

    def drawn(self):
        self.page.wait_for_selector(f"{PLAYER}[data-step]", timeout=MILLISECONDS_TO_START)
        self.page.wait_for_selector(".st-key-notation button", state="attached")
        self.next_frame()
        return self

    def next_frame(self):
        self.page.evaluate(
            "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )

    def wait_until_quiet(self):
        """The player reads ahead after each step; this lets it finish."""
        seen = None
        while seen != len(self.traffic):
            seen = len(self.traffic)
            self.page.wait_for_timeout(1500)

    @property
    def address(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def screen(self):
        return Screen(**self.player.evaluate(READ_SCREEN))

    def layout_faults(self, may_scroll_down=False):
        return self.player.evaluate(FIND_LAYOUT_FAULTS, may_scroll_down)

    def button(self, name):
        return self.player.get_by_role("button", name=name, exact=True)

    def expect_place(self, **attributes):
        """Waits for the player's data attributes, such as round=2, stage="prune"."""
        for name, value in attributes.items():
            expect(self.player).to_have_attribute(f"data-{name}", str(value))

    def step_on(self):
        """Presses → and waits for the next step. False if the run has no more."""
        before = self.player.evaluate(
            """(root) => root.querySelector(".next").disabled ? null :
                ["round", "class", "stage", "step"]
                    .map((name) => `[data-${name}="${root.dataset[name]}"]`).join("")"""
        )
        if before:
            self.page.keyboard.press("ArrowRight")
            self.page.wait_for_function(
                "(selector) => !document.querySelector(selector)", arg=PLAYER + before
            )
        return bool(before)

    def setting(self, name):
        return self.page.locator(f".st-key-{name} input")

    def type_setting(self, name, value):
        field = self.setting(name)
        field.click()
        field.fill(str(value))
        field.press("Enter")

    def expect_address(self, **values):
        """Waits until the player has drawn a run with these settings and put it in the address."""
        self.page.wait_for_function(
            """(wanted) => {
                const query = new URLSearchParams(location.search);
                const isThere = ([name, value]) => query.get(name) === value;
                return query.has("step") && wanted.every(isThere);
            }""",
            arg=[[name, str(value)] for name, value in values.items()],
        )
