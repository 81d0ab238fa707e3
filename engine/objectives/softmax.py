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
from boostscope.engine.objectives.base import Objective, floats, refuse_labels

if TYPE_CHECKING:
    from boostscope.engine.params import Params


@kernel
def _fill(y: Array, weights: Array, margins: Array, pairs: Array) -> None:
    classes = range(len(margins))
    for row in range(len(y)):
        largest = margins[0, row]
        for k in classes:
            largest = max(largest, margins[k, row])
        # The library never shifts upwards. Follow it, unless every exponential would vanish.
        shift = single(0) if -80 < largest < 0 else largest
        total = 0.0
        for k in classes:
            pairs[k, row, G] = math.exp(margins[k, row] - shift)
            total += pairs[k, row, G]
        for k in classes:
            p = pairs[k, row, G] / single(total)
            pairs[k, row, G] = (p - single(y[row] == k)) * weights[row]
            pairs[k, row, H] = max(single(2) * p * (single(1) - p) * weights[row], single(1e-16))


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
        _fill(data.y, weights, margins, pairs)

    def predict(self, margin: ArrayLike) -> Array:
        margins = np.asarray(margin)
        powers = np.exp(margins - margins.max(axis=-1, keepdims=True))
        return np.asarray(powers / powers.sum(axis=-1, keepdims=True))

    def check(self, data: Data) -> None:
        y, last = data.y, self.class_count - 1
        refuse_labels("engine.label_not_a_class", y, (y < 0) | (y > last) | (y % 1 != 0), last=last)

    def starting_score(self, data: Data) -> ArrayLike:
        """The logarithms of the classes' shares, centred. Here `base_score` is a margin."""
        totals = np.bincount(data.y.astype(np.intp), data.weights, self.class_count)
        shares = (totals * (1 / totals.sum())).astype(np.float32)
        logarithms = np.log(floats(shares + single(1e-6))).astype(np.float32)
        return np.asarray(logarithms - np.cumsum(logarithms / single(self.class_count))[-1])

    def line_search(self, y: Array, margin: Array, weights: Array, pairs: Array) -> float:
        """Friedman's step: (K − 1)/K of a Newton step on the undoubled h."""
        share = (self.class_count - 1) / self.class_count
        return 2 * share * super().line_search(y, margin, weights, pairs)

    def library_config(self) -> dict[str, Any]:
        return {"name": self.name, "softmax_multiclass_param": {"num_class": str(self.class_count)}}
