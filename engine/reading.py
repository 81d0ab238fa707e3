"""Reads an XGBoost JSON model. Nothing in it is trusted, because kernels do not check bounds."""

from typing import Any

import numpy as np

from boostscope.engine.compiling import Array
from boostscope.engine.fields import array, count, field
from boostscope.engine.linear import LinearModel
from boostscope.engine.model import Model
from boostscope.engine.objectives import OBJECTIVES
from boostscope.engine.objectives.base import Objective
from boostscope.engine.objectives.foreign import NEAREST, Foreign
from boostscope.engine.params import Params
from boostscope.engine.reading_trees import MOST_NODES, read_trees
from boostscope.engine.setting import LARGEST_FLOAT32
from boostscope.problem import Problem

MOST_FEATURES = 1_000_000
OBJECTIVE_SETTINGS = {
    "reg_loss_param": "scale_pos_weight",
    "poisson_regression_param": "max_delta_step",
    "pseudo_huber_param": "huber_slope",
}


def _read_objective(source: Any, shape: dict[str, Any]) -> tuple[Objective, Array]:
    own_name = field(source, "name", str)
    name = NEAREST.get(own_name, own_name)
    if name not in OBJECTIVES or name == "custom":
        raise Problem("engine.model_objective", objective=name[:60])
    if count(shape, "num_target", 0, MOST_FEATURES, 1) > 1:
        raise Problem("engine.model_targets")
    settings: dict[str, Any] = {"num_class": count(shape, "num_class", 0, 10_000)}
    for block, setting in OBJECTIVE_SETTINGS.items():
        if block in source:
            text = field(source[block], setting, str)
            settings[setting] = float(array({setting: [text]}, setting, 1, np.float64)[0])
    objective = OBJECTIVES[name](Params(objective=name, **settings))
    if name != own_name:
        objective = Foreign(_plain(source), objective)
    texts = field(shape, "base_score", str).strip("[]").split(",", objective.class_count)
    texts *= objective.class_count if len(texts) == 1 else 1
    scores = array({"base_score": texts}, "base_score", objective.class_count, np.float32)
    with np.errstate(all="ignore"):
        if not np.isfinite(objective.margin_of(scores)).all():
            raise Problem("engine.model_field", name="base_score")
    return objective, scores


def _weight_history(holders: list[dict[str, Any]], trees: int, per_round: int) -> list[Array]:
    """DART's weights, of which only the last are saved. Their holder depends on the release."""
    for holder in holders:
        if trees and holder.get("weight_drop") is not None:
            weights = array(holder, "weight_drop", trees, np.float32)
            return [weights[:end] for end in range(per_round, trees + 1, per_round)]
    return []


def _check_reach(model: Model) -> None:
    """No margin may overflow, nor a SHAP value, which is a difference of two."""
    largest = np.array([np.abs(tree.nodes["value"]).max() for tree in model.trees], np.float64)
    sums = np.bincount(model.tree_classes, largest * np.abs(model.tree_weights), model.class_count)
    if (2 * sums + np.abs(model.base_margin) > LARGEST_FLOAT32).any():
        raise Problem("engine.model_overflows")


def _plain(config: dict[str, Any]) -> dict[str, Any]:
    """An objective's name and blocks of settings, in which the library writes only text."""
    blocks = {name: block for name, block in config.items() if isinstance(block, dict)}
    return {"name": config["name"]} | {
        name: {key: value for key, value in block.items() if isinstance(value, str)}
        for name, block in blocks.items()
    }


def read_model(document: dict[str, Any]) -> Model:
    learner = field(document, "learner", dict)
    shape = field(learner, "learner_model_param", dict)
    features = count(shape, "num_feature", 1, MOST_FEATURES)
    objective, base_scores = _read_objective(field(learner, "objective", dict), shape)
    classes = objective.class_count
    booster = field(learner, "gradient_booster", dict)
    kind = field(booster, "name", str)
    body = field(field(booster, "gbtree", dict) if kind == "dart" else booster, "model", dict)
    if kind == "gblinear":  # Only the last coefficients are saved, so they count as one round.
        weights = array(body, "weights", (features + 1) * classes, np.float32)
        coefficients = weights.reshape(features + 1, classes).T.copy()
        base_scores[:] = base_scores[0]  # The library's gblinear reads only the first.
        return LinearModel(objective, base_scores, [np.zeros_like(coefficients), coefficients])

    sources = field(body, "trees", list)
    trees = read_trees(sources, features)
    layout = field(body, "gbtree_model_param", dict)
    per_round = classes * count(layout, "num_parallel_tree", 1, MOST_NODES, 1)
    history = _weight_history([booster, body], len(sources), per_round)
    attributes = field(learner, "attributes", dict) if "attributes" in learner else {}
    best = count(attributes, "best_iteration", 0, 2**31, -1)
    model = Model(
        objective,
        base_scores,
        features,
        trees,
        weight_history=history,
        trees_per_round=per_round,
        best_iteration=best if 0 <= best < len(sources) // per_round else None,
    )
    tree_classes = array(body, "tree_info", len(sources), np.int64)
    if len(sources) % per_round or (tree_classes != model.tree_classes).any():
        raise Problem("engine.model_field", name="tree_info")
    _check_reach(model)
    return model
