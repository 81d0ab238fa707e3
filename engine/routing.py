"""Hands a split node's rows to its children.

All rows live in one array, in which each node owns a stretch. Splitting reorders the stretch: first
the rows that go left, then the others, both still in rising order. Threads take a *piece* of the
array each, and `join_pieces` puts their results together.
"""

import math
from typing import Any

import numpy as np

from boostscope.engine.compiling import Array, any_int, inlined, kernel, pasted, single, unsigned
from boostscope.engine.machine import prefetch
from boostscope.engine.nodes import BLANK, G, H, goes_left

# How far ahead a loop asks for memory that it will need.
ROWS_AHEAD = 24
CACHED_CELLS = 100_000  # A table this small is in the cache already.


@inlined
def piece_of(parent: Any, piece: int, pieces: int) -> tuple[int, int]:
    start, size = parent.start, parent.end - parent.start
    return start + size * piece // pieces, start + size * (piece + 1) // pieces


@kernel
def route_by_value(
    nodes: Array,
    first: int,
    last: int,
    rows: Array,
    spare: Array,
    lefts: Array,
    piece: int,
    X: Array,
    went_left: Array,
) -> None:
    """Sorts out the rows of the parents of first..last: left in `rows`, right in `spare`."""
    for child in range(first, last, 2):
        parent = nodes[nodes[child].parent]
        feature, threshold = unsigned(parent.feature), parent.threshold
        missing_left = parent.missing_left
        start, end = piece_of(parent, piece, len(lefts))
        mine, aside = rows[start:end], spare[start:end]
        for position in range(len(mine)):
            if X.size > CACHED_CELLS:
                coming = mine[unsigned(min(position + ROWS_AHEAD, len(mine) - 1))]
                prefetch(X, coming * X.shape[1] + parent.feature)
            value = X[mine[position], feature]
            went_left[mine[position]] = goes_left(value, threshold, value != value, missing_left)
        count = 0
        for position in range(len(mine)):
            # Writing to both sides and advancing one is quicker than a branch that is a coin toss.
            mine[unsigned(count)] = aside[unsigned(position - count)] = row = mine[position]
            count += went_left[row]
        lefts[piece, child] = count


@inlined
def sort_out(mine: Array, aside: Array, parent: Any, by_feature: Array, bin_counts: Array) -> int:
    """Keeps the rows whose bin goes left in `mine`, and counts them. The others go `aside`."""
    split = by_feature[parent.feature], parent.boundary, bin_counts[parent.feature]
    if parent.missing_left:  # Given a constant, the compiler leaves out what cannot matter.
        return _sort_out(mine, aside, split, np.bool_(True))
    return _sort_out(mine, aside, split, np.bool_(False))


@inlined
def _sort_out(mine: Array, aside: Array, split: tuple[Array, int, int], missing_left: Any) -> int:
    (codes, boundary, missing), count = split, 0
    for position in range(len(mine)):
        row = mine[position]
        code = codes[row]
        mine[unsigned(count)] = aside[unsigned(position - count)] = row
        count += goes_left(code, boundary, code == missing, missing_left)
    return count


@kernel
def route_by_bin(
    nodes: Array,
    first: int,
    last: int,
    rows: Array,
    spare: Array,
    lefts: Array,
    piece: int,
    by_feature: Array,
    bin_counts: Array,
) -> None:
    """The same, reading bin numbers in place of values."""
    for child in range(first, last, 2):
        parent = nodes[nodes[child].parent]
        start, end = piece_of(parent, piece, len(lefts))
        mine, aside = rows[start:end], spare[start:end]
        lefts[piece, child] = sort_out(mine, aside, parent, by_feature, bin_counts)


@kernel
def join_pieces(
    nodes: Array, first: int, last: int, rows: Array, spare: Array, lefts: Array
) -> None:
    """Lines up every piece's left rows, then their right rows, and gives each child its stretch."""
    for child in range(first, last, 2):
        parent = nodes[nodes[child].parent]
        filled = parent.start + lefts[0, child]  # The first piece's left rows are in place.
        nodes[child].start = parent.start
        for side in range(2):
            source = spare if side else rows
            for piece in range(1 - side, len(lefts)):
                start, end = piece_of(parent, piece, len(lefts))
                count = end - start - lefts[piece, child] if side else lefts[piece, child]
                for step in range(count):
                    rows[unsigned(filled + step)] = source[unsigned(start + step)]
                filled += count
            nodes[child + side].end = filled
        nodes[child + 1].start = nodes[child].end


@kernel
def sum_rows(nodes: Array, first: int, last: int, rows: Array, pairs: Array) -> None:
    """Sets G and H of the nodes first..last from their rows."""
    for index in range(first, last):
        node = nodes[index]
        sum_g = sum_h = 0.0
        for position in range(node.start, node.end):
            row = rows[unsigned(position)]
            sum_g += pairs[row, G]
            sum_h += pairs[row, H]
        node.sum_g, node.sum_h = sum_g, sum_h


@pasted
def plant(nodes: Array, kept: Array, rows: Array, pairs: Array) -> None:
    """Makes a root of the rows that `kept` marks."""
    count = 0
    for row in range(len(kept)):
        rows[unsigned(count)] = row
        count += kept[row]
    nodes[0] = BLANK[0]
    nodes[0].end = count
    sum_rows(nodes, any_int(0), any_int(1), rows, pairs)


@inlined
def is_final_leaf(nodes: Array, index: int) -> bool:
    is_reached = index == 0 or not nodes[nodes[index].parent].pruned
    return is_reached and (nodes[index].left < 0 or nodes[index].pruned)


@inlined
def add_value(value: float, mine: Array, margins: Array) -> bool:
    """Returns whether these rows' margins are still finite."""
    finite = True
    for position in range(len(mine)):
        margins[mine[position]] = margin = margins[mine[position]] + value
        finite &= abs(margin) < single(math.inf)
    return finite


@kernel
def add_leaves(nodes: Array, rows: Array, margins: Array) -> bool:
    finite = True
    for index in range(len(nodes)):
        if is_final_leaf(nodes, index):
            node = nodes[index]
            finite &= add_value(node.value, rows[node.start : node.end], margins)
    return finite
