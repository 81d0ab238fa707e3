"""The histogram method on a table that stays on disk.

One pass over the blocks serves a whole level of the tree. While a block is in memory, its rows move
down to the newest nodes, and are added to those nodes' histograms. The search is the usual one.
"""

from collections.abc import Generator
from contextlib import closing
from functools import partial

import numpy as np

from boostscope.engine.blocks import SPAN, add_span_leaves, divide_span
from boostscope.engine.boosters import TreeBooster
from boostscope.engine.compiling import Array, kernel, unsigned
from boostscope.engine.disk_data import DiskData
from boostscope.engine.grower import Grower, most_nodes
from boostscope.engine.hist import extend_histogram
from boostscope.engine.hist_search import SCRATCH_SLOTS, HistSearch, assign_slots, slots_that_fit
from boostscope.engine.objectives.base import Objective
from boostscope.engine.params import Params
from boostscope.engine.sampling import Sample
from boostscope.engine.search import Search
from boostscope.engine.threads import share, thread_count
from boostscope.engine.tree import Tree
from boostscope.engine.workers import CORES
from boostscope.problem import Problem

# What needs the features' values, or each node's rows in one stretch, cannot work from disk.
NEEDED = {
    "rate_drop": 0,
    "one_drop": False,
    "booster": "gbtree",
    "tree_method": "hist",
    "leaf_method": "newton",
}


@kernel
def number_rows(block_rows: int, rows: Array, roots: Array) -> None:
    """Every block counts its rows from 0, and they all begin in the root."""
    for block in range(len(roots)):
        mine = rows[block * block_rows : (block + 1) * block_rows]
        roots[block].start, roots[block].end = 0, len(mine)
        for row in range(len(mine)):
            mine[unsigned(row)] = row


@kernel
def route_block(
    spans: Array,
    nodes: Array,
    first: int,
    last: int,
    rows: Array,
    spare: Array,
    by_feature: Array,
    bin_counts: Array,
) -> None:
    """Hands the children first..last the block's rows."""
    for child in range(first, last, 2):
        divide_span(spans, nodes, child, rows, spare, by_feature, bin_counts)


@kernel
def sum_block(
    spans: Array,
    nodes: Array,
    summed: Array,
    rows: Array,
    by_row: Array,
    pairs: Array,
    slots: Array,
    start: int,
    end: int,
) -> None:
    """Adds the block's rows to the histograms of the `summed` nodes, in the columns start..end."""
    for index in summed:
        mine = rows[spans[index].start : spans[index].end]
        extend_histogram(slots[nodes[index].slot], start, end, mine, by_row, pairs)


class DiskSearch(HistSearch):
    data: DiskData

    def __init__(self, data: DiskData, params: Params, capacity: int) -> None:
        super().__init__(data, params, capacity, data.bins)
        # A pass fills many histograms at once, so those used only once need slots of their own too.
        self.kept_slots = len(self.slots)
        self.nodes_per_pass = max(2, min(capacity + 1, slots_that_fit(self.bins)) // 2 * 2)
        shape = self.kept_slots + self.nodes_per_pass, *self.slots.shape[1:]
        self.slots = np.empty(shape, self.slots.dtype)
        self.spans = np.empty((data.block_count, 1), SPAN)
        # Reading ahead needs a core. Threads that must take turns with it only wait for each other.
        self.summing_threads = max(1, min(self.threads, CORES - data.store.prefetch))

    def fill_root(self, nodes: Array, rows: Array, pairs: Array, sample: Sample) -> None:
        super().fill_root(nodes, rows, pairs, sample)
        if sample.rows is not None:  # The others add nothing, but must find their leaves too.
            pairs[~sample.rows] = 0
        number_rows(self.data.block_rows, rows, self.spans[:, 0])
        self.routed = 1  # The nodes before this one have their rows.

    def divide(self, nodes: Array, first: int, last: int, rows: Array) -> None:
        """The rows move in the next pass, which has to read their blocks anyway."""
        if last > self.spans.shape[1]:
            self.spans = np.hstack([self.spans, np.empty((len(self.spans), last), SPAN)])

    def find_splits(self, nodes: Array, first: int, last: int, rows: Array, allowed: Array) -> None:
        assign_slots(nodes, first, last, self.kept_slots)
        slots = nodes["slot"]
        for start in range(first, last, self.nodes_per_pass):
            end = min(start + self.nodes_per_pass, last)
            lent = start + np.flatnonzero(slots[start:end] < SCRATCH_SLOTS)
            slots[lent] = self.kept_slots + np.arange(len(lent))
            self.fill_histograms(nodes, start, end, rows)
            theirs = allowed if len(allowed) == 1 else allowed[start - first :]
            self.search_histograms(nodes, start, end, None, theirs)
            slots[lent] = 0

    def fill_histograms(self, nodes: Array, first: int, last: int, rows: Array) -> None:
        summed = first + np.flatnonzero(~nodes["subtracted"][first:last])
        self.slots.view(np.float64)[nodes["slot"][summed]] = 0
        with closing(self.routed_blocks(nodes, last, rows)) as blocks:
            for spans, mine, by_row in blocks:
                block = rows[mine], by_row, self.pairs[mine]
                job = partial(sum_block, spans, nodes, summed, *block, self.slots)
                share(job, by_row.shape[1], thread_count(self.summing_threads, by_row.size // 4))

    def feature_parts(self, nodes: Array, first: int, last: int) -> int:
        return self.scanning_parts(last - first)

    def add_leaves(self, nodes: Array, rows: Array, margins: Array) -> bool:
        finite = True
        with closing(self.routed_blocks(nodes, len(nodes), rows)) as blocks:
            for spans, mine, _ in blocks:
                finite &= add_span_leaves(spans, nodes, rows[mine], margins[mine])
        return finite

    def routed_blocks(
        self, nodes: Array, last: int, rows: Array
    ) -> Generator[tuple[Array, slice, Array], None, None]:
        """One pass. Each block's spans, rows and bins, once its rows have reached node `last`."""
        size, counts = self.data.block_rows, self.bins.counts
        for block, by_row in enumerate(self.data.blocks()):
            spans, mine = self.spans[block], slice(block * size, (block + 1) * size)
            route_block(
                spans, nodes, self.routed, last, rows[mine], self.spare_rows, by_row.T, counts
            )
            yield spans, mine, by_row
        self.routed = last


class DiskBooster(TreeBooster):
    data: DiskData

    def __init__(self, data: DiskData, params: Params, objective: Objective) -> None:
        for name, needed in (NEEDED | {"max_bin": data.max_bin or params.max_bin}).items():
            if (value := getattr(params, name)) != needed:
                raise Problem("engine.disk_setting", name=name, needed=needed, value=value)
        super().__init__(data, params, objective)

    def boost(self) -> None:
        """Works on a copy: without the features, the margins could not be worked out again."""
        margins = self.margins.copy()
        self.trees += self.grow_round(margins)
        self.margins, self.rounds = margins, self.rounds + 1

    def recover(self) -> None:
        del self.trees[self.rounds * len(self.margins) :]

    def _move_margins(self, grower: Grower, tree: Tree, sample: Sample, margins: Array) -> bool:
        return grower.add_leaves(len(tree), margins)

    def _search(self, params: Params) -> Search:
        return DiskSearch(self.data, params, most_nodes(params, self.data.row_count))
