"""Splits on sets of categories, which models from elsewhere may have. Listed codes go right.

Such a node has NaN for a threshold. Its set is `codes[node.start : node.end]`, in rising order,
where all the trees of a model share one array of codes. It is empty only if they have no such node.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from boostscope.engine.compiling import Array, inlined, kernel, read_only
from boostscope.engine.data import refuse_infinite
from boostscope.engine.forest import Forest
from boostscope.engine.nodes import goes_left

NO_CODES = read_only(np.zeros(0, np.int32))


@inlined
def is_listed(value: float, codes: Array, low: int, high: int) -> bool:
    """A binary search. Like the library, it takes 2.7 for the code 2."""
    while low < high:
        middle = (low + high) // 2
        if value < codes[middle]:
            high = middle
        elif value >= codes[middle] + 1:
            low = middle + 1
        else:
            return True
    return False


@inlined
def takes_left(node: Any, value: float, codes: Array) -> bool:
    if node.threshold == node.threshold or value != value:
        return goes_left(value, node.threshold, value != value, node.missing_left)
    return not is_listed(value, codes, node.start, node.end)


@kernel
def _find_leaves(nodes: Array, codes: Array, X: Array, leaves: Array) -> None:
    for row in range(len(X)):
        at = 0
        while nodes[at].left >= 0:
            node = nodes[at]
            at = node.left if takes_left(node, X[row, node.feature], codes) else node.right
        leaves[row] = at


class CategoryForest(Forest):
    """Walks one row at a time: the quicker ways know only thresholds."""

    def __init__(self, trees: Sequence[Array], codes: Array) -> None:
        super().__init__(trees)
        self.codes = codes

    def add_to(
        self, margins: Array, X: Array, classes: Array, weights: Array, first: int, nthread: int
    ) -> None:
        refuse_infinite(X)
        for class_index, tree, weight in zip(
            classes, range(first, first + len(weights)), weights, strict=False
        ):
            margins[class_index] += weight * self.values[self.roots[tree] + self.leaves(X, tree)]

    def leaves(self, X: Array, tree: int) -> Array:
        leaves = np.empty(len(X), np.intp)
        _find_leaves(self.nodes[self.roots[tree] : self.roots[tree + 1]], self.codes, X, leaves)
        return leaves


def forest_of(trees: Sequence[Array], codes: Array) -> Forest:
    return CategoryForest(trees, codes) if len(codes) else Forest(trees)
