"""Grows one tree: search the newest nodes, split the ones worth splitting, and go round again."""

import heapq
import math

import numpy as np

from boostscope.engine.compiling import Array, kernel, single
from boostscope.engine.gain import LEAST_GAIN, Rules, best_weight, score
from boostscope.engine.nodes import NODE, Stop, blank_nodes
from boostscope.engine.params import Params
from boostscope.engine.sampling import Sample
from boostscope.engine.search import Search

BLANK = blank_nodes(1)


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
        self._depths, self._stops = self.nodes["depth"], self.nodes["stop"]
        self._max_depth = params.max_depth or rows + 32
        self._eta = float(single(params.eta))
        exact, gamma = params.tree_method == "exact", float(single(params.gamma))
        self._best_first = params.grow_policy == "lossguide" and not exact
        # exact grows regardless of γ and prunes afterwards; the others stop at a weak split.
        self._gamma_to_grow, self._gamma_to_stay = (0.0, gamma) if exact else (gamma, 0.0)

    def grow(self, pairs: Array, sample: Sample) -> Array | None:
        """The tree's nodes, valid until the next call, or None if its numbers overflowed."""
        nodes, rows, search = self.nodes, self.rows, self.search
        plant(nodes, BLANK)
        search.fill_root(nodes, rows, pairs, sample)
        search.start(pairs, sample)
        queue: list[tuple[float, int]] = []
        first, last = 0, 1  # The newest nodes. They are all at one depth.
        while first < last:
            depth = int(self._depths[first])
            if depth == self._max_depth:
                self._stops[first:last] = Stop.MAX_DEPTH.value
            elif last == len(nodes):
                self._stops[first:last] = Stop.MAX_LEAVES.value
            else:
                search.find_splits(nodes, first, last, rows, sample.features(depth, first, last))
            chosen = self._best_leaf(queue, first, last) if self._best_first else (first, last)
            first, last = last, expand(nodes, *chosen, last, self._gamma_to_grow, BLANK)
            if first < last:
                search.divide(nodes, first, last, rows)
        tree = nodes[:last]
        finite = finish(tree, self._gamma_to_grow, self._gamma_to_stay, self._eta, search.rules)
        return tree if finite else None

    def _best_leaf(self, queue: list[tuple[float, int]], first: int, last: int) -> tuple[int, int]:
        """lossguide splits one leaf at a time: the highest gain, then the lowest id."""
        for index, gain in enumerate(self.nodes["gain"][first:last].tolist(), first):
            heapq.heappush(queue, (-gain, index))
        index = heapq.heappop(queue)[1]
        return index, index + 1


@kernel
def plant(nodes: Array, blank: Array) -> None:
    nodes[0] = blank[0]


@kernel
def expand(nodes: Array, first: int, last: int, count: int, gamma: float, blank: Array) -> int:
    """Gives two children to each node first..last that gains enough. Returns the new node count."""
    for index in range(first, last):
        node = nodes[index]
        if node.gain > LEAST_GAIN and node.gain >= gamma and count < len(nodes):
            node.left, node.right = count, count + 1
            for child in range(count, count + 2):
                nodes[child] = blank[0]
                nodes[child].parent, nodes[child].depth = index, node.depth + 1
            left, right = nodes[count], nodes[count + 1]
            left.sum_g, left.sum_h = node.left_g, node.left_h
            right.sum_g, right.sum_h = node.sum_g - node.left_g, node.sum_h - node.left_h
            count += 2
    return count


@kernel
def finish(
    nodes: Array, gamma_to_grow: float, gamma_to_stay: float, eta: float, rules: Rules
) -> bool:
    """Prunes, weighs every node and says why each leaf stopped. Returns whether all is finite."""
    finite = True
    for index in range(len(nodes) - 1, -1, -1):  # Children come after their parents.
        node = nodes[index]
        node.weight = best_weight(node.sum_g, node.sum_h, rules)
        node.value = single(eta) * node.weight
        if node.feature < 0:
            node.gain = 0
        size = abs(node.sum_g) + node.sum_h + abs(node.value) + abs(node.gain)
        finite &= size + score(node.sum_g, node.sum_h, rules) < math.inf
        if node.left >= 0:
            left, right = nodes[node.left], nodes[node.right]
            above_leaves = (left.left < 0 or left.pruned) and (right.left < 0 or right.pruned)
            node.pruned = above_leaves and node.gain < gamma_to_stay
        elif node.stop == Stop.NONE.value:
            if node.gain <= LEAST_GAIN:
                node.stop = Stop.NO_GAIN.value
            elif node.gain < gamma_to_grow:
                node.stop = Stop.BELOW_GAMMA.value
            else:
                node.stop = Stop.MAX_LEAVES.value
    return finite
