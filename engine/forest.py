"""Sends many rows down many trees."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from boostscope.engine.compiling import Array, aligned_empty, kernel, read_only, unsigned
from boostscope.engine.data import refuse_infinite
from boostscope.engine.nodes import NODE, goes_left
from boostscope.engine.sweep import BATCH, KeyedSteps, is_finite, keyed, sweep_trees
from boostscope.engine.threads import share, thread_count

# A block of rows goes down a tree together, a level at a time. No row waits for another, so the
# processor overlaps their steps, and there is no branch for it to guess.
BLOCK = 256
BLOCK_CELLS = 2**16  # A block of a wide table has fewer rows, so that it stays in the cache.
# With fewer rows × trees than this, the way of `sweep.py` is not worth compiling.
FEWEST_SWEPT = 2**16
VALUES_AT_ONCE = 2**21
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
        trees = self.values, self.roots, self.depths, classes, weights

        def walk(start: int, end: int) -> bool:
            at = np.empty(max(16, min(BLOCK, BLOCK_CELLS // X.shape[1])), np.uint32)
            return _add_trees(self.steps, first, *trees, X, start, end, at, margins)

        def sweep(start: int, end: int) -> bool:
            room = aligned_empty((2 + len(self.keyed.columns), BATCH), np.uint32)
            at, side, keys = room[0], room[1].view(np.float32), room[2:].ravel()
            return sweep_trees(self.keyed, first, *trees, X, start, end, at, side, keys, margins)

        # Making keys pays only if enough trees then read them.
        is_large = len(X) >= BATCH and len(X) * len(weights) >= FEWEST_SWEPT
        job = sweep if is_large and X.shape[1] <= 2 * len(weights) else walk
        cells = len(X) * (len(weights) + X.shape[1] // 8)
        if not all(share(job, len(X), thread_count(nthread, cells))):
            refuse_infinite(X)

    def values_by_tree(self, X: Array, first: int, nthread: int) -> Iterator[Array]:
        """Every row's leaf value, tree by tree from `first`. One pass over X serves several."""
        at_once = min(max(1, VALUES_AT_ONCE // max(len(X), 1)), len(self.depths))
        values = np.empty((at_once, len(X)), np.float32)
        for start in range(first, len(self.depths), at_once):
            count, values[:] = min(at_once, len(self.depths) - start), 0
            self.add_apart(values[:count], X, start, nthread)
            yield from values[:count]

    def add_apart(self, margins: Array, X: Array, first: int, nthread: int) -> None:
        """Adds one tree to each row of `margins`, from the tree `first` on."""
        each, ones = np.arange(len(margins)), np.ones(len(margins), np.float32)
        self.add_to(margins, X, read_only(each), read_only(ones), first, nthread)

    @cached_property
    def keyed(self) -> KeyedSteps:
        return keyed(self.steps, self.nodes["depth"], self.roots)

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
            values[index] = node.value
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


@kernel
def _add_trees(
    steps: Array,
    first_tree: int,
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
) -> bool:
    """Returns whether X is finite."""
    finite = True
    for first in range(start, end, len(at)):
        block = X[first : min(first + len(at), end)]
        finite &= is_finite(block)
        for index in range(len(weights)):
            tree, weight, target = first_tree + index, weights[index], margins[classes[index]]
            if weight != 0:
                for row in range(len(at)):
                    at[row] = roots[tree]
                descend(steps, depths[tree], block, at)
                for row in range(len(block)):
                    target[unsigned(first + row)] += weight * values[at[row]]
    return finite
