"""Sends many rows down many trees."""

from collections.abc import Sequence

import numpy as np

from boostscope.engine.compiling import Array, kernel, unsigned
from boostscope.engine.nodes import NODE, goes_left
from boostscope.engine.threads import share, thread_count

# A block of rows goes down a tree together, a level at a time. No row waits for another, so the
# processor overlaps their steps, and there is no branch for it to guess.
BLOCK = 128
# A leaf is a step whose threshold nothing is below, and whose right child is itself.
STEP = np.dtype([("feature", "u4"), ("threshold", "f4"), ("right", "u4"), ("missing_left", "u4")])


class Forest:
    """Trees laid end to end, in the form that is quickest to walk."""

    def __init__(self, trees: Sequence[Array]) -> None:
        self.nodes: Array = np.frombuffer(b"".join(tree.data for tree in trees), NODE)
        self.roots = np.cumsum([0, *map(len, trees)])
        self.steps = np.empty(len(self.nodes), STEP)
        self.values = np.empty(len(self.nodes), np.float32)
        self.depths = np.zeros(len(trees), np.int64)
        _lay_out(self.nodes, self.roots, self.steps, self.values, self.depths)

    def add_to(
        self, margins: Array, X: Array, classes: Array, weights: Array, first: int, nthread: int
    ) -> None:
        """Adds weight × leaf to margins[class, row], for one tree per weight from `first` on."""
        roots, depths = self.roots[first:], self.depths[first:]

        def job(start: int, end: int) -> None:
            at = np.empty(BLOCK, np.uint32)
            _add_trees(
                self.steps, self.values, roots, depths, classes, weights, X, start, end, at, margins
            )

        share(job, len(X), thread_count(nthread, 4 * len(X) * len(weights)))

    def leaves(self, X: Array, tree: int) -> Array:
        """The leaf of one tree that each row reaches."""
        at = np.empty(len(X), np.uint32)
        descend(self.steps, self.roots[tree], self.depths[tree], X, at)
        return at.astype(np.intp) - int(self.roots[tree])


@kernel
def _lay_out(nodes: Array, roots: Array, steps: Array, values: Array, depths: Array) -> None:
    for tree in range(len(depths)):
        for index in range(roots[tree], roots[tree + 1]):
            node, step = nodes[index], steps[index]
            values[index] = node.value
            if node.left >= 0 and not node.pruned:
                step.feature, step.threshold = node.feature, node.threshold
                step.right, step.missing_left = roots[tree] + node.right, node.missing_left
                depths[tree] = max(depths[tree], node.depth + 1)
            else:
                step.feature, step.threshold, step.right, step.missing_left = 0, -np.inf, index, 0


@kernel
def descend(steps: Array, root: int, depth: int, X: Array, at: Array) -> None:
    """Leaves in `at` the step that each row of X ends on."""
    for row in range(len(X)):
        at[row] = root
    for _ in range(depth):
        for row in range(len(X)):
            step = steps[at[row]]
            value = X[row, step.feature]
            left = goes_left(value, step.threshold, value != value, step.missing_left)
            at[row] = step.right - left


@kernel
def _add_trees(
    steps: Array,
    values: Array,
    roots: Array,
    depths: Array,
    classes: Array,
    weights: Array,
    X: Array,
    start: int,
    end: int,
    at: Array,
    margins: Array,
) -> None:
    for first in range(start, end, BLOCK):
        block = X[first : min(first + BLOCK, end)]
        for tree in range(len(weights)):
            weight, target = weights[tree], margins[classes[tree]]
            if weight != 0:
                descend(steps, roots[tree], depths[tree], block, at)
                for row in range(len(block)):
                    target[unsigned(first + row)] += weight * values[at[row]]
