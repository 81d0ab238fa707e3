"""Reads the trees of an XGBoost JSON model, and refuses any that a kernel could not safely walk."""

from typing import Any

import numpy as np

from boostscope.engine.compiling import Array, read_only
from boostscope.engine.fields import array, count, field
from boostscope.engine.nodes import blank_nodes
from boostscope.engine.tree import Tree
from boostscope.problem import Problem

MOST_NODES = 5_000_000
MOST_TREES = 50_000
MOST_DEPTH = 250
# The library takes larger codes for no category at all.
LAST_CODE = 2**24 - 1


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
    features, covers = read("split_indices", np.int64), read("sum_hessian", np.float32)
    conditions = read("split_conditions", np.float32, finite=False)
    is_unusable = np.where(is_split, np.isnan(conditions), ~np.isfinite(conditions))
    for name, wrong in (
        ("split_indices", is_split & ((features < 0) | (features >= feature_count))),
        ("split_conditions", is_unusable & ~has_set),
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
    nodes["weight"] = read("base_weights", np.float32)
    nodes["sum_g"], nodes["sum_h"] = np.nan, covers
    if has_set.any():
        spans = _read_sets(source, np.array(order)[has_set].tolist(), codes)
        nodes["start"][has_set], nodes["end"][has_set] = np.transpose(spans)
        nodes["threshold"][has_set] = np.nan
    return nodes


def read_trees(sources: list[Any], feature_count: int) -> list[Tree]:
    if len(sources) > MOST_TREES:
        raise Problem("engine.model_too_many_trees", limit=MOST_TREES)
    sizes = [count(field(s, "tree_param", dict), "num_nodes", 1, 2**31) for s in sources]
    if sum(sizes) > MOST_NODES:
        raise Problem("engine.model_too_large", limit=MOST_NODES)
    codes: list[int] = []
    trees = [_read_nodes(s, sizes[i], i + 1, feature_count, codes) for i, s in enumerate(sources)]
    has_sets = any(np.isnan(nodes["threshold"]).any() for nodes in trees)
    shared = read_only(np.array([*codes, 0] if has_sets else [], np.int32))  # Sets can be empty.
    return [Tree(nodes, feature_count, shared) for nodes in trees]
