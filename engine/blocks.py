"""The histogram method on a long table, whose rows are dealt into a few fixed *blocks*.

Moving data from one core to another costs more than adding it up. So a block stays with one thread,
which routes its rows, sums them into histograms of its own, and updates their margins. Only those
histograms travel. The blocks depend on the table alone, so no sum depends on the number of threads.
"""

import numpy as np

from boostscope.engine.bins import Bins
from boostscope.engine.compiling import Array, kernel, pasted, unsigned
from boostscope.engine.hist import build_histogram
from boostscope.engine.hist_search import Blocks, has_own_histograms
from boostscope.engine.machine import add_pairs, no_pair, pair_at, put_pair
from boostscope.engine.nodes import SUM
from boostscope.engine.routing import add_value, is_final_leaf, sort_out

FEWEST_BLOCK_ROWS = 16_000
# In a batch with fewer rows than this to a split, merging histograms costs more than it saves.
ROWS_PER_SPLIT = 2_500
MOST_SPLITS = 64
MOST_COLUMNS = 64
# A node's rows in one block are rows[start:end].
SPAN = np.dtype([("start", "i8"), ("end", "i8")])


def block_count(bins: Bins) -> int:
    """Every block adds histograms to merge. A wide table is better shared by feature."""
    rows, columns = bins.by_row.shape
    if rows < 2 * FEWEST_BLOCK_ROWS or columns > MOST_COLUMNS:
        return 1
    return 2 if rows < 16 * FEWEST_BLOCK_ROWS else 4


def empty_blocks(bins: Bins, capacity: int, widest: int) -> Blocks:
    """For a tree of `capacity` nodes, of which at most `widest` are searched at once."""
    (rows, columns), count = bins.by_row.shape, block_count(bins)
    splits = max(1, min(rows // ROWS_PER_SPLIT, MOST_SPLITS, widest // 2))
    histograms = np.empty((count, splits, columns, bins.width), SUM)
    return Blocks(np.empty((count, capacity), SPAN), histograms)


@pasted
def start_block(
    block: int, blocks: Blocks, kept: Array, rows: Array, by_row: Array, pairs: Array, sums: Array
) -> None:
    """Gives the root the block's kept rows. Their G and H go to `sums[block]`."""
    count = len(blocks.spans)
    start = end = len(rows) * block // count
    total = no_pair()
    for row in range(start, len(rows) * (block + 1) // count):
        if kept[unsigned(row)]:
            rows[unsigned(end)] = row
            total = add_pairs(total, pair_at(pairs, row))
            end += 1
    put_pair(sums, block, total)
    blocks.spans[block, 0].start, blocks.spans[block, 0].end = start, end
    build_histogram(blocks.histograms[block, 0], 0, by_row.shape[1], rows[start:end], by_row, pairs)


@kernel
def divide_span(
    spans: Array,
    nodes: Array,
    child: int,
    rows: Array,
    aside: Array,
    by_feature: Array,
    bin_counts: Array,
) -> None:
    """Hands a left child and its sibling their parent's rows in one block."""
    span, left, right = spans[nodes[child].parent], spans[child], spans[child + 1]
    mine = rows[span.start : span.end]
    count = sort_out(mine, aside, nodes[nodes[child].parent], by_feature, bin_counts)
    rights = mine[count:]
    for position in range(len(rights)):
        rights[position] = aside[position]
    left.start, left.end = span.start, span.start + count
    right.start, right.end = left.end, span.end


@pasted
def divide_block(
    block: int,
    blocks: Blocks,
    nodes: Array,
    first: int,
    last: int,
    will_search: bool,
    rows: Array,
    spare: Array,
    by_feature: Array,
    bin_counts: Array,
    by_row: Array,
    pairs: Array,
) -> None:
    """Hands the children first..last the block's rows, and sums those that a search will need."""
    spans = blocks.spans[block]
    for child in range(first, last, 2):
        divide_span(spans, nodes, child, rows, spare[spans[0].start :], by_feature, bin_counts)
        for index in range(child, child + 2):
            if will_search and has_own_histograms(blocks, nodes[index], first, last):
                histogram = blocks.histograms[block, (child - first) // 2]
                mine = rows[spans[index].start : spans[index].end]
                build_histogram(histogram, 0, by_row.shape[1], mine, by_row, pairs)


@kernel
def add_span_leaves(spans: Array, nodes: Array, rows: Array, margins: Array) -> bool:
    finite = True
    for index in range(len(nodes)):
        if is_final_leaf(nodes, index):
            span = spans[index]
            finite &= add_value(nodes[index].value, rows[span.start : span.end], margins)
    return finite
