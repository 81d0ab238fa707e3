"""The loops of ranking: within a query, each pair of unequal rows pushes them apart."""

import math
from typing import NamedTuple

import numpy as np

from boostscope.engine.compiling import Array, kernel, single, unsigned
from boostscope.engine.nodes import G, H
from boostscope.engine.objectives.base import LEAST_H
from boostscope.engine.objectives.logistic import sigmoid

# What `push_query` notes about a pair: better, worse, swap, delta, s, push and curvature.
LOG_COLUMNS = 7


class Pairing(NamedTuple):
    top: int  # Each of this many top rows is paired with every row below it.
    by_ndcg: bool
    divides_by_gap: bool
    normalises: bool


class Room(NamedTuple):
    """Working space for the rows that one row is paired with."""

    partners: Array  # Their ranks.
    signs: Array
    gaps: Array
    chances: Array  # s.


def room_for(rows: int) -> Room:
    return Room(np.empty(rows, np.uint32), *np.empty((3, rows), np.float32))


@kernel
def push_query(
    order: Array,
    y: Array,
    margins: Array,
    discounts: Array,
    ideal: float,
    pairing: Pairing,
    room: Room,
    pairs: Array,
    log: Array,
) -> tuple[int, float]:
    """Adds up one query's pushes, noting them in `log` if it has room. Returns count and factor."""
    count, total = 0, 0.0
    partners, signs, gaps, chances = room
    divides = pairing.divides_by_gap and margins[order[0]] != margins[order[-1]]
    for upper in range(min(pairing.top, len(order))):
        row = unsigned(order[upper])
        label, margin, g, h = y[row], margins[row], pairs[row, G], pairs[row, H]
        # Whether two labels differ is a coin toss. Listing the partners first spares that branch.
        found = 0
        for lower in range(upper + 1, len(order)):
            partners[unsigned(found)] = lower
            found += y[unsigned(order[unsigned(lower)])] != label
        for place in range(found):
            other = unsigned(order[partners[place]])
            # 1 if the upper row is the better one, and otherwise −1.
            signs[place] = math.copysign(single(1), label - y[other])
            gaps[place] = signs[place] * (margin - margins[other])
            chances[place] = sigmoid(gaps[place])
        for place in range(found):
            lower, sign, gap, s = partners[place], signs[place], gaps[place], chances[place]
            other, swap = unsigned(order[lower]), 1.0
            if pairing.by_ndcg:
                relevance = abs((1 << int(label)) - (1 << int(y[other])))
                swap = relevance * (discounts[upper] - discounts[lower]) / ideal
            delta = swap / (abs(gap) + 0.01) if divides else swap
            push = single((s - 1.0) * delta)
            curvature = single(2.0 * delta * max(s * (1.0 - s), LEAST_H))
            g, h = g + sign * push, h + curvature
            pairs[other, G] -= sign * push
            pairs[other, H] += curvature
            total -= 2.0 * push
            if count < len(log):
                log[count, 0], log[count, 1] = (row, other) if sign > 0 else (other, row)
                log[count, 2], log[count, 3], log[count, 4] = swap, delta, s
                log[count, 5], log[count, 6] = push, curvature
            count += 1
        pairs[row, G], pairs[row, H] = g, h
    return count, math.log2(1 + total) / total if pairing.normalises and total > 0 else 1.0


@kernel
def push_queries(
    order: Array,
    starts: Array,
    y: Array,
    weights: Array,
    evener: float,
    margins: Array,
    discounts: Array,
    ideals: Array,
    pairing: Pairing,
    room: Room,
    pairs: Array,
    log: Array,
) -> None:
    """Adds to `pairs`, for one query for each of the `ideals`."""
    for query, ideal in enumerate(ideals):
        rows = order[starts[query] : starts[query + 1]]
        factor = push_query(rows, y, margins, discounts, ideal, pairing, room, pairs, log)[1]
        for row in rows:
            pairs[row, G] = pairs[row, G] * single(factor) * weights[row] * single(evener)
            pairs[row, H] = pairs[row, H] * single(factor) * weights[row] * single(evener)
