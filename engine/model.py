"""A trained model: a starting prediction plus a weighted sum of trees, or plus a line."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.categories import NO_CODES, forest_of
from boostscope.engine.compiling import Array, read_only
from boostscope.engine.data import checked_features, feature_table
from boostscope.engine.forest import Forest
from boostscope.engine.leaf_values import LeafValues
from boostscope.engine.objectives.base import Objective
from boostscope.engine.setting import Setting
from boostscope.engine.tree import Tree

IMPORTANCES = ("weight", "gain", "cover", "total_gain", "total_cover")


class Model:
    """It never changes, so threads may share it.

    `trees` is round-major, `trees_per_round` to a round, and tree t adds to the margin of class
    `tree_classes[t]`. `base_score` is a float, or under softmax an array of one margin a class.
    """

    def __init__(
        self,
        objective: Objective,
        base_scores: Array,
        feature_count: int,
        trees: Sequence[Tree] = (),
        *,
        weight_history: Sequence[Array] = (),
        trees_per_round: int | None = None,
        best_iteration: int | None = None,
        nthread: int = 0,
    ) -> None:
        self.objective, self.feature_count = objective, feature_count
        self.class_count = objective.class_count
        self.base_scores = read_only(base_scores)
        self.base_score: Any = self.base_scores if self.class_count > 1 else float(base_scores[0])
        self.base_margin = read_only(objective.margin_of(base_scores))
        self.trees = tuple(trees)
        self.codes = trees[0].codes if trees else NO_CODES
        self.trees_per_round = self.class_count if trees_per_round is None else trees_per_round
        self.rounds = len(self.trees) // max(self.trees_per_round, 1)
        per_class = max(self.trees_per_round // self.class_count, 1)
        self.tree_classes = read_only(np.arange(len(trees)) // per_class % self.class_count)
        self.best_iteration, self.nthread = best_iteration, nthread
        # Under DART, the trees' weights after each round. Otherwise empty: every weight is 1.
        self.weight_history = tuple(weight_history)

    @property
    def tree_weights(self) -> Array:
        return self.weights_after(self.rounds)

    def weights_after(self, rounds: int) -> Array:
        """The weights of the trees that existed after this many rounds, as they stood then."""
        if self.weight_history and rounds:
            return read_only(self.weight_history[rounds - 1])
        return read_only(np.ones(rounds * self.trees_per_round, np.float32))

    def up_to(self, rounds: int) -> "Model":
        """The model as it stood after this many rounds."""
        rounds = self._checked(rounds)
        best = self.best_iteration
        return Model(
            self.objective,
            self.base_scores,
            self.feature_count,
            self.trees[: rounds * self.trees_per_round],
            weight_history=self.weight_history[:rounds],
            trees_per_round=self.trees_per_round,
            best_iteration=best if best is not None and best < rounds else None,
            nthread=self.nthread,
        )

    def predict(
        self, X: ArrayLike, output_margin: bool = False, rounds: int | None = None
    ) -> Array:
        """One float32 a row, or rows × classes. By default every round counts, past the best."""
        table = feature_table(X, self.feature_count)
        margins = self.margins(table, self.rounds if rounds is None else self._checked(rounds))
        margin = np.ascontiguousarray(margins.T) if self.class_count > 1 else margins[0]
        return margin if output_margin else self.objective.answer(margin)

    def margins(self, X: Array, rounds: int) -> Array:
        """Classes × rows, for a read-only float32 table of the right width."""
        return self.weighted_margins(X, self.weights_after(rounds))

    def weighted_margins(self, X: Array, weights: Array, known: LeafValues | None = None) -> Array:
        """The same from the first trees, one for each of these weights."""
        margins, weights = np.repeat(self.base_margin[:, None], len(X), axis=1), read_only(weights)
        if known and known.fits(len(weights)):
            known.add_to(margins, self.trees, self.tree_classes, weights)
        else:
            self.forest.add_to(margins, X, self.tree_classes, weights, 0, self.nthread)
        return margins

    def margins_from(self, X: Array, earlier: Array, first: int, rounds: int) -> Array:
        """The same as `margins`, going on, where it can, from those after `first` rounds."""
        if self.weight_history or not self.trees or rounds < first:
            return self.margins(X, rounds)
        margins, ones = earlier.copy(), self.weights_after(rounds - first)
        if len(ones):
            tree = first * self.trees_per_round
            self.forest.add_to(margins, X, self.tree_classes, ones, tree, self.nthread)
        return margins

    def staged_margins(self, X: Array, first: int = 0) -> Iterator[Array]:
        """The margins after `first` rounds, one more, and so on to the end. It reuses its array."""
        margins = self.margins(X, first)
        yield margins
        if self.weight_history:
            known = LeafValues(X, self.nthread)
            for old, weights in pairwise(map(self.weights_after, range(first, self.rounds + 1))):
                if np.array_equal(old, weights[: len(old)]):  # No earlier tree has changed weight.
                    added = weights[len(old) :]
                    self.forest.add_to(margins, X, self.tree_classes, added, len(old), self.nthread)
                else:
                    margins = self.weighted_margins(X, weights, known)
                yield margins
        elif not self.trees:
            yield from (self.margins(X, rounds + 1) for rounds in range(first, self.rounds))
        elif self.trees_per_round == 1:
            for values in self.forest.values_by_tree(X, first, self.nthread):
                margins += values
                yield margins
        else:
            for rounds in range(first, self.rounds):
                yield (margins := self.margins_from(X, margins, rounds, rounds + 1))

    def importance(self, kind: str = "weight") -> Array:
        """By feature: its splits counted (`weight`), or the mean or total gain or cover."""
        Setting("kind", str, "weight", choices=IMPORTANCES).check(kind)
        nodes = self.forest.nodes
        splits = nodes[(nodes["left"] >= 0) & ~nodes["pruned"]]
        counts = np.bincount(splits["feature"], minlength=self.feature_count).astype(np.float64)
        if kind == "weight":
            return counts
        amounts = splits["gain" if kind.endswith("gain") else "sum_h"]
        totals = np.bincount(splits["feature"], amounts, self.feature_count).astype(np.float64)
        return totals if kind.startswith("total") else totals / np.maximum(counts, 1)

    def contributions(self, X: ArrayLike) -> Array:
        """Exact SHAP values, rows × (features + 1), or rows × classes × (features + 1).

        The last column is the mean margin, and each row adds up to its own margin.
        """
        values = self._contributions(checked_features(X, self.feature_count))
        values[:, :, -1] += self.base_margin
        return values if self.class_count > 1 else values[:, 0]

    def to_xgboost(self) -> dict[str, Any]:
        """The library's JSON model, as a dict of plain values."""
        from boostscope.engine.writing import write_model

        return write_model(self)

    @staticmethod
    def from_xgboost(document: dict[str, Any]) -> "Model":
        """Reads the library's JSON model. Its trees do not record G, so `sum_g` is NaN."""
        from boostscope.engine.reading import read_model

        return read_model(document)

    @cached_property
    def forest(self) -> Forest:
        return forest_of([tree.nodes for tree in self.trees], self.codes)

    def _contributions(self, X: Array) -> Array:
        from boostscope.engine.shap import tree_contributions

        return tree_contributions(self, X)

    def _checked(self, rounds: int) -> int:
        return int(Setting("rounds", int, 0, low=0, high=self.rounds).check(rounds))
