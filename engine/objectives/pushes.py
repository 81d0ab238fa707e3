"""The loops of ranking: within a query, each pair of unequal rows pushes them apart.

A query's pairs are listed first, then measured, then added up. Apart, the loops are long and have
no branches, so that the processor takes many pairs side by side.
"""

import math
from typing import NamedTuple

import numpy as np

from boostscope.engine.compiling import Array, kernel, pasted, single, unsigned
from boostscope.engine.nodes import G, H
from boostscope.engine.objectives.base import LEAST_H
from boostscope.engine.objectives.logistic import chance_at, odds_against

PAIRS_AT_ONCE = 512


class Pairing(NamedTuple):
    top: int  # Each of this many top rows is paired with every row below it.
    by_ndcg: bool
    divides_by_gap: bool
    normalises: bool


class Ranked(NamedTuple):
    """A query's rows, by rank."""

    worths: Array  # 2 to the power of the label.
    labels: Array
    margins: Array
    g: Array
    h: Array


class Listed(NamedTuple):
    """Some of a query's pairs. `QueryPairs` explains the names."""

    uppers: Array  # The ranks of the two rows.
    lowers: Array
    signs: Array  # 1 if the upper row is the better one, and otherwise −1.
    gaps: Array
    s: Array
    push: Array
    curvature: Array
    swap: Array
    delta: Array


def room_for(rows: int, pairs: int = PAIRS_AT_ONCE) -> tuple[Ranked, Listed]:
    """Working space for a query of this many rows, whose pairs are taken this many at a time."""
    size = pairs + rows
    ranked = Ranked(np.empty(rows), *np.empty((4, rows), np.float32))
    return ranked, Listed(
        *np.empty((2, size), np.uint32), *np.empty((5, size), np.float32), *np.empty((2, size))
    )


@pasted
def measure_pairs(
    count: int,
    ranked: Ranked,
    discounts: Array,
    ideal: float,
    by_ndcg: bool,
    divides: bool,
    it: Listed,
) -> None:
    for pair in range(count):
        upper, lower = it.uppers[pair], it.lowers[pair]
        relevance = ranked.worths[upper] - ranked.worths[lower]
        it.signs[pair] = sign = single(math.copysign(1.0, relevance))
        it.gaps[pair] = sign * (ranked.margins[upper] - ranked.margins[lower])
        it.swap[pair] = abs(relevance) * (discounts[upper] - discounts[lower])
    for pair in range(count):
        it.s[pair] = odds_against(it.gaps[pair])
    for pair in range(count):
        it.s[pair] = chance_at(it.s[pair])
    for pair in range(count):
        it.swap[pair] = swap = it.swap[pair] / ideal if by_ndcg else 1.0
        it.delta[pair] = swap / (abs(it.gaps[pair]) + 0.01) if divides else swap
    for pair in range(count):
        s, delta = it.s[pair], it.delta[pair]
        it.push[pair] = (s - 1.0) * delta
        it.curvature[pair] = 2.0 * delta * max(s * (1.0 - s), LEAST_H)


@pasted
def push_query(
    order: Array,
    y: Array,
    margins: Array,
    discounts: Array,
    ideal: float,
    pairing: Pairing,
    ranked: Ranked,
    listed: Listed,
) -> tuple[int, float]:
    """Adds up one query's pushes in `ranked`. Returns how many stay listed, and the factor."""
    labels, g, h, size = ranked.labels, ranked.g, ranked.h, len(order)
    for rank in range(size):
        row = unsigned(order[rank])
        labels[rank], ranked.margins[rank], ranked.worths[rank] = (
            y[row],
            margins[row],
            1 << int(y[row]),
        )
        g[rank] = h[rank] = 0
    divides = pairing.divides_by_gap and ranked.margins[0] != ranked.margins[size - 1]
    upper, top, count, total = 0, min(pairing.top, size), 0, 0.0
    while upper < top:
        count = 0
        while upper < top and count + size <= len(listed.uppers):
            label = labels[upper]
            for lower in range(upper + 1, size):
                listed.uppers[unsigned(count)], listed.lowers[unsigned(count)] = upper, lower
                count += labels[unsigned(lower)] != label
            upper += 1
        measure_pairs(count, ranked, discounts, ideal, pairing.by_ndcg, divides, listed)
        for pair in range(count):
            one, other = listed.uppers[pair], listed.lowers[pair]
            push, curvature = listed.push[pair], listed.curvature[pair]
            signed = listed.signs[pair] * push
            g[one] += signed
            h[one] += curvature
            g[other] -= signed
            h[other] += curvature
            total -= 2.0 * push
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
    ranked: Ranked,
    listed: Listed,
    pairs: Array,
) -> None:
    """Fills `pairs`, for one query for each of the `ideals`."""
    for query, ideal in enumerate(ideals):
        rows = order[starts[query] : starts[query + 1]]
        factor = single(push_query(rows, y, margins, discounts, ideal, pairing, ranked, listed)[1])
        for rank, row in enumerate(rows):
            pairs[row, G] = ranked.g[rank] * factor * weights[row] * single(evener)
            pairs[row, H] = ranked.h[rank] * factor * weights[row] * single(evener)
