"""One round of boosting with trees: g and h, then a tree for each class, then new margins."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from boostscope.engine.approx import GlobalSearch, LocalSearch
from boostscope.engine.bins import Bins, bins_from_cuts, quantile_bins
from boostscope.engine.blocks import BlockSearch, block_count
from boostscope.engine.columns import sorted_columns
from boostscope.engine.compiling import Array, read_only, single
from boostscope.engine.data import Data
from boostscope.engine.exact import ExactSearch
from boostscope.engine.few_values import FewValuesSearch, is_few_valued
from boostscope.engine.forest import Forest
from boostscope.engine.gain import rules_of
from boostscope.engine.grower import Grower, most_nodes
from boostscope.engine.hist import HistSearch
from boostscope.engine.model import Model
from boostscope.engine.objectives.base import Objective
from boostscope.engine.overrule import Choices, OverruledGrower
from boostscope.engine.params import Params
from boostscope.engine.sampling import Sample
from boostscope.engine.search import Search
from boostscope.engine.tree import Tree
from boostscope.problem import Problem


class Booster(ABC):
    """Holds the training rows' margins (classes × rows), and moves them a round at a time."""

    def __init__(self, data: Data, params: Params, objective: Objective) -> None:
        self.data, self.params, self.objective = data, params, objective
        self.row_weights = objective.row_weights(data)
        score = objective.starting_score(data) if params.base_score is None else params.base_score
        self.base_scores = np.full(objective.class_count, score, np.float32)
        self.base_margin = objective.margin_of(self.base_scores)
        if not np.isfinite(self.base_margin).all():
            raise Problem("engine.runaway", round=1)
        self.rounds = 0
        self.margins = np.repeat(self.base_margin[:, None], data.row_count, axis=1)

    @abstractmethod
    def boost(self) -> None:
        """Adds one round. If it fails, `recover` must be called before the next."""

    @abstractmethod
    def model(self, best_iteration: int | None = None) -> Model:
        """The rounds so far."""

    def recover(self) -> None:
        """Forgets a round that was cut short."""
        self.margins = self.model().margins(self.data.X, self.rounds)

    def rest(self) -> None:  # noqa: B027
        """Frees the working space until the next round."""

    def advance(self, margins: Array, X: Array) -> Array:
        """Brings other rows' margins from the round before up to date."""
        return self.model().margins(X, self.rounds)

    def gradients(self, margins: Array, pairs: Array | None = None) -> Array:
        """g and h at these margins, as classes × rows × 2."""
        if pairs is None:
            pairs = np.empty((*margins.shape, 2), np.float32)
        if self.params.leaf_method == "line_search":
            self.objective.fill_first_order(self.data, self.row_weights, margins, pairs)
        else:
            self.objective.fill(self.data, self.row_weights, margins, pairs)
        return pairs

    def runaway(self) -> Problem:
        return Problem("engine.runaway", round=self.rounds + 1)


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
        self._grower: Grower | None = None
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
        trees = []
        for class_index in range(len(margins)):
            grower = self._grower_for(class_index)
            sample = Sample(params, data.shape, self.rounds, class_index)
            nodes, margin = grower.grow(pairs[class_index], sample), margins[class_index]
            if nodes is None:
                raise self.runaway()
            if newton is not None:
                self._search_lines(nodes, grower.rows, margin, newton[class_index])
            if isinstance(grower, OverruledGrower):
                grower.set_weights(nodes)
            trees.append(Tree(nodes, data.feature_count))
            if not self._move_margins(grower, trees[-1], sample, margin):
                raise self.runaway()
        return trees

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
        self._grower = self._pairs = None

    def advance(self, margins: Array, X: Array) -> Array:
        self._add_trees(self.trees[-len(margins) :], margins, X)
        return margins

    def _move_margins(self, grower: Grower, tree: Tree, sample: Sample, margins: Array) -> bool:
        """Adds the tree just grown to its class's margins. Returns whether they stay finite."""
        if sample.rows is None:
            return grower.search.add_leaves(grower.nodes[: len(tree)], grower.rows, margins)
        self._add_trees([tree], margins.reshape(1, -1), self.data.X)  # Some rows sat out.
        return bool(np.isfinite(margins).all())

    def _add_trees(self, trees: list[Tree], margins: Array, X: Array) -> None:
        classes, ones = read_only(np.arange(len(trees))), read_only(np.ones(len(trees), np.float32))
        forest = Forest([tree.nodes for tree in trees])
        forest.add_to(margins, X, classes, ones, 0, self.params.nthread)

    def _grower_for(self, class_index: int) -> Grower:
        if choices := self._choices.get((self.rounds, class_index)):
            return OverruledGrower(self._search, self.params, choices)
        # A line search, like a choice made by hand, needs each node's rows in one stretch.
        in_blocks = self.params.leaf_method == "newton"
        self._grower = self._grower or Grower(self._search(self.params, in_blocks))
        return self._grower

    def _search(self, params: Params, in_blocks: bool = False) -> Search:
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
        kind = BlockSearch if in_blocks and block_count(bins) > 1 else HistSearch
        return kind(data, params, capacity, bins)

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
