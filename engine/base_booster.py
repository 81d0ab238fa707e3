"""What every booster shares: the training rows' margins, and the g and h that they give."""

from abc import ABC, abstractmethod

import numpy as np

from boostscope.engine.compiling import Array
from boostscope.engine.data import Data
from boostscope.engine.model import Model
from boostscope.engine.objectives.base import Objective
from boostscope.engine.params import Params
from boostscope.problem import Problem


class Booster(ABC):
    """Holds the training rows' margins (classes × rows), and moves them a round at a time."""

    def __init__(self, data: Data, params: Params, objective: Objective) -> None:
        self.data, self.params, self.objective = data, params, objective
        self.row_weights = objective.row_weights(data)
        score = objective.starting_score(data) if params.base_score is None else params.base_score
        self.base_scores = np.full(objective.class_count, score, np.float32)
        self.base_margin = objective.margin_of(self.base_scores)
        if not np.isfinite(self.base_margin).all():
            raise Problem("engine.runaway", round=1)
        self.rounds = 0
        self.margins = np.repeat(self.base_margin[:, None], data.row_count, axis=1)

    @abstractmethod
    def boost(self) -> None:
        """Adds one round. If it fails, `recover` must be called before the next."""

    @abstractmethod
    def model(self, best_iteration: int | None = None) -> Model:
        """The rounds so far."""

    def recover(self) -> None:
        """Forgets a round that was cut short."""
        self.margins = self.model().margins(self.data.X, self.rounds)

    def rest(self) -> None:  # noqa: B027
        """Frees the working space until the next round."""

    def advance(self, margins: Array, X: Array) -> Array:
        """Brings other rows' margins from the round before up to date."""
        return self.model().margins(X, self.rounds)

    def gradients(self, margins: Array, pairs: Array | None = None) -> Array:
        """g and h at these margins, as classes × rows × 2."""
        if pairs is None:
            pairs = np.empty((*margins.shape, 2), np.float32)
        if self.params.leaf_method == "line_search":
            self.objective.fill_first_order(self.data, self.row_weights, margins, pairs)
        else:
            self.objective.fill(self.data, self.row_weights, margins, pairs)
        return pairs

    def runaway(self) -> Problem:
        return Problem("engine.runaway", round=self.rounds + 1)
