"""Lets a person overrule the search at chosen nodes. The same grower does all the rest."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from boostscope.engine.compiling import Array, kernel, single
from boostscope.engine.exact import ExactSearch
from boostscope.engine.gain import LEAST_GAIN, Rules, judge_split, score
from boostscope.engine.grower import Grower, most_nodes
from boostscope.engine.nodes import G, H, Stop, goes_left
from boostscope.engine.params import Params
from boostscope.engine.routing import route_by_value
from boostscope.engine.sampling import Sample
from boostscope.engine.search import Search
from boostscope.engine.setting import LARGEST_FLOAT32


@dataclass(frozen=True)
class HandSplit:
    """Made past any limit but max_leaves, if it has rows on both sides and a finite gain."""

    feature: int
    threshold: float
    missing_left: bool


@dataclass(frozen=True)
class HandLeaf:
    """The node is not split. `weight`, before η, replaces the one that its rows would give it."""

    weight: float | None = None


# By the node's way from the root, such as "LR". A choice for a node that never grows is ignored.
TreeChoices = Mapping[str, HandSplit | HandLeaf]
# By round and class, both from 0.
Choices = Mapping[tuple[int, int], TreeChoices]


@kernel
def try_split(nodes: Array, index: int, rows: Array, X: Array, pairs: Array, rules: Rules) -> int:
    """Fills in the sums and gain of the split that a node names. Returns the rows sent left."""
    node = nodes[index]
    node.left_g = node.left_h = 0.0
    count = 0
    for row in rows[node.start : node.end]:
        value = X[row, node.feature]
        if goes_left(value, node.threshold, value != value, node.missing_left):
            node.left_g += pairs[row, G]
            node.left_h += pairs[row, H]
            count += 1
    sides = node.left_g, node.left_h, node.sum_g - node.left_g, node.sum_h - node.left_h
    node.gain = judge_split(sides, score(node.sum_g, node.sum_h, rules), rules)[0]
    return count


class OverruledSearch(Search):
    """Runs a tree method's search, and then replaces its answer wherever a choice was made."""

    def __init__(self, method: Search, depth_limit: int, choices: TreeChoices) -> None:
        super().__init__(
            method.data, method.params, most_nodes(method.params, method.data.row_count)
        )
        self.method, self.depth_limit, self.choices = method, depth_limit, choices

    def start(self, pairs: Array, sample: Sample) -> None:
        self.method.start(pairs, sample)
        self.pairs = pairs
        self.paths = {0: ""}
        self.true_gains: dict[int, float] = {}

    def find_splits(self, nodes: Array, first: int, last: int, rows: Array, allowed: Array) -> None:
        self.method.find_splits(nodes, first, last, rows, allowed)
        for index in range(first, last):
            node, choice = nodes[index], self.choices.get(self.paths[index])
            if isinstance(choice, HandSplit) and self.impose(choice, nodes, index, rows):
                continue
            if 0 < self.depth_limit <= node["depth"]:
                node["stop"], node["feature"], node["gain"] = Stop.MAX_DEPTH, -1, -np.inf
            elif isinstance(choice, HandLeaf) and node["gain"] > LEAST_GAIN:
                self.true_gains[index] = float(node["gain"])
                node["stop"], node["gain"] = Stop.BY_HAND, 0

    def impose(self, split: HandSplit, nodes: Array, index: int, rows: Array) -> bool:
        if not 0 <= split.feature < self.data.feature_count:
            return False
        trial = np.frombuffer(bytearray(nodes[index : index + 1]), nodes.dtype)
        trial["feature"], trial["threshold"] = split.feature, split.threshold
        trial["missing_left"], trial["presence"] = split.missing_left, False
        left = try_split(trial, 0, rows, self.data.X, self.pairs, self.rules)
        if not (0 < left < trial["end"][0] - trial["start"][0] and np.isfinite(trial["gain"][0])):
            return False
        # While the tree grows, the largest gain there is gets the split past γ and every queue.
        self.true_gains[index] = float(trial["gain"][0])
        trial["gain"] = LARGEST_FLOAT32
        nodes[index] = trial[0]
        return True

    def divide(self, nodes: Array, first: int, last: int, rows: Array) -> None:
        for left in range(first, last, 2):
            path = self.paths[int(nodes["parent"][left])]
            self.paths |= {left: path + "L", left + 1: path + "R"}
        if isinstance(self.method, ExactSearch):
            self.method.divide(nodes, first, last, rows)
        else:  # A threshold chosen by hand need not be the edge of a bin.
            went_left = np.empty(self.data.row_count, np.bool_)
            self.share_rows(route_by_value, nodes, first, last, rows, self.data.X, went_left)


class OverruledGrower(Grower):
    search: OverruledSearch

    def __init__(
        self, make_search: Callable[[Params], Search], params: Params, choices: TreeChoices
    ) -> None:
        depths = [len(path) + 1 for path, made in choices.items() if isinstance(made, HandSplit)]
        room = params.max_depth and max(params.max_depth, *depths, 0)
        method = make_search(replace(params, max_depth=room))
        super().__init__(OverruledSearch(method, params.max_depth, choices))

    def grow(self, pairs: Array, sample: Sample) -> Array | None:
        nodes = super().grow(pairs, sample)
        if nodes is not None:
            for index, gain in self.search.true_gains.items():
                nodes["gain"][index] = gain
        return nodes

    def set_weights(self, nodes: Array) -> None:
        """Comes last, so that a typed weight also replaces the result of a line search."""
        for index, path in self.search.paths.items():
            choice = self.search.choices.get(path)
            if isinstance(choice, HandLeaf) and choice.weight is not None:
                nodes["weight"][index] = choice.weight
                with np.errstate(over="ignore"):  # The caller reports an infinite margin.
                    nodes["value"][index] = single(self.limits.eta) * single(choice.weight)
