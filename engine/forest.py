"""Sends many rows down many trees."""

from collections.abc import Sequence

import numpy as np

from boostscope.engine.compiling import Array, aligned_empty, inlined, kernel, single, unsigned
from boostscope.engine.data import refuse_infinite
from boostscope.engine.nodes import NODE, goes_left
from boostscope.engine.threads import share, thread_count

# A block of rows goes down a tree together, a level at a time. No row waits for another, so the
# processor overlaps their steps, and there is no branch for it to guess.
BLOCK = 256
BLOCK_CELLS = 2**16  # A block of a wide table has fewer rows, so that it stays in the cache.
# Near the root it is quicker still to *sweep*: to put each split to the whole block, many rows to
# an instruction, and let only the rows that are at that split act on the answer.
SWEPT_LEVELS = 6
FEWEST_SWEPT_ROWS = 2048
# A leaf is a step whose threshold nothing is below, and whose right child is itself.
STEP = np.dtype(
    [
        ("feature", "u4"),
        ("threshold", "f4"),
        ("right", "u4"),
        ("missing_left", "u2"),
        ("depth", "u2"),
    ]
)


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
        trees = self.steps, self.values, roots, depths, classes, weights
        # Turning a block on its side pays only if enough trees then read it.
        sweeps = len(X) >= FEWEST_SWEPT_ROWS and X.shape[1] <= 4 * len(weights)

        def job(start: int, end: int) -> bool:
            at = aligned_empty((max(16, min(BLOCK, BLOCK_CELLS // X.shape[1])),), np.uint32)
            columns = aligned_empty((X.shape[1], len(at)), np.float32) if sweeps else None
            return _add_trees(*trees, X, start, end, at, columns, margins)

        cells = len(X) * (len(weights) + X.shape[1] // 8)
        if not all(share(job, len(X), thread_count(nthread, cells))):
            refuse_infinite(X)

    def leaves(self, X: Array, tree: int) -> Array:
        """The leaf of one tree that each row reaches."""
        at = np.full(len(X), self.roots[tree], np.uint32)
        descend(self.steps, self.depths[tree], X, at)
        return at.astype(np.intp) - int(self.roots[tree])


@kernel
def _lay_out(nodes: Array, roots: Array, steps: Array, values: Array, depths: Array) -> None:
    for tree in range(len(depths)):
        for index in range(roots[tree], roots[tree + 1]):
            node, step = nodes[index], steps[index]
            values[index], step.depth = node.value, min(node.depth, SWEPT_LEVELS)
            if node.left >= 0 and not node.pruned:
                step.feature, step.threshold = node.feature, node.threshold
                step.right, step.missing_left = roots[tree] + node.right, node.missing_left
                depths[tree] = max(depths[tree], node.depth + 1)
            else:
                step.feature, step.threshold, step.right, step.missing_left = 0, -np.inf, index, 0


@kernel
def descend(steps: Array, levels: int, X: Array, at: Array) -> None:
    """Moves each row of X this many levels down from the step that it is `at`."""
    for _ in range(levels):
        for row in range(len(X)):
            step = steps[at[row]]
            value = X[row, step.feature]
            left = goes_left(value, step.threshold, value != value, step.missing_left)
            at[row] = step.right - left


@inlined
def _is_finite(block: Array) -> bool:
    """Checked here, a table is fetched from memory only once. NaN is missing, not infinite."""
    infinite = False
    for row in range(len(block)):
        for feature in range(block.shape[1]):
            infinite |= abs(block[row, feature]) == single(np.inf)
    return not infinite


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
    columns: Array | None,
    margins: Array,
) -> bool:
    """Returns whether X is finite. Without room for `columns`, nothing is swept."""
    finite = True
    for first in range(start, end, len(at)):
        block = X[first : min(first + len(at), end)]
        finite &= _is_finite(block)
        if columns is not None:
            for feature in range(X.shape[1]):
                for row in range(len(block)):
                    columns[feature, row] = block[row, feature]
        for tree in range(len(weights)):
            weight, target, levels = weights[tree], margins[classes[tree]], depths[tree]
            if weight != 0:
                for row in range(len(at)):
                    at[row] = roots[tree]
                if columns is not None:
                    _sweep(steps, roots[tree], roots[tree + 1], columns, at)
                    levels -= SWEPT_LEVELS
                descend(steps, levels, block, at)
                for row in range(len(block)):
                    target[unsigned(first + row)] += weight * values[at[row]]
    return finite


@inlined
def _sweep(steps: Array, root: int, end: int, columns: Array, at: Array) -> None:
    for index in range(root, end):  # Parents come before their children.
        step = steps[index]
        if step.right != index and step.depth < SWEPT_LEVELS:
            column, threshold = columns[step.feature], step.threshold
            here, right, missing_left = np.uint32(index), step.right, step.missing_left > 0
            for row in range(len(at)):
                value, now = column[row], at[row]
                child = np.uint32(right - goes_left(value, threshold, value != value, missing_left))
                at[row] = max(
                    now, child if now == here else np.uint32(0)
                )  # Written with no branch.
