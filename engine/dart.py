"""DART: each round hides some trees, grows new ones to fill the gap, and rescales both."""

import numpy as np

from boostscope.engine.boosters import TreeBooster
from boostscope.engine.compiling import Array, single
from boostscope.engine.leaf_values import LeafValues
from boostscope.engine.params import Params
from boostscope.engine.sampling import fill_uniform, stream


def dropped_trees(params: Params, round_index: int, weights: Array) -> Array:
    """The indices of the trees that sit out this round."""
    numbers = np.empty(len(weights) + 2)
    fill_uniform(stream(params.seed, round_index, "drop"), numbers)
    skip, fallback, by_tree = numbers[0], numbers[1], numbers[2:]
    if len(weights) == 0 or skip < params.skip_drop:
        return np.empty(0, np.intp)
    odds = np.ones(len(weights))
    if params.sample_type == "weighted":
        odds = weights / weights.mean(dtype=np.float64)
    dropped = np.flatnonzero(by_tree < params.rate_drop * odds)
    if params.one_drop and len(dropped) == 0:
        running = np.cumsum(odds)
        return np.array([np.searchsorted(running, fallback * running[-1])])
    return dropped


def without(weights: Array, dropped: Array) -> Array:
    remaining = weights.copy()
    remaining[dropped] = 0
    return remaining


def rescaled(params: Params, weights: Array, dropped: Array, new_trees: int) -> Array:
    """The new trees aim at what the dropped ones covered, so both must shrink to share it."""
    count, eta = len(dropped), single(params.eta)
    if count == 0:
        old = new = 1.0
    elif params.normalize_type == "forest":
        old = new = 1 / (1 + float(eta))
    else:
        old, new = count / float(count + eta), 1 / float(count + eta)
    result = np.append(weights, np.full(new_trees, new, np.float32))
    result[dropped] *= single(old)
    return result


class DartBooster(TreeBooster):
    """Old trees change weight, so the margins are added up afresh in every round."""

    _training_rows: LeafValues | None = None
    _other_rows: LeafValues | None = None

    def boost(self) -> None:
        model, X = self.model(), self.data.X
        weights = model.tree_weights
        dropped = dropped_trees(self.params, self.rounds, weights)
        known = self._training_rows = self._training_rows or LeafValues(X, self.params.nthread)
        trees = self.grow_round(model.weighted_margins(X, without(weights, dropped), known))
        self.trees += trees
        self.weight_history.append(rescaled(self.params, weights, dropped, len(trees)))
        self.rounds += 1

    def advance(self, margins: Array, X: Array) -> Array:
        model = self.model()
        known = self._other_rows = self._other_rows or LeafValues(X, self.params.nthread)
        return model.weighted_margins(X, model.tree_weights, known)

    def rest(self) -> None:
        super().rest()
        self._training_rows = self._other_rows = None
