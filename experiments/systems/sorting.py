"""Sorting the columns once, against sorting them afresh in every node."""

import numpy as np

from boostscope import engine
from boostscope.engine.compiling import Array
from boostscope.engine.exact import ExactSearch, search_columns
from boostscope.engine.routing import route_by_value, sum_rows
from boostscope.engine.sampling import Sample
from boostscope.engine.scan import empty_sums
from boostscope.engine.search import Search
from boostscope.experiments.systems.kernels import pack_keys, unpack_keys
from boostscope.experiments.systems.readings import Readings, take_turns
from boostscope.experiments.systems.workload import SearchKind, Workload, generated_table

ROWS = (1000, 4000, 16_000, 64_000)
FEATURES, DEPTH, TREES = 8, 6, 5


class SortsEveryNode(Search):
    """The engine's scan and its way of sorting, but no order is kept. It needs a full table."""

    def __init__(self, data: engine.Data, params: engine.Params, capacity: int) -> None:
        super().__init__(data, params, capacity)
        self.keys = np.empty(data.X.size, np.int64)
        self.entries = np.empty(data.X.size, np.uint32)
        self.spans = np.empty((capacity, data.feature_count, 2), np.int64)
        self.ascends = np.zeros(data.feature_count, np.bool_)
        self.went_left = np.empty(data.row_count, np.bool_)
        self.sums = empty_sums(data.row_count)

    def start(self, pairs: Array, sample: Sample) -> None:
        self.pairs, self.features = pairs, sample.tree_features

    def sort_node(self, rows: Array) -> None:
        keys = self.keys[: len(rows) * len(self.features)].reshape(len(self.features), -1)
        pack_keys(self.data.X, rows, keys)
        keys.sort(axis=1)
        unpack_keys(keys, self.entries)

    def find_splits(self, nodes: Array, first: int, last: int, rows: Array, allowed: Array) -> None:
        unit_spans = self.features[:, None] + (0, 1)
        starts, ends = nodes["start"][first:last].tolist(), nodes["end"][first:last].tolist()
        for index, start, end in zip(range(first, last), starts, ends, strict=True):
            self.sort_node(rows[start:end])
            self.spans[index] = unit_spans * (end - start)
            search_columns(
                nodes, index, index + 1, self.features, allowed, self.entries, self.spans,
                self.ascends, self.data.X, self.pairs, self.sums, self.rules,
            )  # fmt: skip

    def divide(self, nodes: Array, first: int, last: int, rows: Array) -> None:
        self.share_rows(route_by_value, nodes, first, last, rows, self.data.X, self.went_left)
        sum_rows(nodes, first, last, rows, self.pairs)


def measure(rows: int) -> Readings:
    params = engine.Params(tree_method="exact", max_depth=DEPTH, nthread=1)
    X, y = generated_table(rows, FEATURES)
    work = Workload(X, y, params, TREES)

    def grow(kind: SearchKind) -> list[bytes]:
        # A fresh Data remembers no order, so the engine pays for its one sort every time.
        return work.splits(work.search(kind, engine.Data(X, y)))

    sides = {"off": lambda: grow(SortsEveryNode), "on": lambda: grow(ExactSearch)}
    yield from take_turns(rows, sides, work.expected)
