"""The experiments' own loops. Each finds splits with the engine's gain.

They are in one file, which imports only the engine. Numba notices a change in a kernel's own file,
and the cache's folder is named by the engine's sources, so none of them can go stale.
"""

import math

from boostscope.engine.columns import END, ROW, START, read_keys
from boostscope.engine.compiling import Array, inlined, kernel, single, unsigned
from boostscope.engine.exact import start_of_value, sum_column, threshold_at
from boostscope.engine.gain import Rules, judge_split, score
from boostscope.engine.nodes import G, H
from boostscope.engine.scan import Groups, in_order, offer

# The best gain so far, and how many entries of the column go left for it.
Best = tuple[float, int]


@kernel
def pack_keys(X: Array, rows: Array, keys: Array) -> None:
    """Value and row as one integer, by feature, as the engine packs them for its one sort."""
    for position, row in enumerate(rows):
        for feature in range(X.shape[1]):
            keys[feature, position] = (in_order(X[row, feature] + single(0)) << 32) | row


@kernel
def unpack_keys(keys: Array, entries: Array) -> None:
    for feature in range(len(keys)):
        read_keys(keys[feature], entries[feature * keys.shape[1] : (feature + 1) * keys.shape[1]])


@kernel
def search_every_row(
    nodes: Array,
    first: int,
    last: int,
    entries: Array,
    spans: Array,
    ascends: Array,
    X: Array,
    pairs: Array,
    sums: Array,
    rules: Rules,
) -> None:
    """The exact search on columns that list every row, with the missing ones at the end."""
    for index in range(first, last):
        node = nodes[index]
        for feature in range(X.shape[1]):
            column = entries[spans[index, feature, START] : spans[index, feature, END]]
            values = sum_column(column, pairs, sums)  # Counts "missing" as one more value.
            has_missing = math.isnan(X[column[-1] & ROW, feature])
            present, everything = sums[values - has_missing], sums[values]
            g, h = everything.g - present.g, everything.h - present.h
            groups = Groups(values - has_missing, has_missing, g, h, ascends[feature])
            offer(nodes, index, feature, sums, groups, rules)
        if node.feature >= 0:
            best = entries[spans[index, node.feature, START] : spans[index, node.feature, END]]
            place = start_of_value(best, node.boundary)
            node.threshold = threshold_at(best, place, X, node.feature, node.missing_left)


@inlined
def better(
    best: Best, count: int, left: tuple[float, float], node: tuple[float, ...], rules: Rules
) -> Best:
    """`left` is G and H of the first `count` entries, and `node` has G, H and the score of all."""
    sides = left[G], left[H], node[G] - left[G], node[H] - left[H]
    gain, allowed = judge_split(sides, node[2], rules)
    # The engine scans a column without gaps downwards, so the last of equal candidates wins.
    return (gain, count) if allowed and gain >= best[0] else best


@kernel
def scan_scattered(column: Array, pairs: Array, sum_g: float, sum_h: float, rules: Rules) -> Best:
    """Reads each row's g and h at the moment when the scan needs them. No two values are equal."""
    node, best = (sum_g, sum_h, score(sum_g, sum_h, rules)), (single(0), 0)
    left = 0.0, 0.0
    for position in range(len(column)):
        row = column[position] & ROW
        left = left[G] + pairs[row, G], left[H] + pairs[row, H]
        best = better(best, position + 1, left, node, rules)
    return best


@kernel
def scan_buffered(
    column: Array, pairs: Array, sum_g: float, sum_h: float, rules: Rules, buffer: Array
) -> Best:
    """The same scan, which first copies a few rows' g and h into a buffer."""
    node, best = (sum_g, sum_h, score(sum_g, sum_h, rules)), (single(0), 0)
    left = 0.0, 0.0
    for start in range(0, len(column), len(buffer)):
        coming = column[start : start + len(buffer)]
        for slot, entry in enumerate(coming):  # No read here waits for another.
            buffer[slot, G], buffer[slot, H] = pairs[entry & ROW, G], pairs[entry & ROW, H]
        for slot in range(len(coming)):
            left = left[G] + buffer[slot, G], left[H] + buffer[slot, H]
            best = better(best, start + slot + 1, left, node, rules)
    return best


@kernel
def sum_block(rows: Array, bins: Array, pairs: Array, histogram: Array) -> None:
    """Adds one block to a histogram. For each feature, the block lists its rows by rising bin."""
    for feature in range(len(rows)):
        g = h = 0.0
        for position in range(rows.shape[1]):
            row, this_bin = rows[feature, position], bins[feature, position]
            g, h = g + pairs[row, G], h + pairs[row, H]
            if position + 1 == rows.shape[1] or bins[feature, unsigned(position + 1)] != this_bin:
                histogram[feature, this_bin].g += g
                histogram[feature, this_bin].h += h
                g = h = 0.0
