"""Lets features with only a few bins share one column of the binned table.

The column numbers the combinations of their bins that occur. Three features of five bins have at
most 125, and the twenty yes-or-no features made from one column of categories have twenty. A row
then costs one addition for them all, and each feature's histogram is a sum over the combinations.
"""

from itertools import pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from boostscope.engine.compiling import Array, inlined, kernel, unsigned
from boostscope.engine.machine import add_pairs, no_pair, pair_at, put_pair

MOST_COMBINATIONS = 256
MOST_AT_ONCE = 8  # Yes-or-no features whose bins fit in a byte.
# Unbundling takes features × combinations additions in every node, which a long table repays.
ROWS_PER_ADDITION = 100


class Bundles(NamedTuple):
    starts: Array  # Column c holds the features starts[c]..starts[c + 1].
    combinations: Array  # By column.
    order: Array  # By feature: its column's combinations, by rising bin of that feature.
    bins: Array  # By feature: those bins.


def no_bundles(sizes: Array) -> Bundles:
    return Bundles(np.arange(len(sizes) + 1), sizes, *np.empty((2, 0, 0), np.uint8))


@kernel
def _spell(by_feature: Array, sizes: Array, word: Array) -> None:
    """Writes several features' bins as the digits of one number."""
    for feature in range(len(sizes)):
        digits, base = by_feature[feature], sizes[feature] if feature else 0
        for row in range(len(word)):
            word[row] = word[row] * base + digits[row]


@kernel
def _combine(column: Array, bins: Array, numbers: Array, found: Array, combined: Array) -> int:
    """Numbers the pairs of combination and bin that occur, and lists them in `found`.

    Returns how many there are, or 0 if `found` is too short.
    """
    count = 0
    for row in range(len(column)):
        if numbers[column[row], bins[row]] < 0:
            if count == len(found):
                return 0
            numbers[column[row], bins[row]] = count
            found[unsigned(count), 0], found[unsigned(count), 1] = column[row], bins[row]
            count += 1
        combined[row] = numbers[column[row], bins[row]]
    return count


def bundle(by_feature: Array, sizes: Array) -> tuple[Bundles, list[Array]]:
    """Neighbouring features share a column while their combinations fit. Also gives the columns."""
    additions = by_feature.shape[1] // ROWS_PER_ADDITION
    starts, combinations, columns = [0], [int(sizes[0])], [by_feature[0]]
    bins = np.tile(np.arange(MOST_COMBINATIONS, dtype=np.uint8), (len(sizes), 1))
    word, feature, step = np.empty(by_feature.shape[1], np.uint8), 1, MOST_AT_ONCE
    while feature < len(sizes):
        # If several features fit at once, they would have fitted one by one.
        end = min(feature + step, len(sizes))
        joining = sizes[feature:end].tolist()
        most, count = min(MOST_COMBINATIONS, additions // (end - starts[-1])), 0
        if max(*joining, combinations[-1]) <= most and prod(joining) <= MOST_COMBINATIONS:
            _spell(by_feature[feature:end], sizes[feature:end], word)
            numbers = np.full((combinations[-1], prod(joining)), -1, np.int16)
            found, combined = np.empty((most, 2), np.uint8), np.empty_like(columns[-1])
            count = _combine(columns[-1], word, numbers, found, combined)
        if count:
            earlier, (before, own) = bins[starts[-1] : feature], found[:count].T
            earlier[:, :count] = earlier[:, before]
            bins[feature:end, :count] = np.unravel_index(own, joining)
            combinations[-1], columns[-1], feature = count, combined, end
        elif len(joining) > 1:
            step = len(joining) // 2
        else:
            starts.append(feature)
            combinations.append(joining[0])
            columns.append(by_feature[feature])
            feature, step = end, MOST_AT_ONCE
    starts.append(len(sizes))
    order = np.empty_like(bins)
    for (first, last), count in zip(pairwise(starts), combinations, strict=True):
        if last - first > 1:
            order[first:last, :count] = bins[first:last, :count].argsort(kind="stable")
            bins[first:last, :count].sort(kind="stable")
    return Bundles(np.array(starts), np.array(combinations), order, bins), columns


@inlined
def unbundle(cells: Array, bundles: Bundles, column: int, feature: int, own: Array) -> None:
    """Sums a shared column's histogram into `own`, the histogram of one of its features."""
    for cell in range(len(own)):
        put_pair(own, cell, no_pair())
    order, bins = bundles.order[feature], bundles.bins[feature]
    total, previous = no_pair(), bins[0]
    for place in range(bundles.combinations[column]):
        cell = pair_at(cells, order[place])
        total = add_pairs(total, cell) if bins[place] == previous else cell
        previous = bins[place]
        put_pair(own, previous, total)
