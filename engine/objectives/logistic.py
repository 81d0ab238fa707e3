"""Log loss on p = sigmoid(m): g is p − y, and h is p(1 − p)."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array, inlined, kernel, read_only, single, unsigned
from boostscope.engine.data import Data
from boostscope.engine.nodes import G, H
from boostscope.engine.objectives.base import Objective, floats, refuse_labels
from boostscope.engine.setting import Setting
from boostscope.engine.threads import share, thread_count


@inlined
def sigmoid(margin: float) -> float:
    return single(1) / (single(1) + math.exp(min(-margin, single(88.7))))


@kernel
def _fill(y: Array, weights: Array, margins: Array, pairs: Array, start: int, end: int) -> None:
    for row in range(unsigned(start), unsigned(end)):
        p = sigmoid(margins[0, row])
        pairs[0, row, G] = (p - y[row]) * weights[row]
        pairs[0, row, H] = max(p * (single(1) - p), single(1e-16)) * weights[row]


class Logistic(Objective):
    name = "binary:logistic"
    metrics = ("logloss", "error", "auc", "rmse", "mae")
    base_scores = Setting("base_score", float, low=0, high=1, low_open=True, high_open=True)

    def loss(self, y: ArrayLike, margin: ArrayLike) -> Array:
        return floats(np.logaddexp(0, floats(margin)) - floats(y) * floats(margin))

    def fill(self, data: Data, weights: Array, margins: Array, pairs: Array) -> None:
        job = partial(_fill, data.y, weights, margins, pairs)
        share(job, data.row_count, thread_count(self.params.nthread, 3 * data.row_count))

    def predict(self, margin: ArrayLike) -> Array:
        return np.asarray(1 / (1 + np.exp(np.minimum(np.negative(margin), 88.7))))

    def margin_of(self, base_score: Array) -> Array:
        p = np.clip(base_score, single(1e-6), single(1) - single(1e-6))
        return np.asarray(0 - np.log(floats(1 / p - 1)), np.float32)

    def check(self, data: Data) -> None:
        refuse_labels("engine.label_not_binary", data.y, (data.y < 0) | (data.y > 1))

    def row_weights(self, data: Data) -> Array:
        weights, scale = super().row_weights(data), single(self.params.scale_pos_weight)
        if scale == 1:
            return weights
        with np.errstate(over="ignore"):  # An infinite weight makes g overflow, which is reported.
            return read_only(np.where(data.y == 1, weights * scale, weights))

    def starting_score(self, data: Data) -> ArrayLike:
        if abs(self.params.scale_pos_weight - 1) <= 1e-6:
            return super().starting_score(data)
        return 1 / (1 + single(math.exp(-self.newton_step(data, 0.0))))

    def library_config(self) -> dict[str, Any]:
        scale = str(self.params.scale_pos_weight)
        return {"name": self.name, "reg_loss_param": {"scale_pos_weight": scale}}
