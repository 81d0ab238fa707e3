"""Lets features with only a few bins share one column of the binned table.

Three features of five bins each have 125 combinations, which fit in one byte. A row then costs one
addition in place of three, and each feature's histogram is a sum over the combinations.
"""

from typing import NamedTuple

import numpy as np

from boostscope.engine.compiling import Array, inlined, kernel, unsigned
from boostscope.engine.machine import add_pairs, no_pair, pair_at, put_pair

# Summing the combinations costs the same in every node, so short tables get fewer of them.
ROWS_PER_COMBINATION = 500


class Bundles(NamedTuple):
    """A column's number is the sum of bin × stride over its features."""

    starts: Array  # Column c holds the features starts[c]..starts[c + 1].
    sizes: Array  # By feature: how many bin numbers it uses.
    strides: Array  # By feature.
    combinations: Array  # By column.


def bundle(sizes: Array, rows: int) -> Bundles:
    """Neighbouring features share a column for as long as their combinations fit."""
    most = min(256, rows // ROWS_PER_COMBINATION)
    starts: list[int] = []
    strides: list[int] = []
    combinations: list[int] = []
    for feature, size in enumerate(sizes.tolist()):
        if not starts or combinations[-1] * size > most:
            starts.append(feature)
            combinations.append(1)
        strides.append(combinations[-1])
        combinations[-1] *= size
    return Bundles(
        np.array([*starts, len(sizes)]), sizes, np.array(strides), np.array(combinations)
    )


@kernel
def pack_rows(by_feature: Array, bundles: Bundles, start: int, end: int, by_row: Array) -> None:
    """Fills the rows start..end of `by_row` from the features' bin numbers."""
    for first in range(start, end, 256):
        rows = range(first, min(first + 256, end))
        for column in range(by_row.shape[1]):
            eldest = bundles.starts[column]
            for row in rows:
                by_row[unsigned(row), column] = by_feature[eldest, unsigned(row)]
            for feature in range(eldest + 1, bundles.starts[column + 1]):
                stride = bundles.strides[feature]
                for row in rows:
                    by_row[unsigned(row), column] += stride * by_feature[feature, unsigned(row)]


@inlined
def unbundle(cells: Array, bundles: Bundles, column: int, feature: int, own: Array) -> None:
    """Sums a shared column's histogram into `own`, the histogram of one of its features."""
    stride, size = bundles.strides[feature], bundles.sizes[feature]
    for code in range(size):
        total = no_pair()
        for run in range(code * stride, bundles.combinations[column], size * stride):
            for cell in range(run, run + stride):
                total = add_pairs(total, pair_at(cells, cell))
        put_pair(own, code, total)
    put_pair(own, size, no_pair())  # If no value is missing, that cell lies beyond the size.
