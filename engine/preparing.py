"""Checks what a training is given, and picks its objective and its booster."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.base_booster import Booster
from boostscope.engine.boosters import TreeBooster
from boostscope.engine.cuts import checked_cuts
from boostscope.engine.dart import DartBooster
from boostscope.engine.data import Data
from boostscope.engine.disk_data import DiskData
from boostscope.engine.linear import LinearBooster
from boostscope.engine.metrics import evaluate
from boostscope.engine.objectives import OBJECTIVES
from boostscope.engine.objectives.base import Objective
from boostscope.engine.objectives.custom import CustomObjective, Gradients
from boostscope.engine.out_of_core import DiskBooster
from boostscope.engine.overrule import Choices
from boostscope.engine.params import SETTINGS, Params
from boostscope.problem import Problem


def settle_objective(
    params: Params, given: Gradients | Objective | None
) -> tuple[Params, Objective]:
    """The effective settings, and the objective that they name or that was given."""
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


def check_held_out(
    held_out: Data | None, data: Data, objective: Objective, watched: str | None
) -> None:
    """`watched` is the metric of early stopping, if that is on."""
    if held_out is None:
        if watched:
            raise Problem("engine.stopping_needs_rows")
        return
    found, expected = held_out.feature_count, data.feature_count
    try:
        if found != expected:
            raise Problem("engine.feature_count", found=found, expected=expected)
        if isinstance(held_out, DiskData):
            raise Problem("engine.features_on_disk")
        objective.check(held_out)
    except Problem as problem:
        raise Problem("engine.in_held_out", problem=problem) from None
    zeros = np.zeros(held_out.row_count)
    if watched == "auc" and math.isnan(evaluate("auc", objective, held_out, zeros)):
        raise Problem("engine.auc_needs_both")


def booster_for(
    data: Data,
    params: Params,
    objective: Objective,
    cuts: Sequence[ArrayLike] | None,
    choices: Choices | None,
) -> Booster:
    if isinstance(data, DiskData):
        if cuts is not None or choices:
            raise Problem("engine.features_on_disk")
        return DiskBooster(data, params, objective)
    if params.booster == "gblinear":
        return LinearBooster(data, params, objective)
    if cuts is not None and params.tree_method != "hist":
        raise Problem("engine.bad_cuts")
    checked = None if cuts is None else checked_cuts(cuts, data.feature_count)
    kind = DartBooster if params.booster == "dart" else TreeBooster
    return kind(data, params, objective, checked, choices)
