"""Recomputes one round of gblinear, a coordinate at a time."""

from dataclasses import dataclass, field

import numpy as np

from boostscope.engine.compiling import Array
from boostscope.engine.linear import BIAS, LinearModel, linear_margins, move, pace_of
from boostscope.engine.nodes import G
from boostscope.engine.round import Round
from boostscope.engine.training import Training
from boostscope.problem import Problem


@dataclass(frozen=True)
class CoordinateStep:
    """One move of one coefficient. Its arrays have an entry a row, and are made when read."""

    feature: int | None  # None for the bias.
    sum_gx: float
    sum_hxx: float
    reg_lambda: float  # Times the total sample weight. The bias has no penalty.
    reg_alpha: float
    weight_before: float
    step: float  # η included.
    weight_after: float
    _replay: "LinearReplay" = field(repr=False, compare=False)
    _position: int = field(repr=False)

    @property
    def margins_before(self) -> Array:
        return self._replay.margins_at(self._position)

    @property
    def margins_after(self) -> Array:
        return self._replay.margins_at(self._position + 1)

    @property
    def g_before(self) -> Array:
        return self._replay.g_at(self._position)

    @property
    def g_after(self) -> Array:
        return self._replay.g_at(self._position + 1)


class LinearReplay(Round):
    """One class in one round. `steps` holds the bias's move, then each feature's in order."""

    def __init__(self, training: Training, round_index: int, class_index: int = 0) -> None:
        model = training.model
        if not isinstance(model, LinearModel):
            raise Problem("engine.not_linear", booster=training.params.booster)
        super().__init__(training, round_index, class_index)
        assert isinstance(self._model, LinearModel)
        self._pace = pace_of(self.data, self.params)
        self._before = self._model.history[self.round_index][self.class_index]
        self._after = self._before.copy()
        pairs = self._pairs.copy()
        self.steps: list[CoordinateStep] = []
        for position, feature in enumerate(range(BIAS, self.data.feature_count)):
            sum_gx, sum_hxx, step = move(self.data.X, feature, pairs, self._after, self._pace)
            is_bias = feature == BIAS
            self.steps.append(
                CoordinateStep(
                    feature=None if is_bias else feature,
                    sum_gx=sum_gx,
                    sum_hxx=sum_hxx,
                    reg_lambda=0.0 if is_bias else self._pace.reg_lambda,
                    reg_alpha=0.0 if is_bias else self._pace.reg_alpha,
                    weight_before=float(self._before[feature]),
                    step=step,
                    weight_after=float(self._after[feature]),
                    _replay=self,
                    _position=position,
                )
            )
        self._latest = 0, self._pairs, self._before

    def margins_at(self, steps: int) -> Array:
        """This class's margins once this many steps are taken."""
        coefficients, moved = self._before.copy(), np.arange(BIAS, steps - 1)
        coefficients[moved] = self._after[moved]
        base_margin = self._model.base_margin[self.class_index : self.class_index + 1]
        return linear_margins(self.data.X, coefficients[None], base_margin).ravel()

    def g_at(self, steps: int) -> Array:
        """g once this many steps are taken. Asking in order repeats no work."""
        latest = self._latest
        taken, pairs, coefficients = (
            latest if latest[0] <= steps else (0, self._pairs, self._before)
        )
        pairs, coefficients = pairs.copy(), coefficients.copy()
        for feature in range(BIAS, self.data.feature_count)[taken:steps]:
            move(self.data.X, feature, pairs, coefficients, self._pace)
        self._latest = steps, pairs, coefficients
        return np.array(pairs[:, G])
