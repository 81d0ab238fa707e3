"""Reads an XGBoost JSON model. Nothing in it is trusted, because kernels do not check bounds."""

from typing import Any

import numpy as np

from boostscope.engine.categories import NO_CODES
from boostscope.engine.compiling import Array, read_only
from boostscope.engine.fields import array, count, field
from boostscope.engine.linear import LinearModel
from boostscope.engine.model import Model
from boostscope.engine.nodes import blank_nodes
from boostscope.engine.objectives import OBJECTIVES
from boostscope.engine.objectives.base import Objective
from boostscope.engine.objectives.foreign import NEAREST, Foreign
from boostscope.engine.params import Params
from boostscope.engine.tree import Tree
from boostscope.problem import Problem

MOST_NODES = 5_000_000
MOST_TREES = 50_000
MOST_DEPTH = 250
# The library takes larger codes for no category at all.
LAST_CODE = 2**24 - 1
MOST_FEATURES = 1_000_000
OBJECTIVE_SETTINGS = {
    "reg_loss_param": "scale_pos_weight",
    "poisson_regression_param": "max_delta_step",
    "pseudo_huber_param": "huber_slope",
}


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


def _read_sets(source: Any, wanted: list[int], codes: list[int]) -> list[tuple[int, int]]:
    """Adds the categories of the wanted nodes to `codes`, and says where each node's are."""
    listed, owners = (array(source, f"categories{s}", None, np.int64) for s in ("", "_nodes"))
    starts = array(source, "categories_segments", len(owners), np.int64)
    sizes = array(source, "categories_sizes", len(owners), np.int64)
    place = {owner: at for at, owner in enumerate(owners.tolist())}
    if (
        not place.keys() >= set(wanted)
        or ((listed < 0) | (listed > LAST_CODE)).any()
        or ((starts < 0) | (sizes < 0) | (starts > len(listed) - sizes)).any()
        or sizes.sum() > len(listed)
    ):
        raise Problem("engine.model_field", name="categories")
    spans = []
    for at in map(place.__getitem__, wanted):
        codes += sorted(listed[starts[at] : starts[at] + sizes[at]].tolist())
        spans.append((len(codes) - int(sizes[at]), len(codes)))
    return spans


def _read_nodes(source: Any, size: int, number: int, feature_count: int, codes: list[int]) -> Array:
    if count(source["tree_param"], "size_leaf_vector", 0, MOST_NODES, 1) > 1:
        raise Problem("engine.model_targets")
    left, right = (array(source, f"{side}_children", size, np.int64) for side in ("left", "right"))
    order, parents, depths = _walk(left.tolist(), right.tolist(), number)

    def read(name: str, kind: type, finite: bool = True) -> Array:
        return array(source, name, size, kind, finite)[order]

    is_split = left[order] != -1
    has_set = is_split & (read("split_type", np.int64) != 0 if "split_type" in source else False)
    features, conditions = (
        read("split_indices", np.int64),
        read("split_conditions", np.float32, False),
    )
    covers = read("sum_hessian", np.float32)
    for name, wrong in (
        ("split_indices", is_split & ((features < 0) | (features >= feature_count))),
        (
            "split_conditions",
            ~has_set & np.where(is_split, np.isnan(conditions), ~np.isfinite(conditions)),
        ),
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
    if has_set.any():
        spans = _read_sets(source, np.array(order)[has_set].tolist(), codes)
        nodes["start"][has_set], nodes["end"][has_set] = np.transpose(spans)
        nodes["threshold"][has_set] = np.nan
    return nodes


def _read_trees(sources: list[Any], feature_count: int) -> list[Tree]:
    if len(sources) > MOST_TREES:
        raise Problem("engine.model_too_many_trees", limit=MOST_TREES)
    sizes = [count(field(s, "tree_param", dict), "num_nodes", 1, 2**31) for s in sources]
    if sum(sizes) > MOST_NODES:
        raise Problem("engine.model_too_large", limit=MOST_NODES)
    codes: list[int] = []
    trees = [_read_nodes(s, sizes[i], i + 1, feature_count, codes) for i, s in enumerate(sources)]
    has_sets = any(np.isnan(nodes["threshold"]).any() for nodes in trees)
    shared = read_only(np.array(codes, np.int32)) if has_sets else NO_CODES
    return [Tree(nodes, feature_count, shared) for nodes in trees]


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
        objective = Foreign(source, objective)
    texts = field(shape, "base_score", str).strip("[]").split(",", objective.class_count)
    texts *= objective.class_count if len(texts) == 1 else 1
    scores = array({"base_score": texts}, "base_score", objective.class_count, np.float32)
    with np.errstate(all="ignore"):
        if not np.isfinite(objective.margin_of(scores)).all():
            raise Problem("engine.model_field", name="base_score")
    return objective, scores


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
    trees = _read_trees(sources, features)
    layout = field(body, "gbtree_model_param", dict)
    per_round = classes * count(layout, "num_parallel_tree", 1, MOST_NODES, 1)
    history: list[Array] = []
    for holder in (booster, body):  # Where DART's weights are depends on the release.
        if (
            "weight_drop" in holder
            and not history
            and sources
            and holder["weight_drop"] is not None
        ):
            weights = array(holder, "weight_drop", len(sources), np.float32)
            history = [weights[:end] for end in range(per_round, len(sources) + 1, per_round)]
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
    return model
