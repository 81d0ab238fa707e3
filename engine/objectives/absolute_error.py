"""Absolute error, which has no curvature for a Newton step to use, and so is smoothed.

Each round the library measures a typical residual S and rounds off the corner of |r| at that scale.
With c = S/√(S² + r²), g is r·c and h is c. Classic gradient boosting needs no smoothing: its g is
the sign of r, and its leaves are medians.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array, kernel, single
from boostscope.engine.data import Data
from boostscope.engine.nodes import G, H
from boostscope.engine.objectives.base import Objective, floats


@kernel
def _fill(y: Array, weights: Array, margins: Array, scale: float, pairs: Array) -> None:
    for row in range(len(y)):
        error = margins[row] - y[row]
        length = math.hypot(single(scale), error)
        curvature = single(scale) / length if length > 0 else single(1)
        pairs[row, G] = weights[row] * error * curvature
        pairs[row, H] = weights[row] * curvature


def weighted_median(values: Array, weights: Array) -> float:
    """The first value at which the running weight reaches half of the total."""
    order = np.argsort(values)
    running = np.cumsum(weights[order], dtype=np.float64)
    return float(values[order[np.searchsorted(running, running[-1] / 2)]])


class AbsoluteError(Objective):
    name = "reg:absoluteerror"
    metrics = ("mae", "rmse")

    def scale(self, y: ArrayLike, margin: ArrayLike, weights: ArrayLike | None = None) -> float:
        """S at these margins: the square of the weighted mean of √|r|."""
        roots = np.sqrt(np.abs(np.asarray(margin, np.float32).ravel() - np.asarray(y, np.float32)))
        heft = np.ones_like(roots) if weights is None else np.asarray(weights, np.float32)
        with np.errstate(over="ignore"):  # As in the library. Then g overflows, which is reported.
            return float(single((floats(heft * roots).sum() / floats(heft).sum()) ** 2))

    def loss(self, y: ArrayLike, margin: ArrayLike, scale: float | None = None) -> Array:
        """|r|, or with a round's S the smoothed S(√(S² + r²) − S), whose derivative is its g."""
        errors = floats(margin) - floats(y)
        return floats(
            np.abs(errors) if scale is None else scale * (np.hypot(scale, errors) - scale)
        )

    def fill(self, data: Data, weights: Array, margins: Array, pairs: Array) -> None:
        _fill(data.y, weights, margins[0], self.scale(data.y, margins[0], weights), pairs[0])

    def starting_score(self, data: Data) -> ArrayLike:
        if self.params.leaf_method == "line_search":
            weights = data.weights
            return np.median(data.y) if weights is None else weighted_median(data.y, weights)
        mean = single(super().starting_score(data))
        return np.asarray(mean + single(self.newton_step(data, mean)))

    def fill_first_order(self, data: Data, weights: Array, margins: Array, pairs: Array) -> None:
        pairs[0, :, G] = np.where(margins[0] > data.y, weights, -weights)
        pairs[0, :, H] = weights

    def line_search(self, y: Array, margin: Array, weights: Array, pairs: Array) -> float:
        return weighted_median(floats(y) - margin, weights)
