"""LambdaMART: within a query, each pair of unequal rows pushes the better up and the worse down."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array, kernel, single
from boostscope.engine.data import Data, first_row
from boostscope.engine.metrics import discounted_gains, ranked_rows
from boostscope.engine.nodes import G, H
from boostscope.engine.objectives.base import Objective, refuse_labels
from boostscope.engine.objectives.logistic import sigmoid
from boostscope.problem import Problem


class Pairing(NamedTuple):
    top: int  # Each of this many top rows is paired with every row below it.
    by_ndcg: bool
    divides_by_gap: bool
    normalises: bool


@dataclass(frozen=True)
class QueryPairs:
    """The pairs of one query, in the order that training meets them. Rows are rows of the table.

    A row's g is `factor` × `weight` × (its pushes as the better row − its pushes as the worse), and
    its h is `factor` × `weight` × its sum of `curvature`.
    """

    order: Array  # The query's rows by falling margin.
    better: Array
    worse: Array
    swap: Array  # What swapping the two would change: |ΔNDCG|, or 1 for rank:pairwise.
    delta: Array  # Δ: that, divided by |margin gap| + 0.01 under score normalisation.
    s: Array  # sigmoid(better row's margin − worse row's).
    push: Array  # (s − 1)Δ: added to the better row's g, and taken from the worse row's.
    curvature: Array  # 2Δs(1 − s): added to both rows' h.
    factor: float  # log₂(1 + L)/L, where L is twice the sum of the pushes' sizes.
    weight: float  # The query's weight over the mean of all queries' weights.


@kernel
def _push_query(
    order: Array,
    y: Array,
    margins: Array,
    discounts: Array,
    ideal: float,
    pairing: Pairing,
    pairs: Array,
    log: Array,
) -> tuple[int, float]:
    """Adds up one query's pushes, noting them in `log` if it has room. Returns count and factor."""
    count, total = 0, 0.0
    divides = pairing.divides_by_gap and margins[order[0]] != margins[order[-1]]
    for upper in range(min(pairing.top, len(order))):
        for lower in range(upper + 1, len(order)):
            better, worse = order[upper], order[lower]
            if y[better] == y[worse]:
                continue
            if y[better] < y[worse]:
                better, worse = worse, better
            swap = 1.0
            if pairing.by_ndcg:
                relevance = (1 << int(y[better])) - (1 << int(y[worse]))
                swap = relevance * (discounts[upper] - discounts[lower]) / ideal
            gap = margins[better] - margins[worse]
            delta = swap / (abs(gap) + 0.01) if divides else swap
            s = sigmoid(gap)
            push = single((s - 1.0) * delta)
            curvature = single(2.0 * delta * max(s * (1.0 - s), 1e-16))
            pairs[better, G] += push
            pairs[worse, G] -= push
            pairs[better, H] += curvature
            pairs[worse, H] += curvature
            total -= 2.0 * push
            if count < len(log):
                log[count, 0], log[count, 1], log[count, 2] = better, worse, swap
                log[count, 3], log[count, 4] = delta, s
                log[count, 5], log[count, 6] = push, curvature
            count += 1
    return count, math.log2(1 + total) / total if pairing.normalises and total > 0 else 1.0


@kernel
def _fill(
    order: Array,
    starts: Array,
    y: Array,
    weights: Array,
    evener: float,
    margins: Array,
    discounts: Array,
    ideals: Array,
    pairing: Pairing,
    pairs: Array,
    log: Array,
) -> None:
    for query in range(len(ideals)):
        rows = order[starts[query] : starts[query + 1]]
        factor = _push_query(rows, y, margins, discounts, ideals[query], pairing, pairs, log)[1]
        for row in rows:
            pairs[row, G] = pairs[row, G] * single(factor) * weights[row] * single(evener)
            pairs[row, H] = pairs[row, H] * single(factor) * weights[row] * single(evener)


def _evener(data: Data) -> float:
    """A weight belongs to a whole query. This scales the queries' weights to average 1."""
    if data.weights is None:
        return 1.0
    return float(1 / data.weights[data.query_starts[:-1]].mean(dtype=np.float64))


class Ranking(Objective):
    metrics = ("ndcg",)
    has_loss = False
    by_ndcg: ClassVar[bool]

    def loss(self, y: ArrayLike, margin: ArrayLike) -> Array:
        raise Problem("engine.no_loss", objective=self.name)

    def fill(self, data: Data, weights: Array, margins: Array, pairs: Array) -> None:
        starts, (discounts, ideals) = data.query_starts, self._ideals(data)
        pairs[:] = 0
        _fill(
            ranked_rows(margins[0], starts), starts, data.y, weights, _evener(data), margins[0],
            discounts, ideals, self._pairing(), pairs[0], np.empty((0, 7)),
        )  # fmt: skip

    def pairs(self, data: Data, margin: ArrayLike, query: int) -> QueryPairs:
        """The pairs of the query at this position (from 0), given the margins of all rows."""
        margins = np.array(margin, np.float32).reshape(data.row_count)
        query = range(len(data.query_starts) - 1)[query]
        start, end = data.query_starts[query : query + 2]
        order = start + ranked_rows(margins[start:end], np.array([0, end - start]))
        pairing, (discounts, ideals) = self._pairing(), self._ideals(data)
        log = np.empty((min(pairing.top, len(order)) * len(order), 7))
        sums = np.zeros((data.row_count, 2), np.float32)
        count, factor = _push_query(
            order, data.y, margins, discounts, ideals[query], pairing, sums, log
        )
        better, worse, swap, delta, s, push, curvature = log[:count].T.copy()
        better, worse = better.astype(np.intp), worse.astype(np.intp)
        weight = 1.0 if data.weights is None else float(data.weights[start]) * _evener(data)
        return QueryPairs(order, better, worse, swap, delta, s, push, curvature, factor, weight)

    def check(self, data: Data) -> None:
        y = data.y
        if data.queries is None:
            raise Problem("engine.needs_queries", objective=self.name)
        refuse_labels("engine.label_not_relevance", y, (y < 0) | (y > 31) | (y % 1 != 0))
        if data.weights is not None:
            starts = data.query_starts
            differs = data.weights != np.repeat(data.weights[starts[:-1]], np.diff(starts))
            if differs.any():
                raise Problem("engine.query_weights", row=first_row(differs))

    def starting_score(self, data: Data) -> ArrayLike:
        return self.newton_step(data, 0.0)

    def library_config(self) -> dict[str, Any]:
        top = str(self.params.lambdarank_num_pair_per_sample)
        return {"name": self.name, "lambdarank_param": {"lambdarank_num_pair_per_sample": top}}

    def _pairing(self) -> Pairing:
        params = self.params
        return Pairing(
            params.lambdarank_num_pair_per_sample,
            self.by_ndcg,
            params.lambdarank_score_normalization,
            params.lambdarank_normalization,
        )

    def _ideals(self, data: Data) -> tuple[Array, Array]:
        """The discount of each rank, and each query's discounted gain when perfectly sorted."""
        top, starts = self.params.lambdarank_num_pair_per_sample, data.query_starts

        def prepare() -> tuple[Array, Array]:
            discounts = 1 / np.log2(np.arange(np.diff(starts).max()) + 2)
            return discounts, discounted_gains(data.y, data.y, starts, top)

        return data.prepared(("ideal gains", top), prepare)


class Pairwise(Ranking):
    name = "rank:pairwise"
    by_ndcg = False


class Ndcg(Ranking):
    name = "rank:ndcg"
    by_ndcg = True
