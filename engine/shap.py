"""Exact SHAP values of trees, in one walk round each tree.

Suppose that each feature is known with chance t. At a split on a known feature a row takes its own
branch; otherwise it takes both, in proportion to their cover. A feature's Shapley value is what
knowing it adds to the prediction, averaged over t from 0 to 1. That is a polynomial in t of less
than the tree's depth, so Gauss–Legendre quadrature gets the average exactly from a few values of t.

For one feature on the path to a node, let z be the share of cover that passes its splits. The
feature lets through z(1 − t) + t of a row that *agrees* with all those splits, and z(1 − t) of any
other row. A row's *reach* is the product of this over the features.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from boostscope.engine.categories import takes_left
from boostscope.engine.compiling import Array, inlined, kernel
from boostscope.engine.model import Model
from boostscope.engine.nodes import goes_left
from boostscope.engine.threads import share, thread_count

BLOCK = 128


class Path(NamedTuple):
    """The state at each depth of the path from the root, for a block of rows."""

    feature: Array  # Of the split that led here.
    earlier: Array  # The depth that the same feature last led to, or 0.
    share: Array  # z.
    agrees: Array  # Depth × rows.
    reach: Array  # Depth × points × rows.
    below: Array  # Depth × points × rows: the sum of reach × value over the leaves seen below.
    codes: Array  # The model's sets of categories.


@inlined
def _enter(path: Path, depth: int, nodes: Array, index: int, values: Array, points: Array) -> None:
    """Steps down to a node. `values` is features × rows."""
    parent = nodes[nodes[index].parent]
    cover = nodes[parent.left].sum_h + nodes[parent.right].sum_h
    fraction = nodes[index].sum_h / cover if cover > 0 else 0.5
    earlier = depth - 1
    while earlier > 0 and path.feature[earlier] != parent.feature:
        earlier -= 1
    path.feature[depth], path.earlier[depth] = parent.feature, earlier
    path.share[depth] = path.share[earlier] * fraction
    agreed, agrees, column = path.agrees[earlier], path.agrees[depth], values[parent.feature]
    is_left, threshold, missing_left = index == parent.left, parent.threshold, parent.missing_left
    if threshold == threshold:  # A loop of its own, which handles many rows to an instruction.
        for row in range(len(column)):
            left = goes_left(column[row], threshold, column[row] != column[row], missing_left)
            agrees[row] = agreed[row] & (left == is_left)
    else:
        for row in range(len(column)):
            agrees[row] = agreed[row] & (takes_left(parent, column[row], path.codes) == is_left)
    for point, t in enumerate(points):
        before = path.share[earlier] * (1 - t) + t
        unknown = path.share[depth] * (1 - t)
        still, no_longer = (unknown + t) / before, unknown / before
        above, reach = path.reach[depth - 1, point], path.reach[depth, point]
        for row in range(len(column)):
            passed = still if agrees[row] else no_longer
            reach[row] = above[row] * (passed if agreed[row] else fraction)


@inlined
def _leave(
    path: Path, depth: int, sums: Array, scale: float, points: Array, weights: Array, credit: Array
) -> None:
    """Steps back up, crediting the split's feature for the leaves below: `scale` × `sums`."""
    earlier, mine = path.earlier[depth], credit[path.feature[depth]]
    agreed, agrees = path.agrees[earlier], path.agrees[depth]
    z, earlier_z = path.share[depth], path.share[earlier]
    for point, t in enumerate(points):
        # The earlier split on this feature will claim these leaves too, so take its part back.
        claimed = (1 - earlier_z) / (earlier_z * (1 - t) + t)
        still = weights[point] * ((1 - z) / (z * (1 - t) + t) - claimed)
        no_longer = weights[point] * (-1 / (1 - t) - claimed)
        below, above = sums[point], path.below[depth - 1, point]
        for row in range(len(mine)):
            total = scale * below[row]
            rate = still if agrees[row] else no_longer
            mine[row] += total * (rate if agreed[row] else 0.0)
            above[row] += total


@kernel
def _walk(
    nodes: Array,
    tree_weight: float,
    values: Array,
    points: Array,
    weights: Array,
    path: Path,
    credit: Array,
) -> None:
    """Visits every node of one tree, depth first, adding to credit[feature, row]."""
    index = depth = 0
    while True:
        node = nodes[index]
        if depth > 0:
            _enter(path, depth, nodes, index, values, points)
        if node.left >= 0 and not node.pruned:
            for point in range(len(points)):
                for row in range(values.shape[1]):
                    path.below[depth, point, row] = 0.0
            index, depth = node.left, depth + 1
            continue
        sums, scale = path.reach[depth], tree_weight * node.value
        while depth > 0:
            _leave(path, depth, sums, scale, points, weights, credit)
            parent = nodes[index].parent
            if index == nodes[parent].left:
                break
            index, depth = parent, depth - 1
            sums, scale = path.below[depth], 1.0
        if depth == 0:
            return
        index += 1


@kernel
def _explain(
    nodes: Array,
    roots: Array,
    classes: Array,
    tree_weights: Array,
    values: Array,
    points: Array,
    weights: Array,
    path: Path,
    credit: Array,
) -> None:
    for tree in range(len(classes)):
        mine, weight = nodes[roots[tree] : roots[tree + 1]], np.float64(tree_weights[tree])
        _walk(mine, weight, values, points, weights, path, credit[classes[tree]])


@lru_cache(maxsize=16)
def _quadrature(count: int) -> tuple[Array, Array]:
    points, weights = np.polynomial.legendre.leggauss(count)
    return (points + 1) / 2, weights / 2


def tree_contributions(model: Model, X: Array) -> Array:
    """Rows × classes × (features + 1). The last column lacks the starting margin."""
    forest, features, classes = model.forest, model.feature_count, model.class_count
    depth = int(forest.depths.max(initial=1))
    points, weights = _quadrature((min(depth, features) + 1) // 2)
    result = np.empty((len(X), classes, features + 1), np.float32)

    def job(start: int, end: int) -> None:
        shape = depth + 1, len(points), BLOCK
        marks, agrees = np.zeros((2, depth + 1), np.int64), np.ones((depth + 1, BLOCK), np.bool_)
        reach, below = np.ones(shape), np.ones(shape)
        path = Path(marks[0], marks[1], np.ones(depth + 1), agrees, reach, below, model.codes)
        for first in range(start, end, BLOCK):
            rows = slice(first, min(first + BLOCK, end))
            values = X[rows].T.copy()
            credit = np.zeros((classes, *values.shape))
            _explain(
                forest.nodes, forest.roots, model.tree_classes, model.tree_weights,
                values, points, weights, path, credit,
            )  # fmt: skip
            result[rows, :, :features] = credit.transpose(2, 0, 1)

    share(job, len(X), thread_count(model.nthread, len(X) * len(forest.nodes)))
    means = np.zeros(classes)
    shares = np.empty(len(forest.nodes))
    _add_means(forest.nodes, forest.roots, model.tree_classes, model.tree_weights, shares, means)
    result[:, :, features] = means
    return result


@kernel
def _add_means(
    nodes: Array, roots: Array, classes: Array, tree_weights: Array, shares: Array, means: Array
) -> None:
    """Each tree's prediction when nothing is known: its leaves averaged by cover."""
    for tree in range(len(classes)):
        mine = nodes[roots[tree] : roots[tree + 1]]
        shares[0] = tree_weights[tree]
        for index in range(len(mine)):
            node = mine[index]
            is_split = node.left >= 0 and not node.pruned
            if node.left >= 0:
                left, right = mine[node.left].sum_h, mine[node.right].sum_h
                fraction = left / (left + right) if left + right > 0 else 0.5
                shares[node.left] = shares[index] * fraction * is_split
                shares[node.right] = shares[index] * (1 - fraction) * is_split
            if not is_split:
                means[classes[tree]] += shares[index] * node.value
