"""Histograms: g and h summed by bin, as an array of columns × bins."""

from boostscope.engine.compiling import Array, inlined, kernel, unsigned
from boostscope.engine.machine import add_pairs, no_pair, pair_at, prefetch, put_pair
from boostscope.engine.routing import ROWS_AHEAD
from boostscope.engine.scan import Groups

# Wide tables are taken this many columns at a time, whose histograms fit in the cache.
COLUMNS_AT_ONCE = 32
USUAL_WIDTH = 257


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
def merge_histograms(histogram: Array, low: int, high: int, parts: Array, split: int) -> None:
    """Adds up `parts[block, split]` over the blocks, of which there are at least two."""
    width = histogram.shape[1]
    cells = range(low * width, high * width)
    one = parts[0, split]
    for block in range(1, len(parts)):
        other = parts[block, split]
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
