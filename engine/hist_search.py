"""The histogram method: only the bins' edges are candidates."""

from typing import Any, NamedTuple

import numpy as np

from boostscope.engine.bins import Bins
from boostscope.engine.bundles import Bundles, unbundle
from boostscope.engine.compiling import Array, inlined, kernel, pasted
from boostscope.engine.data import Data
from boostscope.engine.gain import Rules, is_too_light
from boostscope.engine.hist import (
    COLUMNS_AT_ONCE,
    clear_histogram,
    extend_histogram,
    merge_histograms,
    subtract_histogram,
    sum_bins,
)
from boostscope.engine.nodes import SUM
from boostscope.engine.params import Params
from boostscope.engine.routing import route_by_bin
from boostscope.engine.sampling import Sample
from boostscope.engine.scan import empty_sums, offer
from boostscope.engine.search import Search
from boostscope.engine.threads import Part, thread_count

# A histogram is kept in a *slot* so that a child's can be had by subtraction. Slots 0 and 1 are
# scratch space, for nodes whose histograms are used once.
SCRATCH_SLOTS = 2
MOST_SLOTS = 2**14 - 2
MOST_BYTES = 2**28
FEWEST_BINS_A_SCAN = 64  # Scanning a feature at all costs as much as this many bins.


class Binned(NamedTuple):
    """What a search reads of the `Bins`."""

    by_row: Array
    edges: Array
    counts: Array
    bundles: Bundles


class Blocks(NamedTuple):
    """What the blocks of a long table know about the nodes: see `blocks.py`."""

    spans: Array  # Blocks × nodes: the `start` and `end` of the node's rows.
    histograms: Array  # Blocks × the batch's splits: the block's sums for the lighter child.


@inlined
def has_own_histograms(blocks: Blocks, node: Any, first: int, last: int) -> bool:
    """Whether every block sums its own rows of this node, one of the batch first..last."""
    is_lighter = not node.subtracted and node.slot != 1
    return is_lighter and last - first <= 2 * blocks.histograms.shape[1]


@pasted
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
    table: Binned,
    pairs: Array,
    slots: Array,
    own: Array,
    sums: Array,
    rules: Rules,
) -> None:
    """Finds the best split of each node first..last among the columns start..end of the table.

    Without `rows`, the histograms that need no subtraction are in their slots already.
    """
    for eldest in range(first, last, 2):
        siblings = range(eldest, min(eldest + 2, last))
        if is_too_light(max(nodes[eldest].sum_h, nodes[siblings.stop - 1].sum_h), rules):
            continue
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
                    extend_histogram(histogram, low, high, mine, table.by_row, pairs)
                elif has_own_histograms(blocks, node, first, last):
                    merge_histograms(histogram, low, high, blocks.histograms, (eldest - first) // 2)
                else:
                    clear_histogram(histogram, low, high)
                    for block in range(len(blocks.spans)):
                        span = blocks.spans[block, index]
                        mine = rows[span.start : span.end]
                        extend_histogram(histogram, low, high, mine, table.by_row, pairs)
            for index in siblings:
                node = nodes[index]
                histogram = slots[node.slot]
                if is_too_light(node.sum_h, rules):
                    continue
                if node.subtracted:
                    sibling = nodes[2 * eldest + 1 - index]
                    subtract_histogram(histogram, slots[sibling.slot], low, high)
                marks, starts = allowed[(index - first) % len(allowed)], table.bundles.starts
                for column in range(low, high):
                    features = range(starts[column], starts[column + 1])
                    for feature in features:
                        if not marks[feature]:
                            continue
                        cells, count = histogram[column], table.counts[feature]
                        if len(features) > 1:
                            unbundle(cells, table.bundles, column, feature, own[: count + 1])
                            cells = own
                        offer(nodes, index, feature, sums, sum_bins(cells, count, sums), rules)
                if node.feature >= 0:
                    node.threshold = table.edges[node.feature, node.boundary]


def slots_that_fit(bins: Bins) -> int:
    return min(MOST_SLOTS, MOST_BYTES // (SUM.itemsize * bins.by_row.shape[1] * bins.width))


class HistSearch(Search):
    lightness = 4

    def __init__(self, data: Data, params: Params, capacity: int, bins: Bins) -> None:
        super().__init__(data, params, capacity)
        self.bins, self.table = bins, Binned(bins.by_row, bins.edges, bins.counts, bins.bundles)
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
        def job(copy: Array, part: Part) -> None:
            search_bins(
                copy, first, last, *part.of(self.bins.by_row.shape[1]), allowed, rows, None,
                self.table, self.pairs, self.slots, self.own[part.number], self.sums[part.number],
                self.rules,
            )  # fmt: skip

        self.share_features(job, nodes, first, last)

    def scanning_parts(self, node_count: int) -> int:
        """How many threads a search deserves if its rows have been summed already."""
        bins = max(self.slots[0].size, FEWEST_BINS_A_SCAN * self.data.feature_count)
        return thread_count(self.threads, 4 * bins * node_count)

    def divide(self, nodes: Array, first: int, last: int, rows: Array) -> None:
        bins = self.bins
        self.share_rows(route_by_bin, nodes, first, last, rows, bins.by_feature, bins.counts)
