"""Grows one tree: search the newest nodes, split the ones worth splitting, and go round again."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from boostscope.engine.best_first import best_leaf
from boostscope.engine.compiling import Array, any_int, pasted, single
from boostscope.engine.gain import LEAST_GAIN, Rules, best_weight
from boostscope.engine.nodes import BLANK, NODE, Stop
from boostscope.engine.params import Params
from boostscope.engine.sampling import Sample
from boostscope.engine.search import Search

# What a tree method does to the nodes first..last: `work(method, nodes, first, last, rows)`.
Work = Callable[[Any, Array, int, int, Array], None]


class Limits(NamedTuple):
    max_depth: int
    # exact grows regardless of γ and prunes afterwards; the others stop at a weak split.
    gamma_to_grow: float
    gamma_to_stay: float
    eta: float


def grow_nodes(
    find_splits: Work,
    divide: Work,
    method: Any,
    nodes: Array,
    rows: Array,
    queue: Array | None,
    limits: Limits,
) -> int:
    """Grows the root into a tree, and counts its nodes. Only lossguide has a `queue`."""
    first, last = any_int(0), any_int(1)  # The newest nodes. They are all at one depth.
    while first < last:
        if has_room(nodes, first, last, limits.max_depth):
            find_splits(method, nodes, first, last, rows)
        first, last = last, split_next(nodes, first, last, queue, limits.gamma_to_grow)
        if first < last:
            divide(method, nodes, first, last, rows)
    return last


def most_nodes(params: Params, rows: int) -> int:
    """Room for the largest tree that these settings allow."""
    leaves = rows + 32  # Rounding can, rarely, make a leaf without rows.
    if params.max_depth:
        leaves = min(leaves, 2 ** min(params.max_depth, 31))
    if params.max_leaves and params.tree_method != "exact":
        leaves = min(leaves, params.max_leaves)
    return 2 * leaves - 1


class Grower:
    """Serves every tree method. Its arrays are reused from tree to tree."""

    def __init__(self, search: Search) -> None:
        params, rows = search.params, search.data.row_count
        self.search = search
        self.nodes = np.empty(most_nodes(params, rows), NODE)
        self.rows = np.empty(rows, np.uint32)
        exact, gamma = params.tree_method == "exact", float(single(params.gamma))
        gammas = (0.0, gamma) if exact else (gamma, 0.0)
        self.limits = Limits(params.max_depth or rows + 32, *gammas, float(single(params.eta)))
        best_first = params.grow_policy == "lossguide" and not exact
        self.queue = np.empty(len(self.nodes), np.int32) if best_first else None

    def grow(self, pairs: Array, sample: Sample) -> Array | None:
        """The tree's nodes, valid until the next call, or None if their numbers are not finite."""
        nodes, rows, search = self.nodes, self.rows, self.search

        def find_splits(search: Search, nodes: Array, first: int, last: int, rows: Array) -> None:
            allowed = sample.features(int(nodes["depth"][first]), first, last)
            search.find_splits(nodes, first, last, rows, allowed)

        search.fill_root(nodes, rows, pairs, sample)
        search.start(pairs, sample)
        divide = type(search).divide
        count = grow_nodes(find_splits, divide, search, nodes, rows, self.queue, self.limits)
        return nodes[:count] if finish(nodes[:count], self.limits, search.rules) else None

    def add_leaves(self, count: int, margins: Array) -> bool:
        """Adds the latest tree, of `count` nodes, to the margins. Says if they stay finite."""
        return self.search.add_leaves(self.nodes[:count], self.rows, margins)


@pasted
def has_room(nodes: Array, first: int, last: int, max_depth: int) -> bool:
    """Whether the newest nodes may have children. If not, it notes why."""
    is_deepest = nodes[first].depth == max_depth
    if not is_deepest and last < len(nodes):
        return True
    for index in range(first, last):
        nodes[index].stop = Stop.MAX_DEPTH.value if is_deepest else Stop.MAX_LEAVES.value
    return False


@pasted
def split_next(nodes: Array, first: int, last: int, queue: Array | None, gamma: float) -> int:
    """Splits all the newest nodes, or the queue's best leaf. Returns the new node count."""
    start, end = first, last
    if queue is not None:
        start = best_leaf(queue, nodes, first, last)
        end = start + 1
    return expand(nodes, start, end, last, gamma)


@pasted
def expand(nodes: Array, first: int, last: int, count: int, gamma: float) -> int:
    """Gives two children to each node first..last that gains enough. Returns the new node count."""
    for index in range(first, last):
        node = nodes[index]
        if node.gain > LEAST_GAIN and node.gain >= gamma and count < len(nodes):
            node.left, node.right = count, count + 1
            for child in range(count, count + 2):
                nodes[child] = BLANK[0]
                nodes[child].parent, nodes[child].depth = index, node.depth + 1
            left, right = nodes[count], nodes[count + 1]
            left.sum_g, left.sum_h = node.left_g, node.left_h
            right.sum_g, right.sum_h = node.sum_g - node.left_g, node.sum_h - node.left_h
            count += 2
    return count


@pasted
def finish(nodes: Array, limits: Limits, rules: Rules) -> bool:
    """Prunes, weighs every node and says why each leaf stopped. Returns whether all is finite."""
    finite = True
    for index in range(len(nodes) - 1, -1, -1):  # Children come after their parents.
        node = nodes[index]
        node.weight = best_weight(node.sum_g, node.sum_h, rules)
        node.value = single(limits.eta) * node.weight
        if node.feature < 0:
            node.gain = 0
        finite &= abs(node.sum_g) + node.sum_h + abs(node.value) < math.inf
        if node.left >= 0:
            left, right = nodes[node.left], nodes[node.right]
            above_leaves = (left.left < 0 or left.pruned) and (right.left < 0 or right.pruned)
            node.pruned = above_leaves and node.gain < limits.gamma_to_stay
        elif node.stop == Stop.NONE.value:
            if node.gain <= LEAST_GAIN:
                node.stop = Stop.NO_GAIN.value
            elif node.gain < limits.gamma_to_grow:
                node.stop = Stop.BELOW_GAMMA.value
            else:
                node.stop = Stop.MAX_LEAVES.value
    return finite
