"""Sixty visitors on one server, with one real browser among them. Run it on an idle machine.

python benchmarks/classroom.py [--minutes 4]

For two minutes the browser is timed, and changes a setting every two seconds to get its samples.
For two more it behaves like the others. Memory and errors are watched throughout.
"""

import argparse
import asyncio
import random
import re
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
import psutil
from classroom_visitor import Visitor, connected
from engine_shapes import duration, print_row
from page_speed import (
    Benchmarks,
    Walkthrough,
    chromium,
    seconds_to_frame,
    serving,
    streamlit_command,
)

from boostscope.story.books import BOOK_MODULES

VISITORS, SECONDS_A_STEP, STEPS_A_SETTING = 59, 2, 15
# On average a visitor tries another page every two minutes, and stays for five.
STEPS_A_PAGE, STEPS_A_VISIT = 60, 150
SECONDS_TO_ARRIVE, SECONDS_TIMED = 10, 120
TABLES = ["students", "students", "pima", "pima", "five-students", "penguins"]
PAGES = ["walkthrough", "walkthrough", *BOOK_MODULES]
# What `--classroom` does, without opening the port to the network.
REHEARSAL = "from boostscope.story.rehearsal import rehearse; rehearse()"
REHEARSED = [
    sys.executable,
    "-c",
    f"{REHEARSAL}; from boostscope.cli import main; main()",
    "--port",
]


class Crowd:
    """`steps` has the time of each one shown: after Next, a changed setting or another page."""

    def __init__(self, server):
        self.server, self.steps, self.changes, self.errors = server, [], {}, []

    async def visit(self, chance, until, pause):
        async with connected(self.server) as (http, session):
            visitor = Visitor(http, session, chance)
            table = f"data={chance.choice(TABLES)}"
            await visitor.open("walkthrough", table)
            count = chance.randrange(STEPS_A_SETTING)
            while time.time() < until and chance.random() > 1 / STEPS_A_VISIT:
                await asyncio.sleep(pause * chance.uniform(0.5, 1.5))
                if chance.random() < 1 / STEPS_A_PAGE or not await visitor.next():
                    await visitor.open(chance.choice(PAGES), table)
                self.steps.append(time.time())
                count += 1
                if count % STEPS_A_SETTING == 0 and (seconds := await visitor.change_setting()):
                    self.changes[time.time()] = seconds
                    self.steps.append(time.time())

    async def seat(self, seed, until, pause):
        """One visitor after another."""
        chance = random.Random(seed)
        await asyncio.sleep(chance.uniform(0, pause))
        while time.time() < until:
            try:
                await self.visit(chance, until, pause)
            except Exception as error:
                self.errors.append(repr(error))
                await asyncio.sleep(1)


def run_crowd(server, seeds, seconds, pause=SECONDS_A_STEP):
    async def everyone():
        until = time.time() + seconds
        await asyncio.gather(*(crowd.seat(seed, until, pause) for seed in seeds))

    crowd = Crowd(server)
    asyncio.run(everyone())
    return crowd


def process_of(server):
    port = server.rpartition(":")[2]
    return next(child for child in psutil.Process().children() if port in child.cmdline())


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def plain_cpu_a_step(tables, pause, clicks):
    """One visitor for each table. They only step, on models that are already trained."""

    async def visit(server, data, chance, everyone):
        async with connected(server) as (_, session):
            session.query = f"data={data}"
            await session.rerun()
            next_button = session.all_of("button")[-1].id
            await session.rerun(id=next_button, trigger_value=True)
            await everyone.wait()
            before = cpu_seconds(process_of(server))
            for _ in range(clicks):
                await asyncio.sleep(pause * chance.uniform(0.5, 1.5))
                await session.rerun(id=next_button, trigger_value=True)
            await everyone.wait()
            return cpu_seconds(process_of(server)) - before

    async def visit_together(server):
        # Plotly fails if a second visitor comes while the first is still importing pandas.
        async with connected(server) as (_, first):
            first.query = f"data={tables[0]}"
            await first.rerun()
        chance, everyone = random.Random(0), asyncio.Barrier(len(tables))
        return await asyncio.gather(*(visit(server, data, chance, everyone) for data in tables))

    with serving(streamlit_command("page_plain_app.py")) as server:
        return asyncio.run(visit_together(server))[0] / (clicks * len(tables))


def own_cpu_a_step(server, visitors=20, clicks=100):
    """Stepping alone, as the plain app is measured. The first visitors pay for building scenes."""

    async def click_through(data):
        async with connected(server) as (http, session):
            visitor = Visitor(http, session, None)
            await visitor.open("walkthrough", f"data={data}")
            before = cpu_seconds(process)
            shown = sum([await visitor.next() for _ in range(clicks)])
            return (cpu_seconds(process) - before) / shown

    process = process_of(server)
    return [asyncio.run(click_through(data)) for data in ["students", "pima"] * (visitors // 2)]


def browse(app, seconds, on_turn=lambda: None):
    """Times Next and a changed setting in the real browser, far more often than a learner would."""
    steps, changes, until = [], [], time.time() + seconds
    plus = app.page.locator(".st-key-reg_lambda").get_by_role("button", name="Increment")
    while time.time() < until:
        steps += [seconds_to_frame(app.page, "player", app.button("Next"), 600) for _ in range(2)]
        if not re.match("scan|missing|winner|leaf", app.player.get_attribute("data-name")):
            # Back to a step on which λ shows, so that the stopwatch sees the change.
            app.button("3 Find splits").click()
            app.expect_place(name="leaf")
        # Without a press, the time includes the whole request.
        changes.append(seconds_to_frame(app.page, "player", plus, 600, pressed=False))
        on_turn()
    return steps, changes


def learn(app, seconds, on_turn):
    """The real browser at a learner's pace. Returns its number of steps."""
    plus = app.page.locator(".st-key-reg_lambda").get_by_role("button", name="Increment")
    steps, until = 0, time.time() + seconds
    while time.time() < until:
        app.page.wait_for_timeout(1000 * SECONDS_A_STEP)
        app.button("Next").click()
        steps += 1
        if steps % STEPS_A_SETTING == 0:
            plus.click()
        on_turn()
    return steps


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=4)
    seconds = max(2 * SECONDS_TIMED, 60 * parser.parse_args().minutes)
    plain = np.mean([plain_cpu_a_step([data], 0, 40) for data in ("students", "pima")])
    plain_class = partial(plain_cpu_a_step, (TABLES * VISITORS)[:VISITORS], SECONDS_A_STEP, 10)
    plain_before = plain_class()
    with serving() as server:
        stepping = own_cpu_a_step(server)
    with (
        ProcessPoolExecutor(1, get_context("spawn")) as others,
        serving(REHEARSED) as server,
        chromium() as browser,
        Benchmarks(browser, False).new_page() as page,
    ):
        process, memory = process_of(server), {}
        # The first to hurry through also loads Streamlit's side of every page.
        others.submit(run_crowd, server, [-1], 5, 0.005).result()
        lone = others.submit(run_crowd, server, [-2], 15, 0.02).result()
        app = Walkthrough(page, server).open("data=pima&stage=splits&reg_lambda=1.5")
        alone = browse(app, 45)

        began, cpu_at_first = time.time(), cpu_seconds(process)
        crowd = others.submit(run_crowd, server, range(VISITORS), seconds)
        page.wait_for_timeout(1000 * SECONDS_TO_ARRIVE)

        def note_memory():
            memory[int(time.time() - began) // 60 + 1] = process.memory_info().rss // 2**20

        together = browse(app, SECONDS_TIMED - SECONDS_TO_ARRIVE, note_memory)
        calmed, cpu_at_calm = time.time(), cpu_seconds(process)
        own_steps = learn(app, began + 2 * SECONDS_TIMED - calmed - SECONDS_A_STEP, note_memory)
        ended, cpu_at_end = time.time(), cpu_seconds(process)
        print(f"Timed. Memory is watched for {began + seconds - ended:.0f} s more.\n", flush=True)
        while not crowd.done():
            note_memory()
            page.wait_for_timeout(1000)
        crowd = crowd.result()

    plain_paced = np.mean([plain_before, plain_class()])
    rush_steps = sum(when < calmed for when in crowd.steps) + sum(map(len, together))
    usual_steps = sum(calmed < when < ended for when in crowd.steps) + own_steps
    rush, usual = (
        (cpu_at_calm - cpu_at_first) / rush_steps,
        (cpu_at_end - cpu_at_calm) / usual_steps,
    )
    timed = [lap for when, lap in crowd.changes.items() if when < began + SECONDS_TIMED]
    print_row("p95 of", "Samples", "Alone", "Among sixty", "Times as long", is_header=True)
    for name, before, now in [
        ("Next, in the browser", alone[0], together[0]),
        ("A changed setting, in the browser", alone[1], together[1]),
        ("A changed setting, all visitors", list(lone.changes.values()), timed),
    ]:
        one, many = np.percentile(before, 95), np.percentile(now, 95)
        print_row(name, len(now), duration(one), duration(many), f"{many / one:.1f}")
    print()
    print_row("Server CPU a step", "Boostscope", "Plain step", "Share", is_header=True)
    for name, own, other in [
        ("Stepping without a pause, twenty visitors in turn", np.mean(stepping), plain),
        ("The first of them, whose scenes are built", np.mean(stepping[:2]), plain),
        ("All that a class does, beside a class that only steps", usual, plain_paced),
        ("The same while all arrive and the browser is being timed", rush, plain_paced),
    ]:
        print_row(name, duration(own), duration(other), f"{own / other:.3f}")
    print()
    print(f"Megabytes, by minute: {', '.join(map(str, memory.values()))}")
    print(
        f"Steps: {len(crowd.steps)}. Errors: {[*lone.errors, *crowd.errors, *app.faults] or 'none'}"
    )


if __name__ == "__main__":
    main()
