"""Recomputes what training saw while it grew one tree, with the functions that training used."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from boostscope.engine.approx import most_bins
from boostscope.engine.bins import bins_from_cuts
from boostscope.engine.boosters import TreeBooster
from boostscope.engine.candidates import Candidates, list_candidates
from boostscope.engine.columns import divide_column, sorted_columns
from boostscope.engine.compiling import Array, read_only
from boostscope.engine.dart import dropped_trees, without
from boostscope.engine.exact import list_thresholds, sum_column
from boostscope.engine.gain import rules_of
from boostscope.engine.hist import build_histogram, sum_bins
from boostscope.engine.nodes import NODE, SUM, G, H
from boostscope.engine.objectives.absolute_error import AbsoluteError
from boostscope.engine.objectives.ranking import QueryPairs, Ranking
from boostscope.engine.params import SETTINGS
from boostscope.engine.routing import join_pieces, route_by_value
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


def checked_index(name: str, index: int, count: int) -> int:
    if not (isinstance(index, int | np.integer) and 0 <= index < count):
        raise Problem("engine.no_such_index", name=name, value=index, count=count)
    return int(index)


class Round:
    """What every booster's round starts from. Margins are rows × classes; indices count from 0.

    `g` and `h` belong to this class and include `row_weights` (sample weight × scale_pos_weight).
    Under DART they come from `margins_for_gradients`, which lacks the `dropped` trees.
    """

    def __init__(self, training: Training, round_index: int, class_index: int = 0) -> None:
        self.training, self.data, self.params = training, training.data, training.params
        self._model = model = training.model
        self.round_index = checked_index("round", round_index, model.rounds)
        self.class_index = checked_index("class", class_index, model.class_count)
        self.row_weights = training.booster.row_weights
        self.tree_weights_before = model.weights_after(self.round_index)
        self.tree_weights_after = model.weights_after(self.round_index + 1)
        margins = model.margins(self.data.X, self.round_index)
        self.margins_before = read_only(margins.T)
        self.dropped: Array = np.empty(0, np.intp)
        if self.params.booster == "dart":
            self.dropped = dropped_trees(self.params, self.round_index, self.tree_weights_before)
            remaining = without(self.tree_weights_before, self.dropped)
            margins = model.weighted_margins(self.data.X, remaining)
        self.margins_for_gradients = read_only(margins.T)
        self._pairs = training.booster.gradients(margins)[self.class_index].copy()
        self.g, self.h = read_only(self._pairs[:, G].copy()), read_only(self._pairs[:, H].copy())

    @cached_property
    def margins_after(self) -> Array:
        """After the whole round: every class has moved."""
        return read_only(self._model.margins(self.data.X, self.round_index + 1).T)

    @property
    def scale(self) -> float | None:
        """This round's S, if absolute error is being smoothed."""
        objective = self.training.objective
        if not isinstance(objective, AbsoluteError) or self.params.leaf_method != "newton":
            return None
        return objective.scale(self.data.y, self.margins_for_gradients, self.row_weights)

    def query_pairs(self, query: int) -> QueryPairs:
        """The pairs behind g and h for the query at this position in the table."""
        objective = self.training.objective
        if not isinstance(objective, Ranking):
            raise Problem("engine.not_ranking", objective=objective.name)
        query = checked_index("query", query, len(self.data.query_starts) - 1)
        return objective.pairs(self.data, self.margins_for_gradients, query)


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
        self._latest: tuple[int, Array, int] | None = None

    def rows(self, node: int) -> Array:
        """The training rows that reach a node of the unpruned tree, sampled or not, in order."""
        return np.flatnonzero(self._reaches(node))

    def features(self, node: int) -> Array:
        """The features that column sampling leaves to a node."""
        node = checked_index("node", node, len(self.tree))
        return np.flatnonzero(self._sample.features(int(self.tree.depth[node]), node, node + 1))

    def subtracted(self, node: int) -> bool:
        """Whether training got the node's histogram as its parent's minus its sibling's."""
        return bool(self.tree.nodes["subtracted"][checked_index("node", node, len(self.tree))])

    def candidates(self, node: int, feature: int, method: str | None = None) -> Candidates:
        """What the run's tree method, or another, tries for this feature in this node."""
        method = SETTINGS["tree_method"].check(method or self.params.tree_method)
        feature = checked_index("feature", feature, self.data.feature_count)
        record = self.tree.nodes[checked_index("node", node, len(self.tree))]
        if method == "exact":
            column = self._column(node, feature)
            sums = empty_sums(len(column))
            distinct = sum_column(column, self._pairs, sums)
            thresholds = np.empty((2, distinct + 1), np.float32)
            if distinct:
                list_thresholds(column, self.data.X, feature, thresholds)
            has_missing = len(column) < self._members(node)[1]
            missing_g = float(record["sum_g"] - sums["g"][distinct]) if has_missing else 0.0
            missing_h = float(record["sum_h"] - sums["h"][distinct]) if has_missing else 0.0
            ascends = bool(sorted_columns(self.data, self.params.nthread).ascends[feature])
            groups = Groups(distinct, has_missing, missing_g, missing_h, ascends)
        else:
            cuts = self._cuts(node, feature, self.params.proposal if method == "approx" else None)
            sums = empty_sums(len(cuts))
            groups = sum_bins(self._cells(node, feature, cuts)[0], len(cuts), sums)
            thresholds = np.full((2, len(cuts) + 1), -np.inf, np.float32)
            thresholds[:, 1:] = cuts
        return list_candidates(record, sums, groups, thresholds, self._rules)

    def standings(self, node: int) -> Standings:
        """What `candidates(node, feature, "hist")` would find best, for all features at once."""
        record = self.tree.nodes[checked_index("node", node, len(self.tree))]
        rows = np.flatnonzero(self._members(node)[0])
        pairs = self._pairs.take(rows, axis=0)
        return standings_of(record, rows, pairs, self._booster.hist_bins, self._rules)

    def cuts(self, node: int, feature: int, proposal: str | None = None) -> Array:
        """The upper ends of the bins, the last of which lies beyond the data.

        By default they are the run's own (under exact, those that hist would use). `proposal`
        asks for the "global" or "local" cuts of approx.
        """
        checked_index("node", node, len(self.tree))
        feature = checked_index("feature", feature, self.data.feature_count)
        if proposal is not None:
            SETTINGS["proposal"].check(proposal)
        elif self.params.tree_method == "approx":
            proposal = self.params.proposal
        return self._cuts(node, feature, proposal)

    def histogram(self, node: int, feature: int, proposal: str | None = None) -> Histogram:
        """G, H and the number of rows in each bin of `cuts(node, feature, proposal)`."""
        cuts = self.cuts(node, feature, proposal)
        cells, codes = self._cells(node, feature, cuts)
        g, h, count = cells["g"].copy(), cells["h"].copy(), np.bincount(codes, minlength=len(cells))
        missing = float(g[-1]), float(h[-1]), int(count[-1])
        return Histogram(cuts, g[:-1], h[:-1], count[:-1], *missing)

    @cached_property
    def _routed(self) -> tuple[Array, Array]:
        """Nodes and rows as the grower would have left them without sampling."""
        count = self.data.row_count
        nodes = np.frombuffer(bytearray(self.tree.nodes), NODE)
        nodes["end"][0] = count
        rows, went_left = np.arange(count, dtype=np.uint32), np.empty(count, np.bool_)
        spare, lefts = np.empty_like(rows), np.empty((1, len(nodes)), np.int64)
        # Batch by batch, a parent has its rows before its children ask for them.
        changes = (np.flatnonzero(np.diff(self.tree.depth)) + 1).tolist()
        for first, last in pairwise([*changes, len(nodes)]):
            route_by_value(nodes, first, last, rows, spare, lefts, 0, self.data.X, went_left)
            join_pieces(nodes, first, last, rows, spare, lefts)
        return nodes, rows

    def _reaches(self, node: int) -> Array:
        nodes, rows = self._routed
        record = nodes[checked_index("node", node, len(nodes))]
        marks = np.zeros(len(rows), np.bool_)
        marks[rows[record["start"] : record["end"]]] = True
        return marks

    def _members(self, node: int) -> tuple[Array, int]:
        """Marks and counts the sampled rows of a node. The latest answer is kept."""
        latest = self._latest
        if latest is None or latest[0] != node:
            marks = self._reaches(node) & self.sampled
            latest = self._latest = node, marks, int(np.count_nonzero(marks))
        return latest[1:]

    def _column(self, node: int, feature: int) -> Array:
        whole = sorted_columns(self.data, self.params.nthread).of(feature)
        column, spare = np.empty_like(whole), np.empty_like(whole)
        return column[: divide_column(whole, column, self._members(node)[0], spare)]

    def _cuts(self, node: int, feature: int, proposal: str | None) -> Array:
        if proposal is None:
            return self._booster.hist_bins.cuts(feature)
        if proposal == "local":
            return self._propose(self._column(node, feature), feature)
        if self._booster.constant_h:
            return self._booster.constant_h_bins.cuts(feature)
        return self._propose(sorted_columns(self.data, self.params.nthread).of(feature), feature)

    def _propose(self, column: Array, feature: int) -> Array:
        weights = sketch_weights(self._pairs, self.data.weights, self._sample.rows)
        cuts = np.empty(most_bins(self.data, self.params), np.float32)
        sketch = empty_sketch(len(column), len(cuts), self._booster.constant_h)
        return cuts[: propose(column, weights, self.data.X, feature, sketch, cuts)]

    def _cells(self, node: int, feature: int, cuts: Array) -> tuple[Array, Array]:
        """The node's histogram of one feature, and the bin of each of its rows."""
        rows = np.flatnonzero(self._members(node)[0])
        own = self._booster.hist_bins if self.params.tree_method == "hist" else None
        if own and np.array_equal(cuts, own.cuts(feature)):
            codes = own.by_feature[feature].take(rows)
        else:
            values = read_only(self.data.X[rows, feature].reshape(-1, 1))
            codes = bins_from_cuts(values, [cuts], 1).by_feature[0]
        cells, each = np.empty((1, len(cuts) + 1), SUM), np.arange(len(rows), dtype=np.uint32)
        build_histogram(cells, 0, 1, each, codes.reshape(-1, 1), self._pairs.take(rows, axis=0))
        return cells[0], codes
