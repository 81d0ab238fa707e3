"""A quicker way down the trees, for many rows and many trees. It reaches the same leaves.

A batch of rows is turned on its side, and each value becomes a *key*: an integer that sorts as the
value does. A missing value gets the lowest key for the splits that send it left, and the highest
for the others. The routing rule is then a single comparison.

Near the root it pays to *sweep*: to put each split to the whole batch, many rows to an instruction,
and let only the rows that are at that split act on the answer. From there on, each row walks.
"""

from typing import NamedTuple

import numpy as np

from boostscope.engine.compiling import Array, inlined, kernel, single, unsigned
from boostscope.engine.scan import in_order

BATCH = 128
SWEPT_LEVELS = 4
LOWEST, HIGHEST = 0, 2**32 - 1


class KeyedSteps(NamedTuple):
    """A forest's steps, reading keys in place of values."""

    columns: Array  # What each column of keys holds: 2 × feature + missing_left.
    offset: Array  # By step: where its column begins among the keys.
    threshold: Array  # By step, as a key.
    right: Array  # By step.
    swept: Array  # The splits to sweep, parents first.
    swept_starts: Array  # By tree: where its part of `swept` begins.


@kernel
def fill_keys(values: Array, missing: int, keys: Array) -> None:
    for index in range(len(values)):
        value = values[index] + single(0)  # Turns −0 into 0.
        keys[index] = in_order(value) + 2**31 if value == value else missing


def keyed(steps: Array, depths: Array, roots: Array) -> KeyedSteps:
    """`depths` is by step."""
    is_split = steps["right"] != np.arange(len(steps))
    columns, column = np.unique(2 * steps["feature"] + steps["missing_left"], return_inverse=True)
    threshold = np.empty(len(steps), np.uint32)
    fill_keys(steps["threshold"], LOWEST + 1, threshold)
    threshold[~is_split] = LOWEST
    swept = np.flatnonzero(is_split & (depths < SWEPT_LEVELS))
    offset, right = (BATCH * column).astype(np.uint32), steps["right"].copy()
    return KeyedSteps(columns, offset, threshold, right, swept, np.searchsorted(swept, roots))


@inlined
def is_finite(batch: Array) -> bool:
    """Checked here, a table is fetched from memory only once. NaN is missing, not infinite."""
    infinite = False
    for row in range(len(batch)):
        for feature in range(batch.shape[1]):
            infinite |= abs(batch[row, feature]) == single(np.inf)
    return not infinite


@inlined
def _sweep(steps: KeyedSteps, split: int, keys: Array, at: Array) -> None:
    column, threshold = keys[steps.offset[split] :], steps.threshold[split]
    here, right = np.uint32(split), steps.right[split]
    for row in range(BATCH):
        child, now = np.uint32(right - (column[row] < threshold)), at[row]
        at[row] = max(now, child if now == here else np.uint32(0))  # Written with no branch.


@inlined
def _walk(steps: KeyedSteps, keys: Array, at: Array) -> None:
    for row in range(BATCH):
        step = at[row]
        key = keys[unsigned(steps.offset[step] + row)]
        at[row] = steps.right[step] - (key < steps.threshold[step])


@kernel
def sweep_trees(
    steps: KeyedSteps,
    first_tree: int,
    values: Array,
    roots: Array,
    depths: Array,
    classes: Array,
    weights: Array,
    X: Array,
    start: int,
    end: int,
    at: Array,
    side: Array,
    keys: Array,
    margins: Array,
) -> bool:
    """Adds the leaves of the rows start..end to their margins. Returns whether X is finite."""
    finite = True
    for first in range(start, end, BATCH):
        batch = X[first : min(first + BATCH, end)]
        finite &= is_finite(batch)
        for place, column in enumerate(steps.columns):
            for row in range(len(batch)):
                side[row] = batch[row, unsigned(column // 2)]
            fill_keys(side, LOWEST if column % 2 else HIGHEST, keys[place * BATCH :])
        for index in range(len(weights)):
            tree, weight = first_tree + index, weights[index]
            if weight == 0:
                continue
            root, target = roots[tree], margins[classes[index], first:]
            for row in range(BATCH):
                at[row] = root
            for place in range(steps.swept_starts[tree], steps.swept_starts[tree + 1]):
                _sweep(steps, steps.swept[place], keys, at)
            for _ in range(SWEPT_LEVELS, depths[tree]):
                _walk(steps, keys, at)
            for row in range(len(batch)):
                target[row] += weight * values[at[row]]
    return finite
