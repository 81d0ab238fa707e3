"""Remembers what each tree gives each row, for DART, whose trees change weight in every round.

Adding remembered values gives the same margins as walking the trees again, many times quicker.
"""

from collections.abc import Sequence

import numpy as np

from boostscope.engine.categories import forest_of
from boostscope.engine.compiling import Array, kernel
from boostscope.engine.tree import Tree

MOST_VALUES = 2**22


@kernel
def _add_weighted(values: Array, classes: Array, weights: Array, margins: Array) -> None:
    for tree, weight in enumerate(weights):
        if weight != 0:
            mine, target = values[tree], margins[classes[tree]]
            for row in range(len(target)):
                target[row] += weight * mine[row]


class LeafValues:
    """For one table, and trees that are only ever added to."""

    def __init__(self, X: Array, nthread: int) -> None:
        self._X, self._nthread = X, nthread
        self._values, self._most = np.zeros((0, len(X)), np.float32), MOST_VALUES // max(len(X), 1)
        self._known = 0

    def fits(self, trees: int) -> bool:
        return trees <= self._most

    def add_to(self, margins: Array, trees: Sequence[Tree], classes: Array, weights: Array) -> None:
        """Adds weight × leaf to margins[class, row], for one tree per weight."""
        known, count = self._known, len(weights)
        if count > len(self._values):
            more = min(2 * count, self._most) - len(self._values)
            self._values = np.pad(self._values, ((0, more), (0, 0)))
        if count > known:
            forest = forest_of([tree.nodes for tree in trees[known:count]], trees[0].codes)
            forest.add_apart(self._values[known:count], self._X, 0, self._nthread)
            self._known = count
        _add_weighted(self._values, classes, weights, margins)
