"""A run of boosting that can be watched, stopped early and carried on."""

import math
import threading
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.base_booster import Booster
from boostscope.engine.boosters import TreeBooster
from boostscope.engine.compiling import Array
from boostscope.engine.cuts import checked_cuts
from boostscope.engine.dart import DartBooster
from boostscope.engine.data import Data
from boostscope.engine.disk_data import DiskData
from boostscope.engine.linear import LinearBooster
from boostscope.engine.metrics import evaluate, higher_is_better
from boostscope.engine.model import Model
from boostscope.engine.objectives import OBJECTIVES
from boostscope.engine.objectives.base import Objective
from boostscope.engine.objectives.custom import CustomObjective, Gradients
from boostscope.engine.out_of_core import DiskBooster
from boostscope.engine.overrule import Choices
from boostscope.engine.params import SETTINGS, Params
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
        self.params, self.objective = _settle_objective(params, objective)
        self.metric = self._checked_metric(self.params.eval_metric)
        self.early_stopping_rounds: int | None = PATIENCE.check(early_stopping_rounds)
        self.objective.check(data)
        if held_out is not None:
            self._check_held_out(held_out)
        elif self.early_stopping_rounds:
            raise Problem("engine.stopping_needs_rows")
        self.booster: Booster
        if isinstance(data, DiskData):
            if cuts is not None or choices:
                raise Problem("engine.features_on_disk")
            self.booster = DiskBooster(data, self.params, self.objective)
        elif self.params.booster == "gblinear":
            self.booster = LinearBooster(data, self.params, self.objective)
        else:
            kind = DartBooster if self.params.booster == "dart" else TreeBooster
            self.booster = kind(
                data, self.params, self.objective, self._checked_cuts(cuts), choices
            )
        self.model: Model = self.booster.model()
        self._curves: dict[tuple[str, bool], list[float]] = {}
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
        objective = self.objective
        if metric is not None and metric not in objective.metrics:
            choices = ", ".join(objective.metrics)
            raise Problem(
                "engine.unsuited_metric", value=metric, objective=objective.name, choices=choices
            )
        return metric or objective.default_metric

    def _check_held_out(self, held_out: Data) -> None:
        found, expected = held_out.feature_count, self.data.feature_count
        try:
            if found != expected:
                raise Problem("engine.feature_count", found=found, expected=expected)
            if isinstance(held_out, DiskData):
                raise Problem("engine.features_on_disk")
            self.objective.check(held_out)
        except Problem as problem:
            raise Problem("engine.in_held_out", problem=problem) from None
        if self.early_stopping_rounds and self.metric == "auc":
            zeros = np.zeros(held_out.row_count)
            if math.isnan(evaluate("auc", self.objective, held_out, zeros)):
                raise Problem("engine.auc_needs_both")

    def _checked_cuts(self, cuts: Sequence[ArrayLike] | None) -> list[Array] | None:
        if cuts is None:
            return None
        if self.params.tree_method != "hist":
            raise Problem("engine.bad_cuts")
        return checked_cuts(cuts, self.data.feature_count)


def _settle_objective(
    params: Params, given: Gradients | Objective | None
) -> tuple[Params, Objective]:
    if not isinstance(params, Params):
        raise Problem("engine.not_params", kind=type(params).__name__)
    if given is None:
        if params.objective == "custom":
            raise Problem("engine.custom_needs_function")
        params = params.effective()
        return params, OBJECTIVES[params.objective](params)
    if not (isinstance(given, Objective) or callable(given)):
        raise Problem("engine.custom_needs_function")
    objective = given if isinstance(given, Objective) else CustomObjective(given)
    name = objective.name if objective.name in OBJECTIVES else "custom"
    if params.objective not in (name, SETTINGS["objective"].default):
        raise Problem("engine.two_objectives", objective=params.objective)
    return replace(params, objective=name).effective(), objective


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
