"""Squared error, ½(m − y)²: g is the residual with its sign flipped, and h is 1."""

from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array, kernel
from boostscope.engine.data import Data
from boostscope.engine.nodes import G, H
from boostscope.engine.objectives.base import ScalesPositives, floats


@kernel
def _fill(y: Array, weights: Array, margins: Array, pairs: Array) -> None:
    for row in range(len(y)):
        pairs[row, G] = (margins[row] - y[row]) * weights[row]
        pairs[row, H] = weights[row]


class SquaredError(ScalesPositives):
    name = "reg:squarederror"
    constant_h = True

    def loss(self, y: ArrayLike, margin: ArrayLike) -> Array:
        return floats((floats(margin) - floats(y)) ** 2 / 2)

    def fill(self, data: Data, weights: Array, margins: Array, pairs: Array) -> None:
        _fill(data.y, weights, margins[0], pairs[0])
