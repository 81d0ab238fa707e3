"""Proposes cuts for `approx`: quantiles weighted by h, so they crowd where the model is unsure."""

from typing import NamedTuple

import numpy as np

from boostscope.engine.columns import ROW, row_ahead
from boostscope.engine.compiling import Array, inlined, kernel, single, unsigned
from boostscope.engine.cuts import choose_bins, cut_beyond
from boostscope.engine.machine import prefetch
from boostscope.engine.nodes import H


class Sketch(NamedTuple):
    """Working space for one column at a time."""

    below: Array  # By distinct value: the weight of all smaller values.
    positions: Array  # By distinct value: its first entry in the column.
    kept: Array  # The distinct values that the summary keeps.
    ranks: Array  # By kept value: the rank from which the next one is nearer.
    starts: Array  # The result: bin b is column[starts[b]:starts[b + 1]].
    keeps_all: bool  # If h is constant, the library takes plain quantiles with no summary.


def empty_sketch(rows: int, max_bin: int, keeps_all: bool = False) -> Sketch:
    size = max_bin + 1
    by_value = np.empty(rows + 1), np.empty(rows + 1, np.uint32)
    kept, starts = np.empty((2, size), np.int64)
    return Sketch(*by_value, kept, np.empty(size), starts, keeps_all)


def sketch_weights(pairs: Array, sample_weights: Array | None, sampled: Array | None) -> Array:
    """h × sample weight, as in the library, although h holds the sample weight already."""
    weights: Array = pairs[:, H].copy()
    for factor in (sampled, sample_weights):
        if factor is not None:
            with np.errstate(over="ignore"):  # The library's product overflows too.
                weights *= factor
    return weights


@inlined
def _weigh_values(column: Array, weights: Array, sketch: Sketch) -> int:
    distinct, total = 0, 0.0
    for position in range(len(column)):
        prefetch(weights, row_ahead(column, position))
        entry = column[position]
        sketch.below[unsigned(distinct)], sketch.positions[unsigned(distinct)] = total, position
        distinct += entry >> 31
        total += weights[entry & ROW]
    sketch.below[distinct] = total
    return distinct


@inlined
def _summarise(distinct: int, max_bin: int, sketch: Sketch) -> int:
    """Keeps the first value, the last, and each that completes another 1/max_bin of the weight."""
    below, kept = sketch.below, sketch.kept
    count, goal = 0, 0.0
    for value in range(distinct - 1):
        if below[value + 1] >= goal:
            kept[count] = value
            count += 1
            if count == max_bin:
                break
            if distinct > max_bin:
                goal = single(count * below[distinct] / max_bin)
    kept[count] = distinct - 1
    # What lies between two kept values is forgotten, so a rank there goes to the nearer of them.
    for index in range(count):
        this, following = kept[index], kept[index + 1]
        after = single(below[this]) + single(below[this + 1] - below[this])
        before = single(below[following + 1]) - single(below[following + 1] - below[following])
        sketch.ranks[index] = (after + before) / 2
    return count + 1


@kernel
def propose(
    column: Array, weights: Array, X: Array, feature: int, sketch: Sketch, cuts: Array
) -> int:
    """Fills `cuts`, as many as it holds at most, and `sketch.starts`. Returns how many bins."""
    starts, max_bin = sketch.starts, len(cuts)
    if len(column) == 0:
        starts[0] = starts[1] = 0
        cuts[0] = cut_beyond(single(0))
        return 1
    distinct = _weigh_values(column, weights, sketch)
    ranks, count = sketch.below[1:], distinct
    if not sketch.keeps_all:
        ranks, count = sketch.ranks, _summarise(distinct, max_bin, sketch)
    total = np.float64(single(sketch.below[distinct]))
    bins = choose_bins(ranks, count, total, max_bin, starts)
    for index in range(1, bins):
        value = starts[index] if sketch.keeps_all else sketch.kept[starts[index]]
        starts[index] = sketch.positions[value]
        cuts[index - 1] = X[column[starts[index]] & ROW, feature]
    starts[bins] = len(column)
    cuts[bins - 1] = cut_beyond(X[column[-1] & ROW, feature])
    return bins
