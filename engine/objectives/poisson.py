"""The Poisson loss for counts, eᵐ − y·m: g is eᵐ − y, and h is exp(m + max_delta_step).

The true second derivative is eᵐ. The library inflates it to keep the steps short.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array, kernel, single
from boostscope.engine.data import Data
from boostscope.engine.nodes import G, H
from boostscope.engine.objectives.base import Objective, floats, refuse_labels
from boostscope.engine.setting import Setting
from boostscope.problem import Problem


@kernel
def _fill(y: Array, weights: Array, margins: Array, caution: float, pairs: Array) -> None:
    for row in range(len(y)):
        pairs[row, G] = (math.exp(margins[row]) - y[row]) * weights[row]
        pairs[row, H] = math.exp(margins[row] + single(caution)) * weights[row]


class Poisson(Objective):
    name = "count:poisson"
    metrics = ("poisson-nloglik", "rmse", "mae")
    base_scores = Setting("base_score", float, low=0, low_open=True)

    def loss(self, y: ArrayLike, margin: ArrayLike) -> Array:
        return floats(np.exp(floats(margin)) - floats(y) * floats(margin))

    def fill(self, data: Data, weights: Array, margins: Array, pairs: Array) -> None:
        _fill(data.y, weights, margins[0], self.params.max_delta_step or 0.0, pairs[0])

    def predict(self, margin: ArrayLike) -> Array:
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(margin))

    def margin_of(self, base_score: Array) -> Array:
        if base_score[0] <= 0:
            raise Problem("engine.no_counts")
        return np.asarray(np.log(floats(base_score)), np.float32)

    def check(self, data: Data) -> None:
        refuse_labels("engine.label_negative", data.y, data.y < 0)

    def line_search(self, y: Array, margin: Array, weights: Array, pairs: Array) -> float:
        """ln(observed/expected). Where nothing was observed that is −∞, so take a Newton step."""
        observed, expected = floats(y) @ weights, np.exp(floats(margin)) @ weights
        if observed > 0 and expected > 0:
            return math.log(observed / expected)
        return super().line_search(y, margin, weights, pairs)

    def library_config(self) -> dict[str, Any]:
        step = str(self.params.max_delta_step)
        return {"name": self.name, "poisson_regression_param": {"max_delta_step": step}}
