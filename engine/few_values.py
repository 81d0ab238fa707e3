"""A short cut for the exact method on long tables, for features with only a few distinct values.

A histogram with one bin for each value holds the same sums as a scan of the sorted column, and it
needs no column to be kept sorted. The candidates, and so the trees, are the same.
"""

from typing import NamedTuple

import numpy as np

from boostscope.engine.columns import ROW, Columns
from boostscope.engine.compiling import Array, kernel, unsigned
from boostscope.engine.data import Data
from boostscope.engine.exact import NOTHING, ExactSearch, threshold_between
from boostscope.engine.gain import Rules
from boostscope.engine.hist import COLUMNS_AT_ONCE, build_histogram, sum_bins
from boostscope.engine.nodes import SUM, H
from boostscope.engine.params import Params
from boostscope.engine.sampling import Sample
from boostscope.engine.scan import Groups, offer
from boostscope.engine.threads import Part

MOST_VALUES = 255
FEWEST_ROWS = 4096


class Tally(NamedTuple):
    """The few-valued features, with their distinct values numbered."""

    features: Array
    values: Array  # Features × numbers. The last number stands for a missing value.
    by_row: Array  # Rows × features: the number of each row's value.
    ascends: Array


def is_few_valued(data: Data, columns: Columns) -> Array:
    marks: Array = (columns.distinct <= MOST_VALUES) & (data.row_count >= FEWEST_ROWS)
    return marks


@kernel
def _number_values(column: Array, X: Array, feature: int, values: Array, codes: Array) -> None:
    code = -1
    for entry in column:
        if entry > ROW:
            code += 1
            values[code] = X[entry & ROW, feature]
        codes[entry & ROW] = code


def _tally(data: Data, columns: Columns) -> Tally:
    features = np.flatnonzero(is_few_valued(data, columns))
    missing = int(columns.distinct[features].max())
    values = np.zeros((len(features), missing + 1), np.float32)
    by_feature = np.full((len(features), data.row_count), missing, np.uint8)
    for index, feature in enumerate(features.tolist()):
        _number_values(columns.of(feature), data.X, feature, values[index], by_feature[index])
    return Tally(features, values, by_feature.T.copy(), columns.ascends[features])


@kernel
def search_tally(
    nodes: Array,
    first: int,
    last: int,
    start: int,
    end: int,
    allowed: Array,
    rows: Array,
    tally: Tally,
    pairs: Array,
    histogram: Array,
    found: Array,
    sums: Array,
    rules: Rules,
) -> None:
    """Offers each node first..last the best splits of the tally's features start..end."""
    for index in range(first, last):
        node = nodes[index]
        for low in range(start, end, COLUMNS_AT_ONCE):
            high = min(low + COLUMNS_AT_ONCE, end)
            build_histogram(histogram, low, high, rows[node.start : node.end], tally.by_row, pairs)
            for place in range(low, high):
                cells, feature = histogram[place], tally.features[place]
                if not allowed[0, feature]:
                    continue
                # Only values that occur in this node count. Those are the ones with some h.
                count = 0
                for code in range(len(cells) - 1):
                    cells[unsigned(count)] = cells[code]
                    found[unsigned(count)] = tally.values[place, code]
                    count += cells[code].h > 0
                cells[count] = cells[-1]
                _, has_missing, missing_g, missing_h, _ = sum_bins(cells, count, sums)
                groups = Groups(count, has_missing, missing_g, missing_h, tally.ascends[place])
                offer(nodes, index, feature, sums, groups, rules)
                if node.feature == feature:
                    lower = found[node.boundary - 1] if node.boundary > 0 else NOTHING
                    upper = found[node.boundary] if node.boundary < count else NOTHING
                    node.threshold = threshold_between(lower, upper, node.missing_left)


class FewValuesSearch(ExactSearch):
    def __init__(self, data: Data, params: Params, capacity: int) -> None:
        super().__init__(data, params, capacity)
        self.is_tallied = is_few_valued(data, self.columns)
        self.tally = data.prepared("tally", lambda: _tally(data, self.columns))
        self.histogram = np.empty(self.tally.values.shape, SUM)
        self.found = np.empty((self.threads, MOST_VALUES), np.float32)

    def sorted_features(self, pairs: Array, sample: Sample) -> Array:
        # A row without h would leave no trace in a histogram, yet its value is a candidate.
        self.tallies = pairs[:, H].min() > 0
        features = sample.tree_features
        return features[~self.is_tallied[features]] if self.tallies else features

    def search(
        self, nodes: Array, first: int, last: int, rows: Array, allowed: Array, part: Part
    ) -> None:
        super().search(nodes, first, last, rows, allowed, part)
        if self.tallies:
            search_tally(
                nodes, first, last, *part.of(len(self.histogram)), allowed, rows, self.tally,
                self.pairs, self.histogram, self.found[part.number], self.sums[part.number],
                self.rules,
            )  # fmt: skip
