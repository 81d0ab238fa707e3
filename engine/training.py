"""A run of boosting that can be watched, stopped early and carried on."""

import math
import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array
from boostscope.engine.data import Data
from boostscope.engine.metrics import check_metric, evaluate, higher_is_better
from boostscope.engine.model import Model
from boostscope.engine.objectives.base import Objective
from boostscope.engine.objectives.custom import Gradients
from boostscope.engine.overrule import Choices
from boostscope.engine.params import Params
from boostscope.engine.preparing import booster_for, check_held_out, settle_objective
from boostscope.engine.setting import Setting
from boostscope.problem import Problem

DEFAULTS = Params()
ROUNDS = Setting("rounds", int, 10, low=0)
PATIENCE = Setting("early_stopping_rounds", int, None, low=1)


class Training:
    """Starts with no rounds; `extend_to` grows them. Other threads may read it meanwhile.

    `params` holds the effective settings. `objective` is a function `f(y, margin) -> (g, h)` or an
    `Objective`. `cuts` replaces the quantiles of `hist`: for each feature, its bins' upper ends.
    `choices` overrules the search at some nodes: see `overrule.py`.
    """

    def __init__(
        self,
        data: Data,
        params: Params = DEFAULTS,
        *,
        held_out: Data | None = None,
        objective: Gradients | Objective | None = None,
        early_stopping_rounds: int | None = None,
        cuts: Sequence[ArrayLike] | None = None,
        choices: Choices | None = None,
    ) -> None:
        self.data, self.held_out = data, held_out
        self.params, self.objective = settle_objective(params, objective)
        self.metric = self._checked_metric(self.params.eval_metric)
        self.early_stopping_rounds: int | None = PATIENCE.check(early_stopping_rounds)
        self.objective.check(data)
        watched = self.metric if self.early_stopping_rounds else None
        check_held_out(held_out, data, self.objective, watched)
        self.booster = booster_for(data, self.params, self.objective, cuts, choices)
        self.model: Model = self.booster.model()
        self._curves: dict[tuple[str, bool], list[float]] = {}
        self._latest_margins: tuple[int, Array] | None = None
        self._growing = threading.Lock()

    @property
    def rounds(self) -> int:
        return self.model.rounds

    @property
    def best_round(self) -> int | None:
        """Under early stopping, the round (from 0) with the best held-out metric so far."""
        return self.model.best_iteration

    @property
    def stopped_early(self) -> bool:
        """Whether patience has run out. No more rounds are grown then."""
        model = self.model
        return self._is_out_of_patience(model.rounds, model.best_iteration)

    def margins_after(self, rounds: int) -> Array:
        """Classes × rows. Asking round by round sends the rows down each tree only once."""
        model, X, latest = self.model, self.data.X, self._latest_margins
        margins = (
            model.margins_from(X, latest[1], latest[0], rounds)
            if latest
            else model.margins(X, rounds)
        )
        self._latest_margins = rounds, margins
        return margins.copy()

    def extend_to(self, rounds: int) -> None:
        """Grows rounds until there are this many. After a Problem, the rounds before it remain."""
        rounds = ROUNDS.check(rounds)
        if rounds <= self.rounds:
            return
        with self._growing:
            booster, best = self.booster, self.best_round
            try:
                if self.held_out is None or not self.early_stopping_rounds:
                    while booster.rounds < rounds:
                        booster.boost()
                    return
                scores = self.curve(held_out=True).tolist()
                margins = self.model.margins(self.held_out.X, booster.rounds)
                sign = -1 if higher_is_better(self.metric) else 1
                while booster.rounds < rounds and not self._is_out_of_patience(
                    booster.rounds, best
                ):
                    booster.boost()
                    margins = booster.advance(margins, self.held_out.X)
                    scores.append(evaluate(self.metric, self.objective, self.held_out, margins.T))
                    if best is None or sign * scores[-1] < sign * scores[best + 1]:
                        best = booster.rounds - 1
                self._curves[self.metric, True] = scores
            except BaseException:
                booster.recover()
                raise
            finally:
                booster.rest()
                self.model = booster.model(best)

    def curve(self, metric: str | None = None, held_out: bool = False) -> Array:
        """The metric after 0, 1, 2, … rounds. It is worked out when asked for, and remembered."""
        metric, model = self._checked_metric(metric or self.metric), self.model
        data = self.held_out if held_out else self.data
        if data is None:
            raise Problem("engine.no_held_out")
        known = self._curves.get((metric, held_out), [])
        if len(known) <= model.rounds:
            stages = model.staged_margins(data.X, len(known))
            known = known + [evaluate(metric, self.objective, data, stage.T) for stage in stages]
            self._curves[metric, held_out] = known
        return np.array(known[: model.rounds + 1])

    def _is_out_of_patience(self, rounds: int, best: int | None) -> bool:
        return best is not None and rounds - 1 - best >= (self.early_stopping_rounds or math.inf)

    def _checked_metric(self, metric: str | None) -> str:
        check_metric(metric, self.objective.name, self.objective.metrics)
        return metric or self.objective.default_metric


def train(
    X: ArrayLike,
    y: ArrayLike,
    params: Params = DEFAULTS,
    rounds: int = 10,
    *,
    weights: ArrayLike | None = None,
    queries: ArrayLike | None = None,
    objective: Gradients | Objective | None = None,
    held_out: Data | tuple[ArrayLike, ...] | None = None,
    early_stopping_rounds: int | None = None,
) -> Model:
    """Boosts for `rounds` rounds. NaN in X is missing. `held_out` is a Data, or its arguments."""
    training = Training(
        Data(X, y, weights, queries),
        params,
        held_out=Data(*held_out) if isinstance(held_out, tuple) else held_out,
        objective=objective,
        early_stopping_rounds=early_stopping_rounds,
    )
    training.extend_to(rounds)
    return training.model
