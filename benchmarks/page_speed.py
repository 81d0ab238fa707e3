"""Times the page in real Chromium, beside plain Streamlit. Run it on an otherwise idle machine.

python benchmarks/page_speed.py [next] [setting] [drag] [start] [--quick]
"""

import argparse
import compileall
import math
import re
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from engine_shapes import duration, print_row

import boostscope

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "tests"))

from support.browser import PROJECTOR, Walkthrough, chromium  # noqa: E402
from support.server import BOOSTSCOPE, LOOPBACK, serving  # noqa: E402

# Enough clicks to pass two tree boundaries on each table.
NEXT_CLICKS = {"students": 80, "pima": 130}
CLICKS_A_TURN, PLAIN_CLICKS_A_TURN = 10, 3
SETTING_CHANGES, DRAG_MOVES, STARTS, FIRST_STARTS = 20, 300, 3, 2
# A hurried learner: there is little time to read ahead.
MILLISECONDS_BETWEEN_CLICKS = 100
MILLISECONDS_BETWEEN_SETTINGS = 400
WAYS_TO_CHANGE = {"on the press": True, "on the click": False}
FINGER = np.random.default_rng(0)
DRAGGED_STEPS = {"students": "scan-2", "pima": "scan-1"}
# The plain apps get the walkthrough's own server settings.
STREAMLIT_FLAGS = [
    f"--server.address={LOOPBACK}",
    "--server.fileWatcherType=none",
    "--browser.gatherUsageStats=false",
    "--runner.postScriptGC=false",
]


def streamlit_command(script):
    return [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        HERE / script,
        *STREAMLIT_FLAGS,
        "--server.port",
    ]


def seconds_to_frame(page, reader, button, pause=MILLISECONDS_BETWEEN_CLICKS, *, pressed=True):
    """A click that is not `pressed` comes without warning, as a key does."""
    button.hover()
    page.wait_for_timeout(pause)
    page.evaluate("(reader) => stopwatch.timeNextClick(reader)", reader)
    if pressed:
        # A finger stays down a while. An instant release would always just miss the press's frame.
        page.mouse.down()
        page.wait_for_timeout(FINGER.uniform(40, 90))
        page.mouse.up()
    else:
        button.dispatch_event("click")
    return page.evaluate("stopwatch.lap") / 1000


def side_by_side(ours, theirs):
    """Both times and their ratio, at the median and at the 95th percentile."""
    cells = []
    for own, other in zip(*(np.percentile(laps, [50, 95]) for laps in (ours, theirs)), strict=True):
        cells += [duration(own), duration(other), f"{other / own:.1f}"]
    return cells


def print_side_by_side_header(*before, after=()):
    names = "Boostscope", "Plain step", "Times as fast"
    heads = [f"{name}, {rank}" for rank in ("median", "p95") for name in names]
    print_row(*before, *heads, *after, is_header=True)


class Benchmarks:
    def __init__(self, browser, quick):
        self.browser, self.quick = browser, quick

    def repeats(self, count):
        return range(math.ceil(count / 8) if self.quick else count)

    @contextmanager
    def new_page(self):
        """Its cache is empty, like a first visitor's."""
        with self.browser.new_context(viewport=PROJECTOR) as context:
            context.add_init_script(path=HERE / "page_stopwatch.js")
            yield context.new_page()

    @contextmanager
    def walkthrough(self, link):
        with serving() as server, self.new_page() as page:
            app = Walkthrough(page, server).open(link)
            app.wait_until_quiet()
            yield app

    @contextmanager
    def plain_step(self, data):
        """Yields a function that times one. The apps take turns, so both meet the same noise."""
        with serving(streamlit_command("page_plain_app.py")) as server, self.new_page() as page:
            page.goto(f"{server}/?data={data}")
            page.wait_for_function("stopwatch.readers.plain()", timeout=120_000)
            time_one = partial(
                seconds_to_frame, page, "plain", page.get_by_role("button", name="Next")
            )
            # The first rerun still loads code, which the walkthrough has done by its first click.
            time_one()
            yield time_one

    def next(self):
        """Next, from the click to the drawn frame."""
        print_side_by_side_header("Table", "Clicks", after=["Clicks into a new tree"])
        for data, clicks in NEXT_CLICKS.items():
            laps, plain, rounds = [], [], ["1"]
            with self.walkthrough(f"data={data}") as app, self.plain_step(data) as time_plain:
                for click in self.repeats(clicks):
                    laps.append(seconds_to_frame(app.page, "player", app.button("Next")))
                    rounds.append(app.player.get_attribute("data-round"))
                    if click % CLICKS_A_TURN == 0:
                        plain += [time_plain() for _ in range(PLAIN_CLICKS_A_TURN)]
            crossings = [
                duration(lap) for at, lap in enumerate(laps) if rounds[at] != rounds[at + 1]
            ]
            print_row(data, len(laps), *side_by_side(laps, plain), ", ".join(crossings) or "none")

    def setting(self):
        """A setting changed to a value not yet trained, from the click to the drawn frame."""
        print_side_by_side_header("Asked for", "Changes of λ")
        link = "data=pima&stage=splits&step=scan-1"
        with self.walkthrough(link) as app, self.plain_step("pima") as time_plain:
            plus = app.page.locator(".st-key-reg_lambda").get_by_role("button", name="Increment")
            for name, pressed in WAYS_TO_CHANGE.items():
                laps, plain = [], []
                for _ in self.repeats(SETTING_CHANGES):
                    laps.append(seconds_to_frame(app.page, "player", plus, pressed=pressed))
                    # Reading ahead follows the change, and must not slow the other app.
                    app.page.wait_for_timeout(MILLISECONDS_BETWEEN_SETTINGS)
                    plain.append(time_plain(pressed=pressed))
                print_row(name, len(laps), *side_by_side(laps, plain))

    def drag(self):
        """Dragging the threshold to and fro, beside the frames of the idle screen."""
        heads = "Frames", "Threshold changes", "Idle frame", "Longest frame", "Dropped", "Requests"
        print_row("Table", *heads, is_header=True)
        for data, step in DRAGGED_STEPS.items():
            with self.walkthrough(f"data={data}&stage=splits&step={step}") as app:
                page, chart = app.page, app.player.locator(".draggable").bounding_box()
                app.player.locator(".grip").hover()
                page.evaluate("stopwatch.recordFrames()")
                page.wait_for_timeout(500)
                idle = page.evaluate("stopwatch.takeFrames()")
                traffic_before = len(app.traffic)
                page.mouse.down()
                page.evaluate("stopwatch.recordFrames()")
                for move in self.repeats(DRAG_MOVES):
                    share = 0.55 + 0.35 * math.sin(move / 15)
                    page.mouse.move(chart["x"] + share * chart["width"], chart["y"] + 90)
                times, thresholds = np.array(page.evaluate("stopwatch.takeFrames()"), float).T
                page.mouse.up()
                requests = len(app.traffic) - traffic_before
            usual, gaps = np.median(np.diff([when for when, _ in idle])), np.diff(times)
            dropped = int(np.maximum(np.round(gaps / usual) - 1, 0).sum())
            lengths = duration(usual / 1000), duration(gaps.max() / 1000)
            changes = np.count_nonzero(np.diff(thresholds))
            print_row(data, len(gaps), changes, *lengths, dropped, requests)

    def seconds_to_start(self, command, reader, **environment):
        with self.new_page() as page:
            began = time.perf_counter()
            with serving(command, **environment) as server:
                page.goto(server, wait_until="commit")
                page.wait_for_function(f"stopwatch.readers.{reader}()", timeout=120_000)
                page.evaluate("(reader) => stopwatch.drawn(reader)", reader)
                return time.perf_counter() - began

    def start(self):
        """From the command to the first drawn step, whose text and charts come in one frame."""
        empty_app = streamlit_command("page_empty_app.py")
        empty, warm, first = [], [], []
        # As installing does. Streamlit's own bytecode is there already.
        compileall.compile_dir(Path(boostscope.__file__).parent, rx=re.compile(r"/\."), quiet=2)
        with tempfile.TemporaryDirectory() as folder:
            for attempt in self.repeats(FIRST_STARTS):
                kernels = {"XDG_CACHE_HOME": f"{folder}/{attempt}"}
                first.append(self.seconds_to_start(BOOSTSCOPE, "player", **kernels))
            # A first start is stopped at its first step, perhaps with kernels still to compile.
            with serving(**kernels) as server, self.new_page() as page:
                Walkthrough(page, server).open().wait_until_quiet()
            for _ in self.repeats(STARTS):
                empty.append(self.seconds_to_start(empty_app, "empty"))
                warm.append(self.seconds_to_start(BOOSTSCOPE, "player", **kernels))
        print_row(
            "Start", "Runs", "Boostscope, median", "Empty app", "Times as long", is_header=True
        )
        for name, laps in {"Warm": warm, "Very first, which compiles": first}.items():
            ours, theirs = np.median(laps), np.median(empty)
            print_row(name, len(laps), duration(ours), duration(theirs), f"{ours / theirs:.1f}")


def main():
    known = ["next", "setting", "drag", "start"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="by default, all of them")
    parser.add_argument("--quick", action="store_true", help="few repeats, to see that it works")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"Unknown benchmark {unknown.pop()}: use {known}")
    with chromium() as browser:
        benchmarks = Benchmarks(browser, options.quick)
        for name in options.names or known:
            benchmark = getattr(benchmarks, name)
            print(f"\n{benchmark.__doc__}\n")
            benchmark()


if __name__ == "__main__":
    main()
