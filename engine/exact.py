"""The exact greedy method: every gap between two neighbouring values is a candidate."""

import math

import numpy as np

from boostscope.engine.columns import (
    CACHED_ROWS,
    END,
    ROW,
    START,
    divide_column,
    divide_columns,
    row_ahead,
    sorted_columns,
)
from boostscope.engine.compiling import Array, inlined, kernel, pasted, single
from boostscope.engine.data import Data
from boostscope.engine.gain import Rules, is_too_light
from boostscope.engine.machine import add_pairs, no_pair, pair_at, prefetch, put_pair
from boostscope.engine.params import Params
from boostscope.engine.routing import route_by_value, sum_rows
from boostscope.engine.sampling import Sample
from boostscope.engine.scan import Groups, empty_sums, offer
from boostscope.engine.search import Search
from boostscope.engine.threads import Part

NOTHING = single(math.nan)


@kernel
def sum_column(column: Array, pairs: Array, sums: Array) -> int:
    """Running sums of g and h at each change of value. Returns the number of distinct values."""
    distinct, total = 0, no_pair()
    for position in range(len(column)):
        if len(pairs) > CACHED_ROWS:
            prefetch(pairs, 2 * row_ahead(column, position))
        entry = column[position]
        put_pair(sums, distinct, total)  # A repeated value writes here again: no branch is needed.
        distinct += entry >> 31
        total = add_pairs(total, pair_at(pairs, entry & ROW))
    put_pair(sums, distinct, total)
    return distinct


@inlined
def threshold_between(lower: float, upper: float, missing_left: bool) -> float:
    """Halfway between two neighbouring values. NaN stands for the void beyond the last of them."""
    threshold = (lower + upper) * single(0.5)
    if lower != lower:
        threshold = upper - (abs(upper) + single(1e-6))
    elif upper != upper:
        threshold = lower + (abs(lower) + single(1e-6))
    elif threshold == (lower if missing_left else upper):
        # Adjacent float32 values have nothing between them: the library takes the one met first.
        threshold = upper if missing_left else lower
    return threshold


@inlined
def threshold_at(column: Array, position: int, X: Array, feature: int, missing_left: bool) -> float:
    """The threshold that sends the column's first `position` entries left."""
    lower = X[column[position - 1] & ROW, feature] if position > 0 else NOTHING
    upper = X[column[position] & ROW, feature] if position < len(column) else NOTHING
    return threshold_between(lower, upper, missing_left)


@inlined
def start_of_value(column: Array, number: int) -> int:
    """Where a column's distinct value of this number begins, or else its end."""
    for position in range(len(column)):
        number -= column[position] >> 31
        if number < 0:
            return position
    return len(column)


@kernel
def list_thresholds(column: Array, X: Array, feature: int, thresholds: Array) -> None:
    """Fills `thresholds[missing_left, boundary]` for a column that is not empty."""
    boundary = 0
    for position in range(len(column) + 1):
        if position == len(column) or column[position] > ROW:
            for side in range(2):
                thresholds[side, boundary] = threshold_at(column, position, X, feature, side == 1)
            boundary += 1


@pasted
def search_columns(
    nodes: Array,
    first: int,
    last: int,
    features: Array,
    allowed: Array,
    entries: Array,
    spans: Array,
    ascends: Array,
    X: Array,
    pairs: Array,
    sums: Array,
    rules: Rules,
) -> None:
    """Finds the best split of each node first..last among these features."""
    for index in range(first, last):
        node = nodes[index]
        if is_too_light(node.sum_h, rules):
            continue
        for feature in features:
            if not allowed[0, feature]:
                continue
            column = entries[spans[index, feature, START] : spans[index, feature, END]]
            distinct = sum_column(column, pairs, sums)
            # The missing rows are never visited: they are whatever the present ones leave over.
            has_missing = len(column) < node.end - node.start
            missing_g = node.sum_g - sums[distinct].g if has_missing else 0.0
            missing_h = node.sum_h - sums[distinct].h if has_missing else 0.0
            groups = Groups(distinct, has_missing, missing_g, missing_h, ascends[feature])
            offer(nodes, index, feature, sums, groups, rules)
        if node.gain > -math.inf:
            feature = node.feature
            column = entries[spans[index, feature, START] : spans[index, feature, END]]
            position = start_of_value(column, node.boundary)
            node.threshold = threshold_at(column, position, X, feature, node.missing_left)


class ExactSearch(Search):
    """Keeps a working copy of the sorted columns, in which each node owns one stretch of each."""

    def __init__(self, data: Data, params: Params, capacity: int) -> None:
        super().__init__(data, params, capacity)
        self.columns = sorted_columns(data, params.nthread)
        self.working = np.empty_like(self.columns.entries)
        self.spans = np.empty((capacity, data.feature_count, 2), np.int64)
        self.went_left = np.empty(data.row_count, np.bool_)
        self.spare = [np.empty(data.row_count, np.uint32) for _ in range(self.threads)]
        self.sums = [empty_sums(data.row_count) for _ in range(self.threads)]

    def sorted_features(self, pairs: Array, sample: Sample) -> Array:
        """The features whose columns this tree needs."""
        return sample.tree_features

    def start(self, pairs: Array, sample: Sample) -> None:
        self.pairs, self.features = pairs, self.sorted_features(pairs, sample)
        self.entries = self.columns.entries
        self.spans[0] = self.columns.spans
        if sample.rows is not None:
            for feature in self.features:
                start, end = self.spans[0, feature]
                source, target = self.entries[start:end], self.working[start:end]
                kept = divide_column(source, target, sample.rows, self.spare[0])
                self.spans[0, feature, END] = start + kept
            self.entries = self.working

    def features_of(self, part: Part) -> Array:
        """Dealt like cards, because neighbouring features tend to be equally full."""
        return self.features if part.parts == 1 else self.features[part.number :: part.parts].copy()

    def find_splits(self, nodes: Array, first: int, last: int, rows: Array, allowed: Array) -> None:
        # Columns are divided only now, because the deepest nodes are never searched.
        source = self.entries
        if first > 0:
            self.entries = self.working

        def job(own: Array, part: Part) -> None:
            if first > 0:
                divide_columns(
                    own, first, last, self.features_of(part),
                    source, self.working, self.spans, self.went_left, self.spare[part.number],
                )  # fmt: skip
            self.search(own, first, last, rows, allowed, part)

        self.share_features(job, nodes, first, last)

    def search(
        self, nodes: Array, first: int, last: int, rows: Array, allowed: Array, part: Part
    ) -> None:
        search_columns(
            nodes, first, last, self.features_of(part), allowed, self.entries, self.spans,
            self.columns.ascends, self.data.X, self.pairs, self.sums[part.number], self.rules,
        )  # fmt: skip

    def divide(self, nodes: Array, first: int, last: int, rows: Array) -> None:
        self.share_rows(route_by_value, nodes, first, last, rows, self.data.X, self.went_left)
        sum_rows(nodes, first, last, rows, self.pairs)
