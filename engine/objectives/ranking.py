"""LambdaMART: within a query, each pair of unequal rows pushes the better up and the worse down."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array
from boostscope.engine.data import Data, first_row
from boostscope.engine.metrics import discounted_gains, ranked_rows
from boostscope.engine.objectives.base import Objective, refuse_labels
from boostscope.engine.objectives.pushes import (
    Listed,
    Pairing,
    push_queries,
    push_query,
    room_for,
)
from boostscope.engine.threads import share, thread_count
from boostscope.problem import Problem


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
        pairing, evener = self._pairing(), _evener(data)

        def job(first: int, last: int) -> None:
            rows, own_starts = slice(starts[first], starts[last]), starts[first : last + 1]
            mine, own_starts = margins[0, rows], own_starts - own_starts[0]
            room = room_for(len(discounts))
            push_queries(
                ranked_rows(mine, own_starts), own_starts, data.y[rows], weights[rows], evener,
                mine, discounts, ideals[first:last], pairing, *room, pairs[0, rows],
            )  # fmt: skip

        share(job, len(ideals), thread_count(self.params.nthread, 16 * data.row_count))

    def pairs(self, data: Data, margin: ArrayLike, query: int) -> QueryPairs:
        """The pairs of the query at this position (from 0), given the margins of all rows."""
        margins = np.array(margin, np.float32).reshape(data.row_count)
        query = range(len(data.query_starts) - 1)[query]
        start, end = data.query_starts[query : query + 2]
        order = start + ranked_rows(margins[start:end], np.array([0, end - start]))
        pairing, (discounts, ideals) = self._pairing(), self._ideals(data)
        ranked, listed = room_for(len(order), min(pairing.top, len(order)) * len(order))
        count, factor = push_query(
            order, data.y, margins, discounts, ideals[query], pairing, ranked, listed
        )
        found = Listed(*(column[:count] for column in listed))
        ranks = np.array([found.uppers, found.lowers])
        better, worse = order[np.where(found.signs > 0, ranks, ranks[::-1])]
        measures = found.swap, found.delta, found.s, found.push, found.curvature
        swap, delta, s, push, curvature = np.array(measures, np.float64)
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
