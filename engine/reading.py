"""Reads an XGBoost JSON model. Nothing in it is trusted, because kernels do not check bounds."""

from typing import Any

import numpy as np

from boostscope.engine.compiling import Array
from boostscope.engine.linear import LinearModel
from boostscope.engine.model import Model
from boostscope.engine.nodes import blank_nodes
from boostscope.engine.objectives import OBJECTIVES
from boostscope.engine.objectives.base import Objective
from boostscope.engine.params import Params
from boostscope.engine.tree import Tree
from boostscope.problem import Problem

MOST_NODES = 5_000_000
MOST_DEPTH = 1_000
MOST_FEATURES = 1_000_000
OBJECTIVE_SETTINGS = {
    "reg_loss_param": "scale_pos_weight",
    "poisson_regression_param": "max_delta_step",
    "pseudo_huber_param": "huber_slope",
}


def _field(parent: Any, name: str, kind: type) -> Any:
    value = parent.get(name) if isinstance(parent, dict) else None
    if not isinstance(value, kind):
        raise Problem("engine.model_field", name=name)
    return value


def _count(parent: Any, name: str, low: int, high: int, default: int | None = None) -> int:
    """A whole number, which the library writes as text."""
    if default is not None and name not in parent:
        return default
    text = _field(parent, name, str)
    if not (text.isascii() and text.isdigit() and len(text) < 12 and low <= int(text) <= high):
        raise Problem("engine.model_field", name=name)
    return int(text)


def _array(parent: Any, name: str, length: int, kind: type, finite: bool = True) -> Array:
    values = parent.get(name) if isinstance(parent, dict) else None
    try:
        if not isinstance(values, list | np.ndarray) or len(values) != length:
            raise ValueError
        with np.errstate(over="ignore"):
            array: Array = np.fromiter(values, kind, length)
        if finite and not np.isfinite(array).all():
            raise ValueError
    except (TypeError, ValueError, OverflowError):
        raise Problem("engine.model_field", name=name) from None
    return array


def _walk(left: list[int], right: list[int], number: int) -> tuple[list[int], list[int], list[int]]:
    """The nodes that the root reaches, level by level, with each one's new parent and its depth."""
    order, parents, depths, seen = [0], [-1], [0], {0}
    for new_id, old_id in enumerate(order):
        if left[old_id] == -1:
            continue
        for child in (left[old_id], right[old_id]):
            if child in seen or not 0 <= child < len(left):
                raise Problem("engine.model_loops", tree=number, node=old_id)
            seen.add(child)
            order.append(child)
            parents.append(new_id)
            depths.append(depths[new_id] + 1)
    if depths[-1] > MOST_DEPTH:
        raise Problem("engine.model_too_deep", tree=number, limit=MOST_DEPTH)
    return order, parents, depths


def _read_tree(source: Any, size: int, number: int, feature_count: int) -> Tree:
    if _count(source["tree_param"], "size_leaf_vector", 0, MOST_NODES, 1) > 1:
        raise Problem("engine.model_targets")
    left, right = (_array(source, f"{side}_children", size, np.int64) for side in ("left", "right"))
    order, parents, depths = _walk(left.tolist(), right.tolist(), number)

    def read(name: str, kind: type, finite: bool = True) -> Array:
        return _array(source, name, size, kind, finite)[order]

    is_split = left[order] != -1
    if "split_type" in source and read("split_type", np.int64)[is_split].any():
        raise Problem("engine.model_categories", tree=number)
    features, conditions = (
        read("split_indices", np.int64),
        read("split_conditions", np.float32, False),
    )
    covers = read("sum_hessian", np.float32)
    for name, wrong in (
        ("split_indices", is_split & ((features < 0) | (features >= feature_count))),
        ("split_conditions", np.where(is_split, np.isnan(conditions), ~np.isfinite(conditions))),
        ("sum_hessian", covers < 0),
    ):
        if wrong.any():
            raise Problem("engine.model_field", name=name)
    nodes = blank_nodes(len(order))
    nodes["parent"], nodes["depth"] = parents, depths
    nodes["left"][is_split] = np.arange(1, len(order), 2)
    nodes["right"][is_split] = np.arange(2, len(order), 2)
    nodes["feature"] = np.where(is_split, features, -1)
    nodes["threshold"] = np.where(is_split, conditions, 0)
    nodes["value"] = np.where(is_split, 0, conditions)
    nodes["missing_left"] = is_split & (read("default_left", np.int64) != 0)
    nodes["gain"] = np.where(is_split, read("loss_changes", np.float32), 0)
    nodes["weight"], nodes["sum_g"], nodes["sum_h"] = (
        read("base_weights", np.float32),
        np.nan,
        covers,
    )
    return Tree(nodes, feature_count)


def _read_objective(source: Any, shape: dict[str, Any]) -> tuple[Objective, Array]:
    name = _field(source, "name", str)
    if name not in OBJECTIVES or name == "custom":
        raise Problem("engine.model_objective", objective=name[:60])
    if _count(shape, "num_target", 0, MOST_FEATURES, 1) > 1:
        raise Problem("engine.model_targets")
    settings: dict[str, Any] = {"num_class": _count(shape, "num_class", 0, 10_000)}
    for block, setting in OBJECTIVE_SETTINGS.items():
        if block in source:
            text = _field(source[block], setting, str)
            settings[setting] = float(_array({setting: [text]}, setting, 1, np.float64)[0])
    objective = OBJECTIVES[name](Params(objective=name, **settings))
    texts = _field(shape, "base_score", str).strip("[]").split(",", objective.class_count)
    texts *= objective.class_count if len(texts) == 1 else 1
    return objective, _array({"base_score": texts}, "base_score", objective.class_count, np.float32)


def read_model(document: dict[str, Any]) -> Model:
    learner = _field(document, "learner", dict)
    shape = _field(learner, "learner_model_param", dict)
    features = _count(shape, "num_feature", 1, MOST_FEATURES)
    objective, base_scores = _read_objective(_field(learner, "objective", dict), shape)
    classes = objective.class_count
    booster = _field(learner, "gradient_booster", dict)
    kind = _field(booster, "name", str)
    body = _field(_field(booster, "gbtree", dict) if kind == "dart" else booster, "model", dict)
    if kind == "gblinear":  # Only the last coefficients are saved, so they count as one round.
        weights = _array(body, "weights", (features + 1) * classes, np.float32)
        coefficients = weights.reshape(features + 1, classes).T.copy()
        base_scores[:] = base_scores[0]  # The library's gblinear reads only the first.
        return LinearModel(objective, base_scores, [np.zeros_like(coefficients), coefficients])

    sources = _field(body, "trees", list)
    sizes = [_count(_field(s, "tree_param", dict), "num_nodes", 1, 2**31) for s in sources]
    if sum(sizes) > MOST_NODES:
        raise Problem("engine.model_too_large", limit=MOST_NODES)
    layout = _field(body, "gbtree_model_param", dict)
    per_round = classes * _count(layout, "num_parallel_tree", 1, MOST_NODES, 1)
    history: list[Array] = []
    for holder in (booster, body):  # Where DART's weights are depends on the release.
        if (
            "weight_drop" in holder
            and not history
            and sources
            and holder["weight_drop"] is not None
        ):
            weights = _array(holder, "weight_drop", len(sources), np.float32)
            history = [weights[:end] for end in range(per_round, len(sources) + 1, per_round)]
    attributes = _field(learner, "attributes", dict) if "attributes" in learner else {}
    best = _count(attributes, "best_iteration", 0, 2**31, -1)
    model = Model(
        objective,
        base_scores,
        features,
        [_read_tree(source, sizes[i], i + 1, features) for i, source in enumerate(sources)],
        weight_history=history,
        trees_per_round=per_round,
        best_iteration=best if 0 <= best < len(sources) // per_round else None,
    )
    tree_classes = _array(body, "tree_info", len(sources), np.int64)
    if len(sources) % per_round or (tree_classes != model.tree_classes).any():
        raise Problem("engine.model_field", name="tree_info")
    return model
