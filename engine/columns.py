"""Sorts every feature once, and keeps each node's part of it sorted as the tree grows.

A *column* lists the rows in which a feature is present, by rising value. An entry is a row number
whose top bit says that the value differs from the entry before, so a scan never reads the values.
"""

from dataclasses import dataclass

import numpy as np

from boostscope.engine.compiling import Array, inlined, kernel, pasted, read_only, single, unsigned
from boostscope.engine.data import Data
from boostscope.engine.machine import prefetch
from boostscope.engine.scan import in_order
from boostscope.engine.threads import share, thread_count

NEW_VALUE = 1 << 31
ROW = NEW_VALUE - 1
START, END = 0, 1
ENTRIES_AHEAD = 96
CACHED_ROWS = 50_000  # Up to this many rows stay in the cache, and need not be asked for early.


@dataclass(frozen=True)
class Columns:
    entries: Array  # All the columns, end to end.
    spans: Array  # Features × 2: where each starts and ends.
    distinct: Array  # By feature: how many different values it has.
    ascends: Array  # By feature: see the function of that name.

    def of(self, feature: int) -> Array:
        return self.entries[self.spans[feature, START] : self.spans[feature, END]]


def sorted_columns(data: Data, nthread: int) -> Columns:
    return data.prepared("columns", lambda: _sort(data.X, nthread))


def sorted_column(X: Array, feature: int) -> Array:
    return _sort(read_only(X[:, [feature]]), nthread=1).entries


def ascends(column: Array, rows: int) -> bool:
    """The exact method scans a feature upwards only if it has gaps and is not constant."""
    return len(column) < rows and bool(column[1:].max(initial=0) > ROW)


def present_counts(X: Array) -> Array:
    counts = np.zeros(X.shape[1], np.int64)
    _count_present(X, counts)
    return counts


def _sort(X: Array, nthread: int) -> Columns:
    rows, features = X.shape
    counts = present_counts(X)
    ends = np.cumsum(counts)
    spans = np.column_stack([ends - counts, ends])
    entries, upwards = np.empty(ends[-1], np.uint32), np.empty(features, np.bool_)
    columns = Columns(entries, spans, np.empty_like(counts), upwards)

    def sort_features(first: int, last: int) -> None:
        keys = np.empty(rows, np.int64)
        for feature in range(first, last):
            column = columns.of(feature)
            _make_keys(X, feature, keys)
            keys[: len(column)].sort()
            columns.distinct[feature] = read_keys(keys, column)
            upwards[feature] = ascends(column, rows)

    share(sort_features, features, thread_count(nthread, 4 * X.size))
    return columns


@kernel
def _count_present(X: Array, counts: Array) -> None:
    for row in range(X.shape[0]):
        for feature in range(X.shape[1]):
            counts[feature] += X[row, feature] == X[row, feature]


@kernel
def _make_keys(X: Array, feature: int, keys: Array) -> None:
    """Packs value and row into one integer, because numpy sorts those fastest."""
    count = 0
    for row in range(len(X)):
        value = X[row, feature] + single(0)  # Turns −0 into 0.
        keys[unsigned(count)] = (in_order(value) << 32) | row
        count += value == value


@kernel
def read_keys(keys: Array, column: Array) -> int:
    distinct, previous = 0, 1 << 32
    for position in range(len(column)):
        value = keys[position] >> 32
        column[position] = (keys[position] & ROW) | (NEW_VALUE if value != previous else 0)
        distinct += value != previous
        previous = value
    return distinct


@inlined
def row_ahead(column: Array, position: int) -> int:
    """A column jumps about among the rows, so a scan asks early for the memory it will need."""
    return int(column[unsigned(min(position + ENTRIES_AHEAD, len(column) - 1))] & ROW)


@kernel
def divide_column(source: Array, target: Array, went_left: Array, spare: Array) -> int:
    """Writes the entries that went left, then the others, both still sorted. Counts the former.

    The target may be the source itself.
    """
    lefts = 0
    new_on_left = new_on_right = NEW_VALUE
    for position in range(len(source)):
        if len(went_left) > CACHED_ROWS:
            prefetch(went_left, row_ahead(source, position))
        entry = source[position]
        left = went_left[entry & ROW]
        # A change of value is news to both sides, until each has received its next row.
        target[unsigned(lefts)] = to_left = entry | new_on_left
        spare[unsigned(position - lefts)] = to_right = entry | new_on_right
        new_on_left = to_left & NEW_VALUE & (left - 1)
        new_on_right = to_right & NEW_VALUE & (0 - left)
        lefts += left
    rest = target[lefts:]
    for position in range(len(source) - lefts):
        rest[position] = spare[position]
    return lefts


@pasted
def divide_columns(
    nodes: Array,
    first: int,
    last: int,
    features: Array,
    source: Array,
    target: Array,
    spans: Array,
    went_left: Array,
    spare: Array,
) -> None:
    """Gives the new nodes first..last their parts of their parents' columns."""
    for child in range(first, last, 2):
        parent = nodes[child].parent
        for feature in features:
            start, end = spans[parent, feature, START], spans[parent, feature, END]
            middle = start + divide_column(source[start:end], target[start:end], went_left, spare)
            spans[child, feature, START], spans[child, feature, END] = start, middle
            spans[child + 1, feature, START], spans[child + 1, feature, END] = middle, end
