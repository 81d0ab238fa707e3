"""A loss given by the user, as a function that returns g and h."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array
from boostscope.engine.data import Data, first_row
from boostscope.engine.nodes import G, H
from boostscope.engine.objectives.base import Objective, floats
from boostscope.problem import Problem

Gradients = Callable[[Array, Array], tuple[ArrayLike, ArrayLike]]
Loss = Callable[[Array, Array], ArrayLike]


class CustomObjective(Objective):
    """Wraps `gradients(y, margin) -> (g, h)` and, if known, `loss(y, margin)`.

    Both receive float64 arrays and may return constants. The engine applies the sample weights.
    """

    name = "custom"
    metrics: tuple[str, ...] = ("loss", "rmse", "mae")

    def __init__(self, gradients: Gradients, loss: Loss | None = None) -> None:
        self._gradients, self._loss = gradients, loss
        self.has_loss = loss is not None
        if loss is None:
            self.metrics = ("rmse", "mae")

    def loss(self, y: ArrayLike, margin: ArrayLike) -> Array:
        if self._loss is None:
            raise Problem("engine.no_loss", objective=self.name)
        labels, margins = np.broadcast_arrays(floats(y), floats(margin))
        with np.errstate(all="ignore"):
            return floats(self._loss(labels, margins)) + np.zeros(labels.shape)

    def fill(self, data: Data, weights: Array, margins: Array, pairs: Array) -> None:
        with np.errstate(all="ignore"):
            result = self._gradients(floats(data.y), floats(margins[0]))
            try:
                g, h = (np.broadcast_to(floats(part), data.y.shape) for part in result)
            except (TypeError, ValueError):
                raise Problem("engine.custom_shape", rows=data.row_count) from None
            pairs[0, :, G], pairs[0, :, H] = g * weights, h * weights
        for code, wrong, values in (
            ("engine.custom_g_not_finite", ~np.isfinite(pairs[0, :, G]), g),
            ("engine.custom_h_not_finite", ~np.isfinite(pairs[0, :, H]), h),
            ("engine.custom_h_not_positive", h <= 0, h),
        ):
            if wrong.any():
                value, y, margin = (f"{of[wrong][0]:g}" for of in (values, data.y, margins[0]))
                raise Problem(code, row=first_row(wrong), value=value, y=y, margin=margin)

    def starting_score(self, data: Data) -> ArrayLike:
        return 0.5

    def library_config(self) -> dict[str, Any]:
        """The library, too, saves a custom objective as its default, whose prediction is m."""
        return {"name": "reg:squarederror", "reg_loss_param": {"scale_pos_weight": "1"}}
