"""What boosting needs to know about a loss."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array, read_only, single
from boostscope.engine.data import Data, first_row
from boostscope.engine.nodes import G, H
from boostscope.engine.setting import Setting
from boostscope.problem import Problem

if TYPE_CHECKING:
    from boostscope.engine.params import Params

# The library's floor under the h that comes from a probability.
LEAST_H = 1e-16


def floats(values: ArrayLike) -> Array:
    return np.asarray(values, dtype=np.float64)


class Objective(ABC):
    """A loss, its first two derivatives g and h, and where boosting starts.

    A *margin* is the sum of the starting value and the leaves; `predict` turns it into a
    prediction. Inside the engine, margins are classes × rows and `pairs` is classes × rows × 2.
    """

    name: ClassVar[str]
    metrics: tuple[str, ...] = ("rmse", "mae")  # Those that suit it, the default first.
    base_scores: ClassVar[Setting] = Setting("base_score", float)  # What base_score may be.
    constant_h: ClassVar[bool] = False
    has_loss: bool = True
    class_count: int = 1

    def __init__(self, params: "Params") -> None:
        self.params = params.effective()

    @property
    def default_metric(self) -> str:
        return self.metrics[0]

    @abstractmethod
    def loss(self, y: ArrayLike, margin: ArrayLike) -> Array:
        """The unweighted loss of each row in float64, whose derivative is g. It broadcasts."""

    @abstractmethod
    def fill(self, data: Data, weights: Array, margins: Array, pairs: Array) -> None:
        """Writes every row's g and h, times its weight, into `pairs`."""

    def predict(self, margin: ArrayLike) -> Array:
        """The prediction that a margin stands for."""
        return np.asarray(margin)

    def answer(self, margin: Array) -> Array:
        """What a model's `predict` returns. Two of the library's objectives name a class."""
        return self.predict(margin)

    def margin_of(self, base_score: Array) -> Array:
        """The margin that a `base_score` stands for, one entry a class."""
        return base_score

    def check(self, data: Data) -> None:  # noqa: B027
        """Raises a Problem if the labels do not suit this loss."""

    def row_weights(self, data: Data) -> Array:
        return read_only(np.ones_like(data.y)) if data.weights is None else data.weights

    def starting_score(self, data: Data) -> ArrayLike:
        """The `base_score` when none is given: by default, the weighted mean label."""
        return floats(np.average(floats(data.y), weights=data.weights))

    def library_config(self) -> dict[str, Any]:
        """How an XGBoost JSON model describes this objective."""
        return {"name": self.name}

    def gradients(
        self,
        y: ArrayLike,
        margin: ArrayLike,
        weights: ArrayLike | None = None,
        queries: ArrayLike | None = None,
    ) -> tuple[Array, Array]:
        """g and h as training computes them, in the shape of `margin`: rows, or rows × classes."""
        labels = np.atleast_1d(y)
        data = Data(np.zeros((len(labels), 1), np.float32), labels, weights, queries)
        self.check(data)
        margins = np.atleast_1d(np.asarray(margin, np.float32))
        if len(margins) != len(labels) or margins.size != len(labels) * self.class_count:
            raise Problem("engine.one_a_row", name="margin", shape=margins.shape, rows=len(labels))
        pairs = self.pairs_at(data, margins.reshape(len(labels), -1).T)
        return pairs[..., G].T.reshape(margins.shape), pairs[..., H].T.reshape(margins.shape)

    def pairs_at(self, data: Data, margins: ArrayLike) -> Array:
        """What `fill` writes, as a new array."""
        spread = np.empty((self.class_count, data.row_count), np.float32)
        spread[:] = margins
        pairs = np.empty((*spread.shape, 2), np.float32)
        self.fill(data, self.row_weights(data), spread, pairs)
        return pairs

    def newton_step(self, data: Data, margin: float) -> float:
        """−G/H with every row at this margin."""
        with np.errstate(over="ignore", invalid="ignore"):  # A start that overflows is refused.
            sum_g, sum_h = self.pairs_at(data, margin)[0].sum(axis=0, dtype=np.float64)
            return float(single(-sum_g / max(sum_h, 1e-6)))

    def fill_first_order(self, data: Data, weights: Array, margins: Array, pairs: Array) -> None:
        """Classic gradient boosting fits its tree to −g by least squares, which is h = 1."""
        self.fill(data, weights, margins, pairs)
        pairs[..., H] = weights

    def line_search(self, y: Array, margin: Array, weights: Array, pairs: Array) -> float:
        """The step that lowers the loss of one leaf's rows: by default, one Newton step."""
        sum_g, sum_h = pairs.sum(axis=0, dtype=np.float64)
        return float(-sum_g / sum_h) if sum_h > 0 else 0.0


class ScalesPositives(Objective):
    """A loss under which `scale_pos_weight` multiplies the weight of the rows with y = 1."""

    def row_weights(self, data: Data) -> Array:
        weights, scale = super().row_weights(data), single(self.params.scale_pos_weight)
        if scale == 1:
            return weights
        with np.errstate(over="ignore"):  # An infinite weight makes g overflow, which is reported.
            return read_only(np.where(data.y == 1, weights * scale, weights))

    def starting_score(self, data: Data) -> ArrayLike:
        if abs(self.params.scale_pos_weight - 1) <= 1e-6:
            return super().starting_score(data)
        return self.score_of(self.newton_step(data, 0.0))

    def score_of(self, margin: float) -> float:
        """The `base_score` that stands for a margin."""
        return margin

    def library_config(self) -> dict[str, Any]:
        scale = str(self.params.scale_pos_weight)
        return {"name": self.name, "reg_loss_param": {"scale_pos_weight": scale}}


def refuse_labels(code: str, y: Array, wrong: Array, **values: object) -> None:
    """Raises the Problem `code` for the first label marked wrong, if there is one."""
    if wrong.any():
        raise Problem(code, row=first_row(wrong), value=f"{y[wrong][0]:g}", **values)
