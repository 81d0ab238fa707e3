"""One round of boosting with trees: g and h, then a tree for each class, then new margins."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from boostscope.engine.approx import GlobalSearch, LocalSearch
from boostscope.engine.base_booster import Booster
from boostscope.engine.bins import Bins, bins_from_cuts, quantile_bins
from boostscope.engine.block_grower import BlockGrower
from boostscope.engine.blocks import block_count
from boostscope.engine.columns import sorted_columns
from boostscope.engine.compiling import Array, single
from boostscope.engine.data import Data
from boostscope.engine.exact import ExactSearch
from boostscope.engine.few_values import FewValuesSearch, is_few_valued
from boostscope.engine.forest import Forest
from boostscope.engine.gain import rules_of
from boostscope.engine.grower import Grower, most_nodes
from boostscope.engine.hist_search import HistSearch
from boostscope.engine.model import Model
from boostscope.engine.objectives.base import Objective
from boostscope.engine.one_call import OneCallGrower, quickest_grower
from boostscope.engine.overrule import Choices, OverruledGrower
from boostscope.engine.params import Params
from boostscope.engine.sampling import Sample
from boostscope.engine.search import Search
from boostscope.engine.threads import Part, run_parts, thread_count
from boostscope.engine.tree import Tree


class TreeBooster(Booster):
    def __init__(
        self,
        data: Data,
        params: Params,
        objective: Objective,
        cuts: Sequence[Array] | None = None,
        choices: Choices | None = None,
    ) -> None:
        super().__init__(data, params, objective)
        self.trees: list[Tree] = []
        self.weight_history: list[Array] = []
        self.constant_h = objective.constant_h or params.leaf_method == "line_search"
        self._cuts, self._choices = cuts, choices or {}
        self._growers: list[Grower] = []
        self._pairs: Array | None = None

    @cached_property
    def hist_bins(self) -> Bins:
        if self._cuts is not None:
            return bins_from_cuts(self.data.X, self._cuts, self.params.nthread)
        return quantile_bins(self.data, self.params.max_bin, self.params.nthread)

    @cached_property
    def constant_h_bins(self) -> Bins:
        """If h never changes, approx proposes once. Here h is the row's weight."""
        data, weights = self.data, self.row_weights
        if data.weights is not None:
            with np.errstate(over="ignore"):  # The library's product overflows too.
                weights = weights * data.weights
        elif (weights == 1).all():
            return self.hist_bins
        return quantile_bins(data, self.params.max_bin, self.params.nthread, weights)

    def boost(self) -> None:
        self.trees += self.grow_round(self.margins)
        self.rounds += 1

    def grow_round(self, margins: Array) -> list[Tree]:
        """Grows each class's tree from the same margins, and adds their leaves to those."""
        data, params = self.data, self.params
        pairs = self._pairs = self.gradients(margins, self._pairs)
        newton = self.objective.pairs_at(data, margins) if params.leaf_method != "newton" else None
        growers = self._growers = self._growers or self._new_growers()
        if len(margins) == 1:
            return [self._grow_tree(growers[0], 0, margins, pairs, newton)]

        def grow_trees(part: Part) -> list[Tree]:
            grower, classes = growers[part.number], range(*part.of(len(margins)))
            return [self._grow_tree(grower, k, margins, pairs, newton) for k in classes]

        return [tree for trees in run_parts(grow_trees, len(growers)) for tree in trees]

    def _grow_tree(
        self, grower: Grower, class_index: int, margins: Array, pairs: Array, newton: Array | None
    ) -> Tree:
        """`newton` holds the loss's own g and h, if the leaves are to be set by line search."""
        if choices := self._choices.get((self.rounds, class_index)):
            grower = OverruledGrower(self._search, self.params, choices)
        sample = Sample(self.params, self.data.shape, self.rounds, class_index)
        nodes, margin = grower.grow(pairs[class_index], sample), margins[class_index]
        if nodes is None:
            raise self.runaway()
        if newton is not None:
            self._search_lines(nodes, grower.rows, margin, newton[class_index])
        if isinstance(grower, OverruledGrower):
            grower.set_weights(nodes)
        tree = Tree(nodes, self.data.feature_count)
        if not self._move_margins(grower, tree, sample, margin):
            raise self.runaway()
        return tree

    def model(self, best_iteration: int | None = None) -> Model:
        return Model(
            self.objective,
            self.base_scores,
            self.data.feature_count,
            self.trees,
            weight_history=self.weight_history,
            best_iteration=best_iteration,
            nthread=self.params.nthread,
        )

    def recover(self) -> None:
        del self.trees[self.rounds * len(self.margins) :], self.weight_history[self.rounds :]
        super().recover()

    def rest(self) -> None:
        self._growers, self._pairs = [], None

    def advance(self, margins: Array, X: Array) -> Array:
        self._add_trees(self.trees[-len(margins) :], margins, X)
        return margins

    def _move_margins(self, grower: Grower, tree: Tree, sample: Sample, margins: Array) -> bool:
        """Adds the tree just grown to its class's margins. Returns whether they stay finite."""
        if sample.rows is None:
            return grower.add_leaves(len(tree), margins)
        self._add_trees([tree], margins.reshape(1, -1), self.data.X)  # Some rows sat out.
        return bool(np.isfinite(margins).all())

    def _add_trees(self, trees: list[Tree], margins: Array, X: Array) -> None:
        Forest([tree.nodes for tree in trees]).add_apart(margins, X, 0, self.params.nthread)

    def _new_growers(self) -> list[Grower]:
        """Where one tree is too small to share among threads, each takes some of the classes."""
        params, classes = self.params, len(self.margins)
        search = self._search(params)
        # A line search, like a choice made by hand, needs each node's rows in one stretch.
        is_plain = params.leaf_method == "newton"
        if is_plain and type(search) is HistSearch and block_count(search.bins) > 1:
            return [BlockGrower(search)]
        first = quickest_grower(search)
        if not isinstance(first, OneCallGrower):
            return [first]
        threads = min(classes, thread_count(params.nthread, classes * self.data.X.size))
        return [first, *(OneCallGrower(self._search(params)) for _ in range(1, threads))]

    def _search(self, params: Params) -> Search:
        data = self.data
        capacity = most_nodes(params, data.row_count)
        if params.tree_method == "exact":
            has_few = is_few_valued(data, sorted_columns(data, params.nthread)).any()
            return (FewValuesSearch if has_few else ExactSearch)(data, params, capacity)
        if params.tree_method == "approx" and params.proposal == "local":
            return LocalSearch(data, params, capacity, self.constant_h)
        if params.tree_method == "approx" and not self.constant_h:
            return GlobalSearch(data, params, capacity)
        bins = self.hist_bins if params.tree_method == "hist" else self.constant_h_bins
        return HistSearch(data, params, capacity, bins)

    def _search_lines(self, nodes: Array, rows: Array, margin: Array, pairs: Array) -> None:
        """Friedman's second step: each leaf takes the value that suits the loss itself."""
        limit = rules_of(self.params).largest_weight
        for leaf in np.flatnonzero(Tree(nodes, self.data.feature_count).is_leaf):
            mine = rows[nodes["start"][leaf] : nodes["end"][leaf]]
            weights = self.row_weights[mine]
            if weights.any():
                step = self.objective.line_search(
                    self.data.y[mine], margin[mine], weights, pairs[mine]
                )
                with np.errstate(over="ignore"):  # The caller reports an infinite margin.
                    nodes["value"][leaf] = single(self.params.eta) * np.clip(step, -limit, limit)
