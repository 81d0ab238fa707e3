"""Log loss on p = sigmoid(m): g is p − y, and h is p(1 − p)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array, inlined, kernel, single, unsigned
from boostscope.engine.data import Data
from boostscope.engine.nodes import G, H
from boostscope.engine.objectives.base import LEAST_H, ScalesPositives, floats, refuse_labels
from boostscope.engine.setting import Setting
from boostscope.engine.threads import share, thread_count

ROWS_AT_ONCE = 512


@inlined
def odds_against(margin: float) -> float:
    return math.exp(min(-margin, single(88.7)))


@inlined
def chance_at(odds: float) -> float:
    """The sigmoid of a margin, from the odds against. Unlike those, many are found at once."""
    return single(1) / (single(1) + odds)


@kernel
def _fill(y: Array, weights: Array, margins: Array, pairs: Array, odds: Array) -> None:
    """`pairs` is flat here: each row's g, then its h."""
    for first in range(0, len(y), len(odds)):
        count = min(len(odds), len(y) - first)
        for step in range(count):
            odds[step] = odds_against(margins[unsigned(first + step)])
        labels, heft, mine = y[first:], weights[first:], pairs[2 * first :]
        for step in range(count):
            p = chance_at(odds[step])
            mine[2 * step + G] = (p - labels[step]) * heft[step]
            mine[2 * step + H] = max(p * (single(1) - p), single(LEAST_H)) * heft[step]


class Logistic(ScalesPositives):
    name = "binary:logistic"
    metrics = ("logloss", "error", "auc", "rmse", "mae")
    base_scores = Setting("base_score", float, low=0, high=1, low_open=True, high_open=True)

    def loss(self, y: ArrayLike, margin: ArrayLike) -> Array:
        return floats(np.logaddexp(0, floats(margin)) - floats(y) * floats(margin))

    def fill(self, data: Data, weights: Array, margins: Array, pairs: Array) -> None:
        def job(start: int, end: int) -> None:
            rows, odds = slice(start, end), np.empty(ROWS_AT_ONCE, np.float32)
            _fill(data.y[rows], weights[rows], margins[0, rows], pairs[0, rows].ravel(), odds)

        share(job, data.row_count, thread_count(self.params.nthread, 3 * data.row_count))

    def predict(self, margin: ArrayLike) -> Array:
        return np.asarray(1 / (1 + np.exp(np.minimum(np.negative(margin), 88.7))))

    def margin_of(self, base_score: Array) -> Array:
        p = np.clip(base_score, single(1e-6), single(1) - single(1e-6))
        return np.asarray(0 - np.log(floats(1 / p - 1)), np.float32)

    def check(self, data: Data) -> None:
        refuse_labels("engine.label_not_binary", data.y, (data.y < 0) | (data.y > 1))

    def score_of(self, margin: float) -> float:
        return 1 / (1 + single(math.exp(-margin)))
