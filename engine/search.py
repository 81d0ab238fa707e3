"""What the grower asks of a tree method."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from boostscope.engine.compiling import Array, kernel
from boostscope.engine.data import Data
from boostscope.engine.gain import rules_of
from boostscope.engine.params import Params
from boostscope.engine.routing import add_leaves, join_pieces, plant
from boostscope.engine.sampling import Sample
from boostscope.engine.threads import WHOLE, Part, run_parts, thread_count


class Search(ABC):
    """Finds splits and divides rows for a batch of nodes, whose ids are first..last (excluded)."""

    # A method that does less work on a cell needs this many times the cells to repay a thread.
    lightness = 1

    def __init__(self, data: Data, params: Params, capacity: int) -> None:
        self.data, self.params, self.rules = data, params, rules_of(params)
        cells = data.row_count * data.feature_count // self.lightness
        self.threads = min(thread_count(params.nthread, cells), data.feature_count)
        self.spare_rows = np.empty(data.row_count, np.uint32)
        self._every_row = np.ones(data.row_count, np.bool_)
        self.lefts = np.empty((self.threads, capacity), np.int64)
        self._copies: list[Array] = []  # Each further thread writes its splits to one of these.

    def kept(self, sample: Sample) -> Array:
        """Marks the rows that this tree uses."""
        return self._every_row if sample.rows is None else sample.rows

    def fill_root(self, nodes: Array, rows: Array, pairs: Array, sample: Sample) -> None:
        """Makes a root that has the tree's rows, and their G and H."""
        plant(nodes, self.kept(sample), rows, pairs)

    @abstractmethod
    def start(self, pairs: Array, sample: Sample) -> None:
        """Gets ready for a tree on these g and h."""

    @abstractmethod
    def find_splits(self, nodes: Array, first: int, last: int, rows: Array, allowed: Array) -> None:
        """Records each node's best split. `allowed` marks features, for all nodes or for each."""

    @abstractmethod
    def divide(self, nodes: Array, first: int, last: int, rows: Array) -> None:
        """Hands these new children their parents' rows."""

    def add_leaves(self, nodes: Array, rows: Array, margins: Array) -> bool:
        """Adds each leaf's value to the margins of its rows. Returns whether they stay finite."""
        return add_leaves(nodes, rows, margins)

    def share_rows(
        self,
        route: Callable[..., None],
        nodes: Array,
        first: int,
        last: int,
        rows: Array,
        *table: Array,
    ) -> None:
        """Runs a routing kernel on each piece of the parents' rows, and joins the pieces."""
        pieces = 1
        if self.threads > 1:
            parents = nodes["parent"][first], nodes["parent"][last - 1]
            count = int(nodes["end"][parents[1]] - nodes["start"][parents[0]])
            pieces = thread_count(self.threads, count)
        batch = nodes, first, last, rows, self.spare_rows, self.lefts[:pieces]
        if pieces == 1:
            route(*batch, 0, *table)
        else:
            run_parts(lambda part: route(*batch, part.number, *table), pieces)
        join_pieces(*batch)

    def feature_parts(self, nodes: Array, first: int, last: int) -> int:
        """How many threads the search of these nodes deserves."""
        rows = int(nodes["end"][last - 1]) - int(nodes["start"][first])
        # Looking at a node at all costs about as much as a few hundred rows.
        return thread_count(self.threads, (rows + 256 * (last - first)) * self.data.feature_count)

    def share_features(
        self, job: Callable[[Array, Part], None], nodes: Array, first: int, last: int
    ) -> None:
        """Runs `job(nodes, part)` on each part of the features, keeping the best splits."""
        parts = self.feature_parts(nodes, first, last) if self.threads > 1 else 1
        if parts == 1:
            job(nodes, WHOLE)
            return
        if not self._copies:
            self._copies = [np.empty_like(nodes) for _ in range(self.threads - 1)]
        copies = [nodes, *self._copies[: parts - 1]]
        for copy in copies[1:]:
            copy_nodes(nodes, first, last, copy)
        run_parts(lambda part: job(copies[part.number], part), parts)
        for copy in copies[1:]:
            keep_better(nodes, first, last, copy)


@kernel
def copy_nodes(nodes: Array, first: int, last: int, copy: Array) -> None:
    for index in range(first, last):
        copy[index] = nodes[index]


@kernel
def keep_better(nodes: Array, first: int, last: int, copy: Array) -> None:
    for index in range(first, last):
        mine, other = nodes[index], copy[index]
        mine.overflowed = other.overflowed = mine.overflowed | other.overflowed
        if other.gain > mine.gain or (other.gain == mine.gain and other.feature < mine.feature):
            nodes[index] = other
