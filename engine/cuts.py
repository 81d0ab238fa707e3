"""Where bins begin: at quantiles of a feature's values.

A feature's *cuts* are the upper ends of its bins. A value equal to a cut belongs to the bin above,
and the last cut lies beyond the largest value.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array, inlined, kernel, single, unsigned
from boostscope.engine.threads import share, thread_count
from boostscope.problem import Problem

FIRST_LOOK = 100  # This many rows show whether any feature may be a yes or no.


@inlined
def cut_beyond(largest: float) -> float:
    return largest + (abs(largest) + single(1e-5))


@inlined
def choose_bins(ranks: Array, count: int, total: float, max_bin: int, chosen: Array) -> int:
    """Picks, among `count` rising values, the one that begins each bin. Returns how many bins.

    `ranks[i]` is the weight up to and including value i. Bin k begins at the first value whose rank
    exceeds k/max_bin of the total, or at the next value that is still free.
    """
    if count <= max_bin:
        for index in range(count):
            chosen[index] = index
        return count
    chosen[0] = index = 0
    for bin_index in range(1, max_bin):
        goal = bin_index * total / max_bin
        while index < count - 1 and ranks[index] <= goal:
            index += 1
        chosen[bin_index] = max(index, chosen[bin_index - 1] + 1)
        if chosen[bin_index] == count:
            return bin_index
    return max_bin


@kernel
def cut_ranked(values: Array, ranks: Array, chosen: Array, cuts: Array) -> int:
    """Fills `cuts`, as many as it holds at most, from distinct rising values. Counts them."""
    if len(values) == 0:
        cuts[0] = cut_beyond(single(0))
        return 1
    bins = choose_bins(ranks, len(values), ranks[len(values) - 1], len(cuts), chosen)
    for index in range(1, bins):
        cuts[index - 1] = values[chosen[index]]
    cuts[bins - 1] = cut_beyond(values[-1])
    return bins


@kernel
def _copy_present(X: Array, feature: int, values: Array) -> int:
    count = 0
    for row in range(len(X)):
        values[unsigned(count)] = value = X[row, feature]
        count += value == value
    return count


@kernel
def _rank_sorted(values: Array, weights: Array, ranks: Array) -> int:
    """Moves the distinct values to the front and counts them. No weights stands for equal ones."""
    last, total = 0, 0.0
    previous = values[0] if len(values) else single(0)
    for position in range(len(values)):
        value = values[position]
        last += value != previous
        total += weights[position] if len(weights) else 1.0
        values[unsigned(last)], ranks[unsigned(last)] = value, total
        previous = value
    return last + 1


@kernel
def _note_values(X: Array, seen: Array) -> None:
    """Sets bit 1 of a feature's entry if it has a 0, bit 2 for a 1, and bit 4 for other values."""
    for row in range(len(X)):
        for feature in range(X.shape[1]):
            value = X[row, feature]
            seen[feature] |= 1 if value == 0 else 2 if value == 1 else 4 * (value == value)


def is_yes_or_no(X: Array) -> Array:
    """Marks the features that have just the values 0 and 1, as those made from categories do."""
    seen = np.zeros(X.shape[1], np.uint32)
    _note_values(X[:FIRST_LOOK], seen)
    if (seen < 4).any():
        _note_values(X[FIRST_LOOK:], seen)
    return np.asarray(seen == 3)


def quantile_cuts(X: Array, weights: Array | None, max_bin: int, nthread: int) -> list[Array]:
    """The cuts of `hist` for every feature. Rows of weight zero have no say."""
    needs_no_sort = is_yes_or_no(X) & (weights is None or weights.all())

    def job(first: int, last: int) -> list[Array]:
        buffer, ranks = np.empty(len(X), np.float32), np.empty(len(X))
        chosen, cuts = np.empty(max_bin, np.int64), np.empty(max_bin, np.float32)
        found = []
        for feature in range(first, last):
            if needs_no_sort[feature]:
                values, heft = np.arange(2, dtype=np.float32), buffer[:0]
            elif weights is None:
                values, heft = buffer[: _copy_present(X, feature, buffer)], buffer[:0]
                values.sort()
            else:
                counted = ~np.isnan(X[:, feature]) & (weights > 0)
                values = X[counted, feature]
                order = np.argsort(values)
                values, heft = values[order], weights[counted][order]
            distinct = values[: _rank_sorted(values, heft, ranks)]
            found.append(cuts[: cut_ranked(distinct, ranks, chosen, cuts)].copy())
        return found

    parts = share(job, X.shape[1], thread_count(nthread, 4 * X.size))
    return [cuts for part in parts for cuts in part]


def checked_cuts(cuts: Sequence[ArrayLike], feature_count: int) -> list[Array]:
    arrays = [np.asarray(feature_cuts, np.float32).ravel() for feature_cuts in cuts]
    rise = all(0 < len(a) < 2**16 and (a[1:] > a[:-1]).all() for a in arrays)
    if len(arrays) != feature_count or not rise:
        raise Problem("engine.bad_cuts")
    return arrays
