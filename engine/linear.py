"""gblinear: the same g and h move the coefficients of a line, one coordinate at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from boostscope.engine.base_booster import Booster
from boostscope.engine.compiling import Array, inlined, kernel, single
from boostscope.engine.data import Data, refuse_infinite
from boostscope.engine.model import Model
from boostscope.engine.nodes import G, H
from boostscope.engine.objectives.base import Objective
from boostscope.engine.params import Params
from boostscope.engine.setting import LARGEST_FLOAT32, Setting

# Coefficients are classes × (features + 1). The bias comes last, so index −1 finds it.
BIAS = -1
# Below this sum of h·x², the library leaves a coefficient alone.
LEAST_CURVATURE = float(single(1e-5))


class Pace(NamedTuple):
    """η, and the two penalties multiplied by the total sample weight."""

    eta: float
    reg_lambda: float
    reg_alpha: float


def pace_of(data: Data, params: Params) -> Pace:
    total = data.row_count if data.weights is None else data.weights.sum(dtype=np.float64)
    # Beyond float32 the library's product is infinite. Its largest number holds a weight at 0 too.
    penalties = (
        single(min(float(single(penalty)) * total, LARGEST_FLOAT32))
        for penalty in (params.reg_lambda, params.reg_alpha)
    )
    return Pace(float(single(params.eta)), *map(float, penalties))


@inlined
def input_at(X: Array, row: int, feature: int) -> float:
    """The bias multiplies 1, and a missing value acts as 0."""
    value = single(1) if feature == BIAS else X[row, feature]
    return value if value == value else single(0)


@inlined
def best_step(sum_gx: float, sum_hxx: float, weight: float, pace: Pace) -> float:
    """A Newton step with L2. L1 shortens it, and can stop the weight at exactly zero."""
    if sum_hxx < LEAST_CURVATURE:
        return 0.0
    slope, curvature = sum_gx + pace.reg_lambda * weight, sum_hxx + pace.reg_lambda
    if weight - slope / curvature >= 0:
        return max(-(slope + pace.reg_alpha) / curvature, -weight)
    return min(-(slope - pace.reg_alpha) / curvature, -weight)


@kernel
def move(
    X: Array, feature: int, pairs: Array, coefficients: Array, pace: Pace
) -> tuple[float, float, float]:
    """Moves one coefficient and updates g. Returns Σgx, Σhx² and the step, η included."""
    sum_gx = sum_hxx = 0.0
    for row in range(len(X)):
        x = input_at(X, row, feature)
        sum_gx += pairs[row, G] * x
        sum_hxx += pairs[row, H] * x * x
    if feature == BIAS:
        step = single(pace.eta * (-sum_gx / sum_hxx if sum_hxx > 0 else 0.0))
    else:
        step = single(pace.eta * best_step(sum_gx, sum_hxx, coefficients[feature], pace))
    coefficients[feature] += step
    for row in range(len(X)):  # Along the parabola: h is not recomputed within a round.
        pairs[row, G] += pairs[row, H] * input_at(X, row, feature) * step
    return sum_gx, sum_hxx, step


@kernel
def _add_up(X: Array, coefficients: Array, base_margin: Array, margins: Array) -> None:
    for k in range(len(margins)):
        for row in range(len(X)):
            total = coefficients[k, BIAS] + base_margin[k]
            for feature in range(X.shape[1]):
                total += input_at(X, row, feature) * coefficients[k, feature]
            margins[k, row] = total


def linear_margins(X: Array, coefficients: Array, base_margin: Array) -> Array:
    margins = np.empty((len(coefficients), len(X)), np.float32)
    _add_up(X, coefficients.copy(), base_margin.copy(), margins)
    return margins


class LinearModel(Model):
    """Has no trees. `history[r]` holds the coefficients after r rounds, the bias last."""

    def __init__(
        self,
        objective: Objective,
        base_scores: Array,
        history: Sequence[Array],
        best_iteration: int | None = None,
    ) -> None:
        features = history[0].shape[1] - 1
        super().__init__(
            objective, base_scores, features, trees_per_round=0, best_iteration=best_iteration
        )
        self.history = tuple(history)
        self.rounds = len(history) - 1
        self.coefficients = history[-1]

    def up_to(self, rounds: int) -> "LinearModel":
        history, best = self.history[: self._checked(rounds) + 1], self.best_iteration
        best = best if best is not None and best < rounds else None
        return LinearModel(self.objective, self.base_scores, history, best)

    def margins(self, X: Array, rounds: int) -> Array:
        refuse_infinite(X)
        return linear_margins(X, self.history[rounds], self.base_margin)

    def importance(self, kind: str = "weight") -> Array:
        """As in the library, only `weight` exists: the coefficients, or features × classes."""
        Setting("kind", str, "weight", choices=("weight",)).check(kind)
        weights = self.coefficients[:, :BIAS].astype(np.float64)
        return weights.T if self.class_count > 1 else weights.ravel()

    def _contributions(self, X: Array) -> Array:
        inputs = np.column_stack([np.nan_to_num(X), np.ones(len(X), np.float32)])
        return np.asarray(inputs[:, None, :] * self.coefficients)


class LinearBooster(Booster):
    def __init__(self, data: Data, params: Params, objective: Objective) -> None:
        super().__init__(data, params, objective)
        # The library's gblinear starts every class from the first class's margin.
        self.base_scores[:], self.base_margin[:] = self.base_scores[0], self.base_margin[0]
        self.margins[:] = self.base_margin[0]
        self.pace = pace_of(data, params)
        self.history = [np.zeros((objective.class_count, data.feature_count + 1), np.float32)]

    def boost(self) -> None:
        pairs, coefficients = self.gradients(self.margins), self.history[self.rounds].copy()
        for class_index in range(len(coefficients)):
            for feature in range(BIAS, self.data.feature_count):
                move(self.data.X, feature, pairs[class_index], coefficients[class_index], self.pace)
        self.margins = linear_margins(self.data.X, coefficients, self.base_margin)
        if not (np.isfinite(self.margins).all() and np.isfinite(pairs).all()):
            raise self.runaway()
        self.history[self.rounds + 1 :] = [coefficients]
        self.rounds += 1

    def model(self, best_iteration: int | None = None) -> LinearModel:
        history = self.history[: self.rounds + 1]
        return LinearModel(self.objective, self.base_scores, history, best_iteration)
