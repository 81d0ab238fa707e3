"""What the screen should show, worked out without `story/` or `runs/`.

The engine says only which splits it made. Every sum, gain, weight and loss is plain numpy.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boostscope import engine
from boostscope.datasets import built_in

OWN_SETTINGS = {
    "students": {"base_score": 75.0, "max_depth": 2, "eta": 0.5},
    "three-students": {"base_score": 0.0, "max_depth": 1, "eta": 1.0, "reg_lambda": 0.0},
    "five-students": {
        "objective": "binary:logistic",
        "base_score": 0.5,
        "max_depth": 2,
        "min_child_weight": 0.0,
    },
    "pima": {"objective": "binary:logistic", "max_depth": 3},
}


class Reference:
    """Exact trees under squared error or log loss, with no sampling and no α.

    `settings` are changes to the table's own, and γ is the library's, as in a link.
    """

    def __init__(self, data, *, rounds=3, zeros_missing=True, notation="library", **settings):
        table = built_in(data)
        self.table = table.with_zeros_missing if zeros_missing else table
        self.rows = self.table.training
        self.feature_names = [column.name for column in table.features]
        usual = {"tree_method": "exact", "eta": 0.3, "reg_lambda": 1.0}
        self.params = engine.Params(**usual | OWN_SETTINGS[data] | settings)
        self.model = engine.train(self.rows.X, self.rows.y, self.params, rounds=rounds)
        self.is_logistic = self.params.objective == "binary:logistic"
        self.is_paper = notation == "paper"
        self.scale = 0.5 if self.is_paper else 1
        self.gamma = self.scale * self.params.gamma

    def margins(self, rows, trees):
        start = self.params.base_score
        start = self.rows.y.mean(dtype=float) if start is None else start
        margins = np.full(len(rows), np.log(start / (1 - start)) if self.is_logistic else start)
        for tree in self.model.trees[:trees]:
            margins += tree.value[tree.leaves_of(rows.X)]
        return margins

    def predictions(self, margins):
        return 1 / (1 + np.exp(-margins)) if self.is_logistic else margins

    def losses(self, y, p):
        return -np.log(np.where(y == 1, p, 1 - p)) if self.is_logistic else (y - p) ** 2 / 2

    def metric(self, rows, trees):
        mean = self.losses(rows.y, self.predictions(self.margins(rows, trees))).mean()
        return mean if self.is_logistic else np.sqrt(2 * mean)

    def held_out_right(self, trees):
        rows = self.table.held_out
        return np.sum((self.margins(rows, trees) > 0) == rows.y)


class Round:
    def __init__(self, reference, number):
        self.reference, self.number = reference, number
        self.tree = reference.model.trees[number - 1]
        self.y = reference.rows.y.astype(float)
        self.m = reference.margins(reference.rows, number - 1)
        self.p = reference.predictions(self.m)
        self.g = self.p - self.y
        self.h = self.p * (1 - self.p) if reference.is_logistic else np.ones(len(self.y))

        # By path. `splits` has the pruned ones too, and `leaves` those of the final tree.
        self.nodes, self.splits, self.leaves = {}, {}, {}
        self.visit(0, "", Node(self, np.arange(len(self.y))))
        self.leaf_of = {row: path for path, leaf in self.leaves.items() for row in leaf.rows}
        self.added = np.array([self.leaves[self.leaf_of[row]].value for row in range(len(self.y))])
        self.new_m = self.m + self.added
        self.new_p = reference.predictions(self.new_m)

    def visit(self, index, path, node):
        tree = self.tree
        self.nodes[path] = node
        if tree.is_leaf[index]:
            self.leaves[path] = node
        if tree.left[index] >= 0:
            rule = tree.feature[index], tree.threshold[index], tree.missing_left[index]
            self.splits[path] = split = Split(node, *rule)
            self.visit(tree.left[index], path + "L", split.left)
            self.visit(tree.right[index], path + "R", split.right)

    def is_cut(self, path):
        return any(path.startswith(leaf) for leaf in self.leaves)


class Node:
    def __init__(self, round_, rows):
        self.round, self.rows = round_, rows
        self.params = params = round_.reference.params
        self.G, self.H = round_.g[rows].sum(), round_.h[rows].sum()
        self.w = -self.G / (self.H + params.reg_lambda) if len(rows) else 0.0
        self.similarity = -self.G * self.w
        self.value = params.eta * self.w

    def values(self, feature):
        return self.round.reference.rows.X[self.rows, feature]

    def candidates(self, feature):
        """Every way to part the rows by this feature."""
        values = self.values(feature)
        known = np.unique(values[~np.isnan(values)])
        sides = [False, True] if np.isnan(values).any() else [False]
        splits = [Split(self, feature, cut, side) for side in sides for cut in [*known, np.inf]]
        return [split for split in splits if len(split.left.rows) and len(split.right.rows)]

    def best_gain(self, feature):
        """The most that the feature gains, among the allowed candidates if it has any."""
        candidates = self.candidates(feature)
        allowed = [split for split in candidates if split.is_allowed]
        return max(split.gain for split in allowed or candidates)


@dataclass
class Split:
    node: Node
    feature: int
    threshold: float
    missing_left: bool

    def __post_init__(self):
        values = self.node.values(self.feature)
        below = values < np.float32(self.threshold)
        goes_left = np.where(np.isnan(values), self.missing_left, below)
        self.left = Node(self.node.round, self.node.rows[goes_left])
        self.right = Node(self.node.round, self.node.rows[~goes_left])

    @cached_property
    def gain(self):
        """In the reference's notation."""
        reference = self.node.round.reference
        added = self.left.similarity + self.right.similarity - self.node.similarity
        return added / 2 - reference.gamma if reference.is_paper else added

    @property
    def is_allowed(self):
        return min(self.left.H, self.right.H) >= self.node.params.min_child_weight

    def parts_rows_like(self, other):
        return self.feature == other.feature and np.array_equal(self.left.rows, other.left.rows)
