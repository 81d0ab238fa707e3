"""The pseudo-Huber loss, δ²(s − 1) with s = √(1 + r²/δ²): squared near zero, absolute far away."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array, kernel, single
from boostscope.engine.data import Data
from boostscope.engine.nodes import G, H
from boostscope.engine.objectives.base import Objective, floats


@kernel
def _fill(y: Array, weights: Array, margins: Array, slope: float, pairs: Array) -> None:
    slope_squared = single(slope) * single(slope)
    for row in range(len(y)):
        error = margins[row] - y[row]
        stretch = math.sqrt(single(1) + error * error / slope_squared)
        pairs[row, G] = error / stretch * weights[row]
        pairs[row, H] = slope_squared / ((slope_squared + error * error) * stretch) * weights[row]


class PseudoHuber(Objective):
    name = "reg:pseudohubererror"
    metrics = ("mphe", "rmse", "mae")

    def loss(self, y: ArrayLike, margin: ArrayLike) -> Array:
        slope = self.params.huber_slope
        return floats(slope * (np.hypot(slope, floats(margin) - floats(y)) - slope))

    def fill(self, data: Data, weights: Array, margins: Array, pairs: Array) -> None:
        _fill(data.y, weights, margins[0], self.params.huber_slope, pairs[0])

    def starting_score(self, data: Data) -> ArrayLike:
        """The library's Newton step from 0. Far from the labels h is tiny, so it can be wild."""
        if self.params.leaf_method == "line_search":
            return self._best_shift(floats(data.y), self.row_weights(data))
        return self.newton_step(data, 0.0)

    def line_search(self, y: Array, margin: Array, weights: Array, pairs: Array) -> float:
        return self._best_shift(floats(y) - margin, weights)

    def _best_shift(self, residuals: Array, weights: Array) -> float:
        """Halves the range of the residuals until the slope of the loss is zero."""
        low, high = float(residuals.min()), float(residuals.max())
        for _ in range(48):
            middle = (low + high) / 2
            errors = middle - residuals
            is_past = errors / np.hypot(self.params.huber_slope, errors) @ weights > 0
            low, high = (low, middle) if is_past else (middle, high)
        return (low + high) / 2

    def library_config(self) -> dict[str, Any]:
        slope = str(self.params.huber_slope)
        return {"name": self.name, "pseudo_huber_param": {"huber_slope": slope}}
