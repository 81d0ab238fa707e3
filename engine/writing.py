"""Writes a model as the JSON document that XGBoost saves and loads."""

from typing import Any

import numpy as np

from boostscope.engine.compiling import Array
from boostscope.engine.linear import LinearModel
from boostscope.engine.model import Model
from boostscope.engine.setting import LARGEST_FLOAT32
from boostscope.engine.tree import Tree

NO_PARENT = 2**31 - 1


def _numbers(values: Array) -> list[float]:
    """JSON has no infinity. The largest float32 routes every row the same way."""
    numbers: list[float] = np.clip(values, -LARGEST_FLOAT32, LARGEST_FLOAT32).astype(float).tolist()
    return numbers


def _write_tree(tree: Tree, index: int) -> dict[str, Any]:
    """Leaves out what pruning cut off, and closes the gaps in the ids."""
    kept = tree.is_split | tree.is_leaf
    nodes, is_split, new_id = tree.nodes[kept], tree.is_split[kept], np.cumsum(kept) - 1
    has_set = is_split & np.isnan(nodes["threshold"])
    sets = [tree.codes[node["start"] : node["end"]].tolist() for node in nodes[has_set]]
    sizes = [len(codes) for codes in sets]
    conditions = np.where(is_split & ~has_set, nodes["threshold"], nodes["value"])
    return {
        "id": index,
        "tree_param": {
            "num_nodes": str(len(nodes)),
            "num_feature": str(tree.feature_count),
            "num_deleted": "0",
            "size_leaf_vector": "1",
        },
        "left_children": np.where(is_split, new_id[nodes["left"]], -1).tolist(),
        "right_children": np.where(is_split, new_id[nodes["right"]], -1).tolist(),
        "parents": [NO_PARENT, *new_id[nodes["parent"][1:]].tolist()],
        "split_indices": np.where(is_split, nodes["feature"], 0).tolist(),
        "split_conditions": _numbers(conditions),
        "default_left": (is_split & nodes["missing_left"]).astype(int).tolist(),
        "base_weights": _numbers(nodes["weight"]),
        "loss_changes": _numbers(np.where(is_split, nodes["gain"], 0)),
        "sum_hessian": _numbers(nodes["sum_h"]),
        "split_type": has_set.astype(int).tolist(),
        "categories": [code for codes in sets for code in codes],
        "categories_nodes": np.flatnonzero(has_set).tolist(),
        "categories_segments": np.cumsum([0, *sizes])[:-1].tolist(),
        "categories_sizes": sizes,
    }


def _write_booster(model: Model) -> dict[str, Any]:
    if isinstance(model, LinearModel):
        weights = _numbers(model.coefficients.T.ravel())
        return {"name": "gblinear", "model": {"weights": weights, "boosted_rounds": model.rounds}}
    forest = {
        "gbtree_model_param": {
            "num_trees": str(len(model.trees)),
            "num_parallel_tree": str(model.trees_per_round // model.class_count),
        },
        "iteration_indptr": list(range(0, len(model.trees) + 1, model.trees_per_round)),
        "tree_info": model.tree_classes.tolist(),
        "trees": [_write_tree(tree, index) for index, tree in enumerate(model.trees)],
    }
    booster = {"name": "gbtree", "model": forest}
    if not model.weight_history:
        return booster
    # The oldest of the library's three layouts for DART, which the later releases also read.
    return {"name": "dart", "gbtree": booster, "weight_drop": _numbers(model.tree_weights)}


def write_model(model: Model) -> dict[str, Any]:
    # Nine digits tell every float32 apart. Given more, XGBoost 2 silently starts from 0.5.
    scores = [f"{score:.8E}" for score in model.base_scores.tolist()]
    best = model.best_iteration
    return {
        "version": [3, 2, 0],
        "learner": {
            "attributes": {} if best is None else {"best_iteration": str(best)},
            "feature_names": [],
            "feature_types": [],
            "learner_model_param": {
                # XGBoost 2 misreads the bracketed form, so it is used only when needed.
                "base_score": scores[0] if len(set(scores)) == 1 else f"[{','.join(scores)}]",
                "boost_from_average": "0",
                "num_class": str(model.class_count if model.class_count > 1 else 0),
                "num_feature": str(model.feature_count),
                "num_target": "1",
            },
            "objective": model.objective.library_config(),
            "gradient_booster": _write_booster(model),
        },
    }
