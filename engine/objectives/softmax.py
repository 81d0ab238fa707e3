"""Log loss over several classes: g is pₖ − [y = k], and h is 2pₖ(1 − pₖ).

The true second derivative is half that. The library doubles it because all the classes' trees move
at once, and each would otherwise overshoot.
"""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array, kernel, single
from boostscope.engine.data import Data
from boostscope.engine.nodes import G, H
from boostscope.engine.objectives.base import LEAST_H, Objective, floats, refuse_labels
from boostscope.engine.setting import LARGEST_FLOAT32
from boostscope.engine.threads import share, thread_count

if TYPE_CHECKING:
    from boostscope.engine.params import Params

ROWS_AT_ONCE = 512


@kernel
def _fill(
    y: Array, weights: Array, margins: Array, start: int, end: int, room: Array, pairs: Array
) -> None:
    """Takes the rows start..end a few at a time, class by class, as they lie in memory."""
    shifts, totals = room[0], room[1]
    for first in range(start, end, len(totals)):
        rows = slice(first, min(first + len(totals), end))
        labels, heft = y[rows], weights[rows]
        for row in range(len(labels)):
            shifts[row], totals[row] = -np.inf, 0
        for k in range(len(margins)):
            for row, margin in enumerate(margins[k, rows]):
                shifts[row] = max(shifts[row], margin)
        for k in range(len(margins)):
            mine = pairs[k, rows]
            for row, margin in enumerate(margins[k, rows]):
                # The library never shifts upwards. Follow it, unless all powers would vanish.
                shift = single(0 if -80 < shifts[row] < 0 else shifts[row])
                mine[row, G] = math.exp(margin - shift)
                totals[row] += mine[row, G]
        for k in range(len(margins)):
            mine = pairs[k, rows]
            for row in range(len(labels)):
                p = mine[row, G] / single(totals[row])
                mine[row, G] = (p - single(labels[row] == k)) * heft[row]
                mine[row, H] = max(single(2) * p * (single(1) - p) * heft[row], single(LEAST_H))


class Softmax(Objective):
    name = "multi:softprob"
    metrics = ("mlogloss", "merror")

    def __init__(self, params: "Params") -> None:
        super().__init__(params)
        self.class_count = params.num_class

    def loss(self, y: ArrayLike, margin: ArrayLike) -> Array:
        """The last axis of `margin` runs over the classes."""
        margins = floats(margin)
        is_label = floats(y)[..., None] == np.arange(margins.shape[-1])
        return floats(np.logaddexp.reduce(margins, axis=-1) - (margins * is_label).sum(axis=-1))

    def fill(self, data: Data, weights: Array, margins: Array, pairs: Array) -> None:
        def job(start: int, end: int) -> None:
            _fill(data.y, weights, margins, start, end, np.empty((2, ROWS_AT_ONCE)), pairs)

        share(job, data.row_count, thread_count(self.params.nthread, 8 * margins.size))

    def predict(self, margin: ArrayLike) -> Array:
        margins = np.asarray(margin)
        largest = margins.max(axis=-1, keepdims=True)
        if np.isinf(largest).any():  # A line can overflow on a huge value. That class is certain.
            return self.predict(np.clip(margins, -LARGEST_FLOAT32, LARGEST_FLOAT32))
        with np.errstate(over="ignore"):  # So far below the largest, the power is 0 anyway.
            powers: Array = np.subtract(margins, largest, dtype=np.result_type(margins, np.float32))
        np.exp(powers, out=powers)
        powers /= powers.sum(axis=-1, keepdims=True)
        return powers

    def check(self, data: Data) -> None:
        y, last = data.y, self.class_count - 1
        refuse_labels("engine.label_not_a_class", y, (y < 0) | (y > last) | (y % 1 != 0), last=last)

    def starting_score(self, data: Data) -> ArrayLike:
        """The logarithms of the classes' shares, centred. Here `base_score` is a margin."""
        labels, weights = data.y.astype(np.intp), self.row_weights(data)
        totals = np.zeros(self.class_count, np.float32)
        with np.errstate(over="ignore"):  # The library adds in float32, one row after another.
            np.add.at(totals, labels, weights)
        exact = np.bincount(labels, weights, self.class_count)
        # Over millions of rows, or near its largest number, float32 loses count.
        counted = floats(totals) if np.allclose(totals, exact, 1e-3, 0) else exact
        shares = (counted * (1 / exact.sum())).astype(np.float32)
        logarithms = np.log(floats(shares + single(1e-6))).astype(np.float32)
        return np.asarray(logarithms - np.cumsum(logarithms / single(self.class_count))[-1])

    def line_search(self, y: Array, margin: Array, weights: Array, pairs: Array) -> float:
        """Friedman's step: (K − 1)/K of a Newton step on the undoubled h."""
        damping = (self.class_count - 1) / self.class_count
        return 2 * damping * super().line_search(y, margin, weights, pairs)

    def library_config(self) -> dict[str, Any]:
        return {"name": self.name, "softmax_multiclass_param": {"num_class": str(self.class_count)}}
