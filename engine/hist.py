"""The histogram method: g and h are summed by bin, and only the bins' edges are candidates."""

from typing import Any, NamedTuple

import numpy as np

from boostscope.engine.bins import Bins
from boostscope.engine.bundles import Bundles, unbundle
from boostscope.engine.compiling import Array, inlined, kernel, unsigned
from boostscope.engine.data import Data
from boostscope.engine.gain import Rules
from boostscope.engine.machine import add_pairs, no_pair, pair_at, prefetch, put_pair
from boostscope.engine.nodes import SUM
from boostscope.engine.params import Params
from boostscope.engine.routing import ROWS_AHEAD, route_by_bin
from boostscope.engine.sampling import Sample
from boostscope.engine.scan import Groups, empty_sums, offer
from boostscope.engine.search import Search
from boostscope.engine.threads import Part, thread_count

# A histogram is kept in a *slot* so that a child's can be had by subtraction. Slots 0 and 1 are
# scratch space, for nodes whose histograms are used once.
SCRATCH_SLOTS = 2
MOST_SLOTS = 2**14 - 2
MOST_BYTES = 2**28
# Wide tables are taken this many columns at a time, whose histograms fit in the cache.
COLUMNS_AT_ONCE = 32
USUAL_WIDTH = 257


class Blocks(NamedTuple):
    """What the blocks of a long table know about the nodes: see `blocks.py`."""

    spans: Array  # Blocks × nodes: the `start` and `end` of the node's rows.
    histograms: Array  # Blocks × the batch's splits: the block's sums for the lighter child.


@inlined
def add_to(cells: Array, cell: int, pair: object) -> None:
    put_pair(cells, cell, add_pairs(pair_at(cells, cell), pair))


@inlined
def add_rows(cells: Array, width: int, low: int, rows: Array, by_row: Array, pairs: Array) -> None:
    for position in range(len(rows)):
        coming = rows[unsigned(min(position + ROWS_AHEAD, len(rows) - 1))]
        prefetch(pairs, 2 * coming)
        prefetch(by_row, coming * by_row.shape[1] + low)
        prefetch(by_row, coming * by_row.shape[1] + low + len(cells) - 1)
        pair, codes = pair_at(pairs, rows[position]), by_row[rows[position], low:]
        for column in range(COLUMNS_AT_ONCE):  # The compiler writes out a loop of known length.
            if column >= len(cells):
                break
            add_to(cells, column * width + codes[column], pair)


@kernel
def extend_histogram(
    histogram: Array, low: int, high: int, rows: Array, by_row: Array, pairs: Array
) -> None:
    """Adds the rows' g and h to histogram[column, bin], for the columns low..high of `by_row`."""
    for start in range(low, high, COLUMNS_AT_ONCE):
        cells, width = histogram[start : min(start + COLUMNS_AT_ONCE, high)], histogram.shape[1]
        if width == USUAL_WIDTH:  # Given a constant, the compiler makes the loop a fifth quicker.
            add_rows(cells, USUAL_WIDTH, start, rows, by_row, pairs)
        else:
            add_rows(cells, width, start, rows, by_row, pairs)


@inlined
def clear_histogram(histogram: Array, low: int, high: int) -> None:
    for cell in range(low * histogram.shape[1], high * histogram.shape[1]):
        put_pair(histogram, cell, no_pair())


@kernel
def build_histogram(
    histogram: Array, low: int, high: int, rows: Array, by_row: Array, pairs: Array
) -> None:
    """The same, starting from nothing."""
    clear_histogram(histogram, low, high)
    extend_histogram(histogram, low, high, rows, by_row, pairs)


@inlined
def has_own_histograms(blocks: Blocks, node: Any, first: int, last: int) -> bool:
    """Whether every block sums its own rows of this node, one of the batch first..last."""
    is_lighter = not node.subtracted and node.slot != 1
    return is_lighter and last - first <= 2 * blocks.histograms.shape[1]


@inlined
def merge_histograms(histogram: Array, low: int, high: int, blocks: Blocks, split: int) -> None:
    width = histogram.shape[1]
    cells = range(low * width, high * width)
    one = blocks.histograms[0, split]
    for block in range(1, len(blocks.histograms)):
        other = blocks.histograms[block, split]
        for cell in cells:
            put_pair(histogram, cell, add_pairs(pair_at(one, cell), pair_at(other, cell)))
        one = histogram


@kernel
def subtract_histogram(parent: Array, child: Array, low: int, high: int) -> None:
    """Turns the parent's histogram into that of the child's sibling."""
    for column in range(low, high):
        whole, part = parent[column], child[column]
        for cell in range(len(whole)):
            g, h = whole[cell].g - part[cell].g, whole[cell].h - part[cell].h
            whole[cell].g, whole[cell].h = g, h


@kernel
def sum_bins(cells: Array, count: int, sums: Array) -> Groups:
    """Running sums over one feature's bins. The cell after them holds the missing rows."""
    total = no_pair()
    for index in range(count):
        put_pair(sums, index, total)
        total = add_pairs(total, pair_at(cells, index))
    put_pair(sums, count, total)
    missing = cells[count]
    return Groups(count, missing.g != 0 or missing.h != 0, missing.g, missing.h, True)


@kernel
def assign_slots(nodes: Array, first: int, last: int, slot_count: int) -> None:
    """The child with less H gets a new histogram. Its sibling takes over the parent's."""
    if first == 0:
        nodes[0].slot = SCRATCH_SLOTS
        return
    for child in range(first, last, 2):
        left, right = nodes[child], nodes[child + 1]
        light, heavy = (right, left) if right.sum_h < left.sum_h else (left, right)
        unused = SCRATCH_SLOTS + (child + 1) // 2
        light.slot = unused if unused < slot_count else 0
        heavy.subtracted = nodes[left.parent].slot >= SCRATCH_SLOTS
        heavy.slot = nodes[left.parent].slot if heavy.subtracted else 1


@kernel
def search_bins(
    nodes: Array,
    first: int,
    last: int,
    start: int,
    end: int,
    allowed: Array,
    rows: Array | None,
    blocks: Blocks | None,
    by_row: Array,
    bundles: Bundles,
    edges: Array,
    counts: Array,
    pairs: Array,
    slots: Array,
    own: Array,
    sums: Array,
    rules: Rules,
) -> None:
    """Finds the best split of each node first..last among the columns start..end of `by_row`.

    Without `rows`, the histograms that need no subtraction are in their slots already.
    """
    for eldest in range(first, last, 2):
        siblings = range(eldest, min(eldest + 2, last))
        for low in range(start, end, COLUMNS_AT_ONCE):
            high = min(low + COLUMNS_AT_ONCE, end)
            for index in siblings:
                node = nodes[index]
                histogram = slots[node.slot]
                if rows is None:
                    break
                if node.subtracted:
                    continue
                if blocks is None:
                    clear_histogram(histogram, low, high)
                    mine = rows[node.start : node.end]
                    extend_histogram(histogram, low, high, mine, by_row, pairs)
                elif has_own_histograms(blocks, node, first, last):
                    merge_histograms(histogram, low, high, blocks, (eldest - first) // 2)
                else:
                    clear_histogram(histogram, low, high)
                    for block in range(len(blocks.spans)):
                        span = blocks.spans[block, index]
                        mine = rows[span.start : span.end]
                        extend_histogram(histogram, low, high, mine, by_row, pairs)
            for index in siblings:
                node = nodes[index]
                histogram = slots[node.slot]
                if node.subtracted:
                    sibling = nodes[2 * eldest + 1 - index]
                    subtract_histogram(histogram, slots[sibling.slot], low, high)
                marks = allowed[(index - first) % len(allowed)]
                for column in range(low, high):
                    features = range(bundles.starts[column], bundles.starts[column + 1])
                    for feature in features:
                        if not marks[feature]:
                            continue
                        cells = histogram[column]
                        if len(features) > 1:
                            unbundle(cells, bundles, column, feature, own)
                            cells = own
                        groups = sum_bins(cells, counts[feature], sums)
                        offer(nodes, index, feature, sums, groups, rules)
                if node.feature >= 0:
                    node.threshold = edges[node.feature, node.boundary]


def slots_that_fit(bins: Bins) -> int:
    return min(MOST_SLOTS, MOST_BYTES // (SUM.itemsize * bins.by_row.shape[1] * bins.width))


class HistSearch(Search):
    blocks: Blocks | None = None

    def __init__(self, data: Data, params: Params, capacity: int, bins: Bins) -> None:
        super().__init__(data, params, capacity)
        self.bins = bins
        kept = (capacity + 1) // 2  # One for the root, and one more for each split.
        if params.max_depth and params.grow_policy == "depthwise":
            kept = min(kept, 2 ** min(max(params.max_depth - 2, 0), 31))
        kept = max(1, min(kept, slots_that_fit(bins)))
        self.slots = np.empty((SCRATCH_SLOTS + kept, bins.by_row.shape[1], bins.width), SUM)
        self.sums = [empty_sums(bins.width) for _ in range(self.threads)]
        self.own = [empty_sums(bins.width) for _ in range(self.threads)]

    def start(self, pairs: Array, sample: Sample) -> None:
        self.pairs = pairs

    def find_splits(self, nodes: Array, first: int, last: int, rows: Array, allowed: Array) -> None:
        assign_slots(nodes, first, last, len(self.slots))
        self.search_histograms(nodes, first, last, rows, allowed)

    def search_histograms(
        self, nodes: Array, first: int, last: int, rows: Array | None, allowed: Array
    ) -> None:
        bins = self.bins

        def job(copy: Array, part: Part) -> None:
            search_bins(
                copy, first, last, *part.of(bins.by_row.shape[1]), allowed, rows, self.blocks,
                bins.by_row, bins.bundles, bins.edges, bins.counts, self.pairs,
                self.slots, self.own[part.number], self.sums[part.number], self.rules,
            )  # fmt: skip

        self.share_features(job, nodes, first, last)

    def scanning_parts(self, node_count: int) -> int:
        """How many threads a search deserves if its rows have been summed already."""
        return thread_count(self.threads, 4 * self.slots[0].size * node_count)

    def divide(self, nodes: Array, first: int, last: int, rows: Array) -> None:
        bins = self.bins
        self.share_rows(route_by_bin, nodes, first, last, rows, bins.by_feature, bins.counts)
