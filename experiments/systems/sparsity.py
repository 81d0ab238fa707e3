"""Visiting only the values that are present, against visiting every row."""

from dataclasses import replace

import numpy as np

from boostscope import engine
from boostscope.engine.columns import sorted_columns
from boostscope.engine.compiling import Array
from boostscope.engine.exact import ExactSearch
from boostscope.engine.threads import Part
from boostscope.experiments.systems.kernels import search_every_row
from boostscope.experiments.systems.readings import Readings, take_turns
from boostscope.experiments.systems.workload import Workload, generated_table

PERCENTAGES = (0, 25, 50, 75, 90, 99)
ROWS, FEATURES, DEPTH, TREES = 40_000, 24, 4, 2


class VisitsEveryRow(ExactSearch):
    """Its columns also list the missing rows, as if theirs were the largest value of all."""

    def __init__(self, data: engine.Data, params: engine.Params, capacity: int) -> None:
        super().__init__(data, params, capacity)
        filled = np.nan_to_num(data.X, nan=float(np.finfo(np.float32).max))
        every_row = sorted_columns(engine.Data(filled, data.y), params.nthread)
        self.columns = replace(every_row, ascends=self.columns.ascends)
        self.working = np.empty_like(every_row.entries)

    def search(
        self, nodes: Array, first: int, last: int, rows: Array, allowed: Array, part: Part
    ) -> None:
        search_every_row(
            nodes, first, last, self.entries, self.spans, self.columns.ascends,
            self.data.X, self.pairs, self.sums[0], self.rules,
        )  # fmt: skip


def measure(percentage: int, rows: int = ROWS) -> Readings:
    X, y = generated_table(rows, FEATURES)
    X[np.random.default_rng(1).random(X.shape, np.float32) < percentage / 100] = np.nan
    work = Workload(X, y, engine.Params(tree_method="exact", max_depth=DEPTH, nthread=1), TREES)
    # Both sort before the clock starts.
    every_row, present = work.search(VisitsEveryRow), work.search(ExactSearch)
    sides = {"off": lambda: work.splits(every_row), "on": lambda: work.splits(present)}
    yield from take_turns(percentage, sides, work.expected)
