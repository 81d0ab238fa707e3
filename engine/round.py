"""Recomputes the margins, g and h from which one round of any booster started."""

from functools import cached_property

import numpy as np

from boostscope.engine.compiling import Array, read_only
from boostscope.engine.dart import dropped_trees, without
from boostscope.engine.nodes import G, H
from boostscope.engine.objectives.absolute_error import AbsoluteError
from boostscope.engine.objectives.ranking import QueryPairs, Ranking
from boostscope.engine.training import Training
from boostscope.problem import Problem


def checked_index(name: str, index: int, count: int) -> int:
    if not (isinstance(index, int | np.integer) and 0 <= index < count):
        raise Problem("engine.no_such_index", name=name, value=index, count=count)
    return int(index)


class Round:
    """What every booster's round starts from. Margins are rows × classes; indices count from 0.

    `g` and `h` belong to this class and include `row_weights` (sample weight × scale_pos_weight).
    Under DART they come from `margins_for_gradients`, which lacks the `dropped` trees.
    """

    def __init__(self, training: Training, round_index: int, class_index: int = 0) -> None:
        self.training, self.data, self.params = training, training.data, training.params
        self._model = model = training.model
        self.round_index = checked_index("round", round_index, model.rounds)
        self.class_index = checked_index("class", class_index, model.class_count)
        self.row_weights = training.booster.row_weights
        self.tree_weights_before = model.weights_after(self.round_index)
        self.tree_weights_after = model.weights_after(self.round_index + 1)
        margins = training.margins_after(self.round_index)
        self.margins_before = read_only(margins.T)
        self.dropped: Array = np.empty(0, np.intp)
        if self.params.booster == "dart":
            self.dropped = dropped_trees(self.params, self.round_index, self.tree_weights_before)
            remaining = without(self.tree_weights_before, self.dropped)
            margins = model.weighted_margins(self.data.X, remaining)
        self.margins_for_gradients = read_only(margins.T)
        self._pairs = training.booster.gradients(margins)[self.class_index].copy()
        self.g, self.h = read_only(self._pairs[:, G].copy()), read_only(self._pairs[:, H].copy())

    @cached_property
    def margins_after(self) -> Array:
        """After the whole round: every class has moved."""
        before, first = self.margins_before.T, self.round_index
        return read_only(self._model.margins_from(self.data.X, before, first, first + 1).T)

    @property
    def scale(self) -> float | None:
        """This round's S, if absolute error is being smoothed."""
        objective = self.training.objective
        if not isinstance(objective, AbsoluteError) or self.params.leaf_method != "newton":
            return None
        return objective.scale(self.data.y, self.margins_for_gradients, self.row_weights)

    def query_pairs(self, query: int) -> QueryPairs:
        """The pairs behind g and h for the query at this position in the table."""
        objective = self.training.objective
        if not isinstance(objective, Ranking):
            raise Problem("engine.not_ranking", objective=objective.name)
        query = checked_index("query", query, len(self.data.query_starts) - 1)
        return objective.pairs(self.data, self.margins_for_gradients, query)
