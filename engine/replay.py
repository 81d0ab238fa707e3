"""Recomputes what training saw while it grew one tree, with the functions that training used."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boostscope.engine.approx import most_bins
from boostscope.engine.bins import Bins
from boostscope.engine.boosters import TreeBooster
from boostscope.engine.candidates import Candidates, list_candidates
from boostscope.engine.columns import ascends, divide_column, sorted_column, sorted_columns
from boostscope.engine.compiling import Array, read_only
from boostscope.engine.exact import list_thresholds, sum_column
from boostscope.engine.gain import rules_of
from boostscope.engine.hist import build_histogram, sum_bins
from boostscope.engine.node_rows import NodeRows
from boostscope.engine.nodes import SUM
from boostscope.engine.params import SETTINGS
from boostscope.engine.round import Round, checked_index
from boostscope.engine.sampling import Sample
from boostscope.engine.scan import Groups, empty_sums
from boostscope.engine.sketch import empty_sketch, propose, sketch_weights
from boostscope.engine.standings import Standings, standings_of
from boostscope.engine.training import Training
from boostscope.problem import Problem


@dataclass(frozen=True)
class Histogram:
    """One feature in one node, over the sampled rows. Bin b ends just below `cuts[b]`."""

    cuts: Array
    g: Array
    h: Array
    count: Array
    missing_g: float
    missing_h: float
    missing_count: int


class Replay(Round):
    """One tree of a run. `sampled` marks the rows that it was grown on."""

    def __init__(self, training: Training, round_index: int, class_index: int = 0) -> None:
        if not isinstance(training.booster, TreeBooster):
            raise Problem("engine.no_trees")
        super().__init__(training, round_index, class_index)
        self._booster, self._rules = training.booster, rules_of(self.params)
        self.tree = self._model.trees[self.round_index * self._model.class_count + self.class_index]
        self._sample = Sample(self.params, self.data.X.shape, self.round_index, self.class_index)
        drawn = self._sample.rows
        self.sampled = read_only(np.ones(self.data.row_count, np.bool_) if drawn is None else drawn)
        self._latest: tuple[int, Array, Array] | None = None

    def rows(self, node: int) -> Array:
        """The training rows that reach a node of the unpruned tree, sampled or not, in order."""
        return self._routed.rows(self._index(node))

    def features(self, node: int) -> Array:
        """The features that column sampling leaves to a node."""
        node = self._index(node)
        return np.flatnonzero(self._sample.features(int(self.tree.depth[node]), node, node + 1))

    def subtracted(self, node: int) -> bool:
        """Whether training got the node's histogram as its parent's minus its sibling's."""
        return bool(self.tree.nodes["subtracted"][self._index(node)])

    def candidates(self, node: int, feature: int, method: str | None = None) -> Candidates:
        """What the run's tree method, or another, tries for this feature in this node."""
        method = SETTINGS["tree_method"].check(method or self.params.tree_method)
        feature = checked_index("feature", feature, self.data.feature_count)
        record = self.tree.nodes[self._index(node)]
        if method == "exact":
            return list_candidates(record, *self._by_value(node, feature), self._rules)
        cuts = self._cuts(node, feature, self.params.proposal if method == "approx" else None)
        sums, thresholds = empty_sums(len(cuts)), np.full((2, len(cuts) + 1), -np.inf, np.float32)
        groups = sum_bins(self._cells(node, self._codes(feature, cuts), len(cuts)), len(cuts), sums)
        thresholds[:, 1:] = cuts
        return list_candidates(record, sums, groups, thresholds, self._rules)

    def standings(self, node: int) -> Standings:
        """What `candidates(node, feature, "hist")` would find best, for all features at once."""
        record, rows = self.tree.nodes[self._index(node)], self._members(node)[1]
        pairs = self._pairs.take(rows, axis=0)
        return standings_of(record, rows, pairs, self._booster.hist_bins, self._rules)

    def cuts(self, node: int, feature: int, proposal: str | None = None) -> Array:
        """The upper ends of the bins, the last of which lies beyond the data.

        By default they are the run's own (under exact, those that hist would use). `proposal`
        asks for the "global" or "local" cuts of approx.
        """
        self._index(node)
        feature = checked_index("feature", feature, self.data.feature_count)
        if proposal is not None:
            SETTINGS["proposal"].check(proposal)
        elif self.params.tree_method == "approx":
            proposal = self.params.proposal
        return self._cuts(node, feature, proposal)

    def histogram(self, node: int, feature: int, proposal: str | None = None) -> Histogram:
        """G, H and the number of rows in each bin of `cuts(node, feature, proposal)`."""
        cuts = self.cuts(node, feature, proposal)
        codes = self._codes(feature, cuts)
        cells = self._cells(node, codes, len(cuts))
        g, h = cells["g"].copy(), cells["h"].copy()
        count = np.bincount(codes.take(self._members(node)[1]), minlength=len(cells))
        missing = float(g[-1]), float(h[-1]), int(count[-1])
        return Histogram(cuts, g[:-1], h[:-1], count[:-1], *missing)

    def _index(self, node: int) -> int:
        return checked_index("node", node, len(self.tree))

    @cached_property
    def _routed(self) -> NodeRows:
        return NodeRows(self.tree, self.data.X)

    def _members(self, node: int) -> tuple[Array, Array]:
        """Marks and lists the sampled rows of a node. The latest answer is kept."""
        latest = self._latest
        if latest is None or latest[0] != node:
            marks = self._routed.marks(node) & self.sampled
            latest = self._latest = node, marks, np.flatnonzero(marks).astype(np.uint32)
        return latest[1:]

    def _by_value(self, node: int, feature: int) -> tuple[Array, Groups, Array]:
        """The running sums, groups and thresholds of the exact method."""
        record, whole = self.tree.nodes[node], self._whole_column(feature)
        column = self._part_of(whole, node)
        sums = empty_sums(len(column))
        distinct = sum_column(column, self._pairs, sums)
        thresholds = np.empty((2, distinct + 1), np.float32)
        if distinct:
            list_thresholds(column, self.data.X, feature, thresholds)
        has_missing = len(column) < len(self._members(node)[1])
        missing_g = float(record["sum_g"] - sums["g"][distinct]) if has_missing else 0.0
        missing_h = float(record["sum_h"] - sums["h"][distinct]) if has_missing else 0.0
        groups = Groups(distinct, has_missing, missing_g, missing_h, ascends(whole, len(self.g)))
        return sums, groups, thresholds

    def _whole_column(self, feature: int) -> Array:
        """`hist` has no sorted columns, and one feature is no reason to sort them all."""
        if self.params.tree_method == "hist":
            return sorted_column(self.data.X, feature)
        return sorted_columns(self.data, self.params.nthread).of(feature)

    def _part_of(self, whole: Array, node: int) -> Array:
        column, spare = np.empty_like(whole), np.empty_like(whole)
        return column[: divide_column(whole, column, self._members(node)[0], spare)]

    def _cuts(self, node: int, feature: int, proposal: str | None) -> Array:
        if proposal is None:
            return self._booster.hist_bins.cuts(feature)
        if proposal == "local":
            return self._propose(self._part_of(self._whole_column(feature), node), feature)
        if self._booster.constant_h:
            return self._booster.constant_h_bins.cuts(feature)
        return self._propose(self._whole_column(feature), feature)

    def _propose(self, column: Array, feature: int) -> Array:
        weights = sketch_weights(self._pairs, self.data.weights, self._sample.rows)
        cuts = np.empty(most_bins(self.data, self.params), np.float32)
        sketch = empty_sketch(len(column), len(cuts), self._booster.constant_h)
        return cuts[: propose(column, weights, self.data.X, feature, sketch, cuts)]

    def _codes(self, feature: int, cuts: Array) -> Array:
        """Every row's bin under these cuts."""
        own = self._booster.hist_bins if self.params.tree_method == "hist" else None
        if own and np.array_equal(cuts, own.cuts(feature)):
            return np.asarray(own.by_feature[feature])
        bins = Bins.on_cuts(self.data.row_count, [cuts], has_missing=np.ones(1, np.bool_))
        bins.fill(read_only(self.data.X[:, [feature]]), nthread=1)
        return np.asarray(bins.by_feature[0])

    def _cells(self, node: int, codes: Array, bins: int) -> Array:
        """The node's histogram of one feature."""
        cells = np.empty((1, bins + 1), SUM)
        build_histogram(cells, 0, 1, self._members(node)[1], codes.reshape(-1, 1), self._pairs)
        return np.asarray(cells[0])
