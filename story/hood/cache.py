"""Cache-aware access. The order of the reads is the engine's; the cache here is only a model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from boostscope.engine.exact import sum_column
from boostscope.experiments.systems.cache import sorted_blocks
from boostscope.experiments.systems.kernels import scan_buffered, scan_scattered
from boostscope.story.hood.dozen import Dozen, Pictures, picture
from boostscope.story.hood.source import Quote
from boostscope.story.hood.strips import Strips
from boostscope.story.numbers import show_each
from boostscope.story.panels import Boxes, Chart, Plot
from boostscope.story.pictures.axes import number_axis, slot_axis
from boostscope.story.scene import Scene
from boostscope.wording import text

# The model: the cache holds one line of this many rows. A miss waits, and a sum takes one tick.
LINE_ROWS, MISS_TICKS, BUFFER_ROWS = 4, 4, 5
SCATTERED = Quote(scan_scattered, "for position", "best = better", ["pairs[row, G]"])
BUFFERED = Quote(scan_buffered, "for start", "best = better", ["buffer[slot, G], buffer"])
ASKING_AHEAD = Quote(sum_column, "for position", "entry = column", ["prefetch("])
BLOCKS = Quote(sorted_blocks, "blocks = bins", "np.argsort", ["np.argsort"])


@dataclass(frozen=True)
class Read:
    """The ticks at which a row's g and h are asked for, arrive, and begin to be added."""

    asked: int
    arrives: int
    added: int


def misses_of(rows: Sequence[int]) -> list[bool]:
    lines = [row // LINE_ROWS for row in rows]
    return [line != before for line, before in zip(lines, [None, *lines], strict=False)]


def in_batches(rows: Sequence[int], size: int) -> list[Read]:
    """A batch's reads set out a tick apart. The sums begin when all have arrived."""
    waits, reads, now = [MISS_TICKS * miss for miss in misses_of(rows)], [], 0
    for first in range(0, len(rows), size):
        asked = [(now + at, now + at + wait) for at, wait in enumerate(waits[first : first + size])]
        ready = max(arrives for _, arrives in asked)
        reads += [Read(*times, ready + at) for at, times in enumerate(asked)]
        now = ready + len(asked)
    return reads


def asking_ahead(rows: Sequence[int]) -> list[Read]:
    reads, free = [], 0
    for at, miss in enumerate(misses_of(rows)):
        reads.append(Read(at, at + MISS_TICKS * miss, max(free, at + MISS_TICKS * miss)))
        free = reads[-1].added + 1
    return reads


def ticks(reads: Sequence[Read]) -> int:
    return reads[-1].added + 1


def timeline(dozen: Dozen, rows: list[int], reads: Sequence[Read]) -> Chart:
    asked, arrives, added = np.array([(one.asked, one.arrives, one.added) for one in reads]).T
    y, waits = np.arange(len(rows)), arrives > asked
    waiting = asked[waits], y[waits] - 0.3, arrives[waits], y[waits] + 0.3
    marks = [
        Boxes(*waiting, shape="hollow", role="muted", legend=text("hood.waiting")),
        Boxes(
            added, y - 0.3, added + 1, y + 0.3, role="chosen", row=rows, legend=text("hood.adding")
        ),
    ]
    longest = ticks(in_batches(dozen.column, 1))
    x = number_axis(text("hood.ticks"), [0, longest], margins=(0, 0.02), whole=True)
    return Chart(
        text("hood.model_time"), x, [Plot(slot_axis(dozen.names(rows), downward=True), marks)]
    )


def draw_memory(dozen: Dozen, strips: Strips, lane: float, label_lane: float) -> None:
    dozen.draw_rows(strips, lane, ["row", "g"], dozen.rows, ["muted"] * len(dozen.rows))
    lines = range(1, len(dozen.rows) // LINE_ROWS + 1)
    strips.groups((lane, lane + 1), label_lane, [text("hood.line", number=n) for n in lines])


def reading(dozen: Dozen, rows: list[int], with_misses: bool) -> Strips:
    strips = Strips(text("hood.model_cache" if with_misses else "hood.reads"))
    if with_misses:
        misses = misses_of(rows)
        words = [text("hood.miss" if miss else "hood.hit") for miss in misses]
        roles = ["muted" if miss else "chosen" for miss in misses]
        strips.cells(0, text("hood.cache"), words, roles, rows)
    dozen.draw_rows(strips, 1, ["column"], rows)
    strips.threads((1, 3.3), range(len(rows)), rows, rows=rows)
    draw_memory(dozen, strips, 3.3, 5.3)
    return strips


def model_values(dozen: Dozen, rows: list[int], reads: Sequence[Read]) -> dict[str, object]:
    return {
        "reads": len(rows),
        "misses": sum(misses_of(rows)),
        "wait": MISS_TICKS,
        "line": LINE_ROWS,
        "buffer": BUFFER_ROWS,
        "ticks": ticks(reads),
        "slow": ticks(in_batches(dozen.column, 1)),
    }


def jumps(dozen: Dozen) -> Scene:
    values = {"places": ", ".join(str(row + 1) for row in dozen.column)}
    return picture("jumps", values, reading(dozen, dozen.column, False), dozen.grid(), SCATTERED)


def misses(dozen: Dozen) -> Scene:
    rows, reads = dozen.column, in_batches(dozen.column, 1)
    values, chart = model_values(dozen, rows, reads), timeline(dozen, rows, reads)
    return picture("misses", values, reading(dozen, rows, True), chart, SCATTERED)


def buffer(dozen: Dozen) -> Scene:
    rows, reads = dozen.column, in_batches(dozen.column, BUFFER_ROWS)
    strips, first = Strips(text("hood.filling")), rows[:BUFFER_ROWS]
    draw_memory(dozen, strips, 0.5, -0.4)
    strips.threads((1.5, 3.8), first, range(len(first)), "chosen", first)
    strips.cells(3.8, text("hood.buffer"), show_each(dozen.g[first]), "chosen", first)
    roles = ["chosen" if row in first else "faint" for row in rows]
    dozen.draw_rows(strips, 4.8, ["column"], rows, roles)
    values = model_values(dozen, rows, reads)
    return picture("buffer", values, strips, timeline(dozen, rows, reads), BUFFERED)


def ahead(dozen: Dozen) -> Scene:
    rows, reads = dozen.column, asking_ahead(dozen.column)
    values, chart = model_values(dozen, rows, reads), timeline(dozen, rows, reads)
    return picture("ahead", values, reading(dozen, rows, True), chart, ASKING_AHEAD)


def blocks(dozen: Dozen) -> Scene:
    rows = sorted(dozen.column, key=lambda row: row // LINE_ROWS)
    reads = in_batches(rows, 1)
    values, chart = model_values(dozen, rows, reads), timeline(dozen, rows, reads)
    return picture("blocks", values, reading(dozen, rows, True), chart, BLOCKS)


PICTURES: Pictures = {
    "jumps": jumps,
    "misses": misses,
    "buffer": buffer,
    "ahead": ahead,
    "blocks": blocks,
}
