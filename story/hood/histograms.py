"""Histograms add up: over shards, which is how training spreads, and from children to parent."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from boostscope import engine
from boostscope.engine.bins import quantile_bins
from boostscope.engine.compiling import Array
from boostscope.engine.hist import add_rows, subtract_histogram, sum_bins
from boostscope.experiments.systems.histograms import ShardedSearch, added_up, histogram_of
from boostscope.runs.trainings import trained
from boostscope.story.hood.dozen import HOURS, LEFT, RIGHT, ROOT, Dozen, Pictures, picture
from boostscope.story.hood.source import Quote
from boostscope.story.hood.strips import SLOTS, Strips
from boostscope.story.numbers import show
from boostscope.story.panels import Cells, Grid
from boostscope.story.scene import Scene
from boostscope.story.sums import written_sum
from boostscope.wording import text

BINS, SHARDS = 4, 3
SHARDING = Quote(ShardedSearch.gather, "def gather", "return", ["shards ="])
BUILDING = Quote(add_rows, "pair, codes =", "add_to(", ["add_to("])
ADDING = Quote(added_up, "def added_up", "return", ['total["g"]', 'total["h"]'])
SUMMING = Quote(sum_bins, "total = no_pair", "missing = cells", ["total = add_pairs"])
SUBTRACTING = Quote(subtract_histogram, "def subtract", "whole[cell].h = g", ["g, h = whole"])


class Binned:
    """The same students under `hist`, with few bins."""

    def __init__(self, dozen: Dozen) -> None:
        self.dozen = dozen
        training = trained(dozen.run.changed({"tree_method": "hist", "max_bin": BINS}))
        self.replay = engine.Replay(training, 0)
        self.bins = quantile_bins(training.data, BINS, nthread=1)
        self.cuts = self.bins.cuts(HOURS)
        inner = [show(cut) for cut in self.cuts[:-1]]
        between = [f"{low}–{high}" for low, high in pairwise(inner)]
        self.names = [f"< {inner[0]}", *between, f"≥ {inner[-1]}", text("labels.missing")]
        self.shards = np.array_split(np.array(dozen.rows), SHARDS)

    def histogram(self, rows: Array) -> Array:
        """G and H by bin of hours. The last cell has the missing rows."""
        cells = histogram_of(rows.astype(np.uint32), self.bins, self.dozen.pairs)
        return np.asarray(cells[HOURS, : len(self.names)])

    def name_bins(self, strips: Strips, lane: float) -> None:
        strips.names.append((lane, self.dozen.feature))
        for index, name in enumerate(self.names):
            role = "ink" if index < len(self.cuts) else "missing"
            strips.note(lane, (index + 0.5) * SLOTS / len(self.names), name, role)

    def strips(self, title: str) -> Strips:
        strips = Strips(title, text("hood.g_and_h"))
        self.name_bins(strips, 0)
        return strips

    def draw(
        self,
        strips: Strips,
        lane: float,
        name: str,
        cells: Array,
        role: str | Sequence[str] = "muted",
    ) -> None:
        sums = [f"{show(cell['g'])} | {show(cell['h'])}" for cell in cells]
        strips.cells(lane, name, sums, role, width=SLOTS / len(cells))

    def shard_strips(self) -> tuple[Strips, list[Array]]:
        strips = self.strips(text("hood.shard_histograms"))
        messages = [self.histogram(rows) for rows in self.shards]
        for number, cells in enumerate(messages, start=1):
            self.draw(strips, number, text("hood.shard", number=number), cells)
        return strips, messages

    def grid(self, role: str | Sequence[str] = "ink") -> Grid:
        bins = [self.names[code] for code in self.bins.by_feature[HOURS]]
        shards = [str(number) for number, rows in enumerate(self.shards, start=1) for _ in rows]
        more = Cells(text("hood.bin"), bins), Cells(text("hood.shard_heading"), shards)
        return self.dozen.grid(*more, role=role)


def shards(dozen: Dozen) -> Scene:
    binned, strips = Binned(dozen), Strips(text("hood.sharded"), text("hood.question_mark"))
    dozen.draw_rows(strips, 1, ["row", "value", "g", "h"], dozen.rows)
    strips.groups((1, 4), 0, [text("hood.shard", number=n) for n in range(1, SHARDS + 1)])
    cuts = r",\;".join(show(cut) for cut in binned.cuts[:-1])
    values = {"shards": SHARDS, "feature": dozen.feature, "cuts": cuts}
    return picture("shards", values, strips, binned.grid(), SHARDING)


def build(dozen: Dozen) -> Scene:
    binned = Binned(dozen)
    strips, messages = binned.shard_strips()
    top = len(binned.cuts) - 1
    rows = [row for row in binned.shards[0] if binned.bins.by_feature[HOURS, row] == top]
    values = {
        "cut": show(binned.cuts[top - 1]),
        "feature": dozen.feature,
        "terms": written_sum(dozen.g[rows]),
        "G": show(messages[0]["g"][top]),
        "H": show(messages[0]["h"][top]),
    }
    roles = ["chosen" if row in rows else "ink" for row in dozen.rows]
    return picture("build", values, strips, binned.grid(roles), BUILDING)


def summed_strips(binned: Binned, role: str | Sequence[str]) -> tuple[Strips, list[Array]]:
    strips, messages = binned.shard_strips()
    width = SLOTS / len(binned.names)
    middles = width * (np.arange(len(binned.names)) + 0.5) - 0.5
    strips.threads((SHARDS, 4.7), middles, middles)
    binned.draw(strips, 4.7, text("labels.sum"), added_up(messages), role)
    return strips, messages


def add(dozen: Dozen) -> Scene:
    binned = Binned(dozen)
    (strips, messages), top = summed_strips(binned, "chosen"), len(binned.cuts) - 1
    values = {
        "cut": show(binned.cuts[top - 1]),
        "feature": dozen.feature,
        "terms": written_sum(cells["g"][top] for cells in messages),
        "G": show(added_up(messages)["g"][top]),
    }
    return picture("add", values, strips, binned.grid(), ADDING)


def split(dozen: Dozen) -> Scene:
    binned = Binned(dozen)
    found = binned.replay.candidates(ROOT, HOURS)
    assert found.best is not None
    sides = ["left" if cut <= found.threshold[found.best] else "right" for cut in binned.cuts]
    strips, _ = summed_strips(
        binned, [*sides, "left" if found.missing_left[found.best] else "right"]
    )
    strips.wall(sides.count("left") * SLOTS / len(binned.names), 4.7, 4.7)
    chart = dozen.gain_chart(found, range(len(found)), found.best)
    return picture("split", dozen.split_values(found, found.best), strips, chart, SUMMING)


def subtract(dozen: Dozen) -> Scene:
    binned = Binned(dozen)
    replay, strips = binned.replay, binned.strips(text("hood.family"))
    built, derived = (LEFT, RIGHT) if replay.subtracted(RIGHT) else (RIGHT, LEFT)
    sides = {LEFT: "left", RIGHT: "right"}
    parent, child = (binned.histogram(replay.rows(node)) for node in (ROOT, built))
    sibling = parent.copy()
    subtract_histogram(sibling[None], child[None], 0, 1)
    binned.draw(strips, 1.1, text("labels.root"), parent)
    binned.draw(strips, 2.5, "− " + text(f"labels.{sides[built]}"), child, sides[built])
    binned.draw(strips, 3.9, "= " + text(f"labels.{sides[derived]}"), sibling, sides[derived])
    top = len(binned.cuts) - 1
    values = {
        "split_on": dozen.table.features[replay.tree.feature[ROOT]].name,
        "cut": show(binned.cuts[top - 1]),
        "feature": dozen.feature,
        "rows": len(replay.rows(derived)),
        "parent": show(parent["g"][top]),
        "child": show(child["g"][top]),
        "sibling": show(sibling["g"][top]),
    }
    roles = ["left" if row in replay.rows(LEFT) else "right" for row in dozen.rows]
    return picture("subtract", values, strips, dozen.grid(role=roles), SUBTRACTING)


PICTURES: Pictures = {
    "shards": shards,
    "build": build,
    "add": add,
    "split": split,
    "subtract": subtract,
}
