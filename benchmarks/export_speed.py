"""The offline file on Pima and on ten times its rows, beside building the same steps for the app.

python benchmarks/export_speed.py
"""

from dataclasses import replace
from time import perf_counter

import numpy as np

from boostscope.datasets import Table, built_in
from boostscope.exports.allowance import Allowance
from boostscope.exports.binding import Binding
from boostscope.exports.offline import page_of
from boostscope.runs.position import Focus, Position
from boostscope.runs.run import Run
from boostscope.story.batches import packed_scenes
from boostscope.story.walkthrough import chapter_at

ROUNDS = 10
NO_CLICKS = Allowance(0, 0, 0)


def pima(copies: int) -> Table:
    """A new table each time, so that nothing is remembered. Further copies are jittered."""
    table = built_in("pima")
    rows = table.training.take(np.tile(np.arange(len(table.training)), copies))
    jitter = np.random.default_rng(0).normal(1, 0.02 * (copies > 1), rows.X.shape)
    X = (rows.X * jitter).round(3).astype(np.float32)
    names = np.arange(1, len(rows) + 1).astype(str)
    return replace(table, training=replace(rows, X=X, names=names))


def steps_for_the_app(run: Run) -> None:
    for number in range(1, run.rounds + 1):
        chapter = chapter_at(run, Position(number))
        for first in range(0, len(chapter.steps), chapter.most_steps_a_batch):
            packed_scenes(chapter, first, chapter.most_steps_a_batch, Focus())


def timed(work, copies: int):
    run = Run.of(pima(copies)).changed({"rounds": ROUNDS, "max_depth": 3})
    start = perf_counter()
    result = work(run)
    return perf_counter() - start, result


def main() -> None:
    steps_for_the_app(Run.of(pima(1)).changed({"rounds": 1}))
    for copies in (1, 10):
        app, _ = timed(steps_for_the_app, copies)
        steps, _ = timed(lambda run: page_of(Binding(run, for_clicks=NO_CLICKS)), copies)
        whole, page = timed(lambda run: page_of(Binding(run)), copies)
        print(
            f"Pima × {copies}: steps for the app {app:.1f} s, for the file {steps:.1f} s "
            f"({steps / app:.2f}×); with clicks {whole:.1f} s and {len(page) / 1e6:.1f} MB"
        )


if __name__ == "__main__":
    main()
