"""One round's tree: its nodes by path, their rows and sums, and their questions in words."""

from collections.abc import Callable, Hashable
from functools import cache, cached_property, lru_cache
from operator import call
from typing import TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boostscope import engine
from boostscope.runs.edits import NodeEdit, SplitEdit, WeightEdit
from boostscope.runs.node_edits import edited_node, latest_edits
from boostscope.runs.run import Run
from boostscope.story.columns import distinct_values, training_column
from boostscope.story.numbers import (
    NumberColumn,
    count_of,
    show,
    surviving_digits,
    without_noise,
)
from boostscope.story.questions import Question, questions_on
from boostscope.story.round_view import Indices, RoundView
from boostscope.wording import text

ROOT = 0
Part = TypeVar("Part")


class TreeView(RoundView):
    replay: engine.Replay

    def __init__(self, run: Run, replay: engine.Replay) -> None:
        super().__init__(run, replay)
        self.tree = replay.tree
        # Kept per view, so that they go when the view does.
        self.node_rows = cache(self.find_rows)
        self.size_of_g = cache(self.add_sizes)
        self.sums = cache(self.tidy_node_sums)
        self.weight = cache(self.find_weight)
        self.similarity = cache(self.find_similarity)
        self.gain = cache(self.find_gain)
        self.question = cache(self.word_split)
        self.recent_parts = lru_cache(maxsize=4)(call)

    def shared(self, make: Callable[..., Part], *arguments: Hashable) -> Part:
        """A part that neighbouring steps both show. It is large, so only the latest are kept."""
        return cast(Part, self.recent_parts(make, *arguments))

    @cached_property
    def paths(self) -> list[str]:
        """Each node's way from the root, such as "LR"."""
        paths = [""] * len(self.tree.left)
        for node in self.splits:
            left, right = self.children(node)
            paths[left], paths[right] = paths[node] + "L", paths[node] + "R"
        return paths

    @cached_property
    def splits(self) -> list[int]:
        """Every node that was split, pruned or not, in the order in which it happened."""
        return sorted(np.flatnonzero(self.tree.left >= 0).tolist(), key=self.children)

    def children(self, node: int) -> tuple[int, int]:
        return int(self.tree.left[node]), int(self.tree.right[node])

    def tips(self, *, pruned: bool) -> list[int]:
        """The leaves from left to right, before or after pruning."""
        found, waiting = [], [ROOT]
        while waiting:
            node = waiting.pop()
            if self.tree.left[node] < 0 or (pruned and self.tree.pruned[node]):
                found.append(node)
            else:
                waiting += reversed(self.children(node))
        return found

    @cached_property
    def leaves(self) -> list[int]:
        return self.tips(pruned=True)

    @cached_property
    def leaf_of_row(self) -> Indices:
        return np.asarray(self.tree.leaves_of(self.rows.X), dtype=np.intp)

    @cached_property
    def tip_of_row(self) -> Indices:
        """Where each row ends in the tree as grown, before pruning."""
        tips = np.zeros(len(self.rows), dtype=np.intp)
        for tip in self.tips(pruned=False):
            tips[self.replay.rows(tip)] = tip
        return tips

    def find_rows(self, node: int) -> Indices:
        """The rows that a node's sums are made of."""
        rows = np.asarray(self.replay.rows(node), dtype=np.intp)
        return rows[self.replay.sampled[rows]]

    def node_name(self, node: int) -> str:
        return self.paths[node] or text("labels.root")

    def column(self, feature: int) -> NDArray[np.float32]:
        return training_column(self.table, feature)

    def add_sizes(self, node: int) -> float:
        return float(np.abs(self.g.values[self.node_rows(node)]).sum())

    def tidy_sums(self, node: int, sums: ArrayLike) -> NDArray[np.float64]:
        return without_noise(sums, self.size_of_g(node))

    def tidy_node_sums(self, node: int) -> tuple[float, float]:
        return float(self.tidy_sums(node, self.tree.sum_g[node])), float(self.tree.sum_h[node])

    def find_weight(self, node: int) -> float:
        return float(engine.leaf_weight(*self.sums(node), self.params))

    def find_similarity(self, node: int) -> float:
        return float(engine.node_score(*self.sums(node), self.params))

    def change_in_loss(
        self, leaf: int, weights: NDArray[np.float64], reg_lambda: float
    ) -> NDArray[np.float64]:
        """The rows' parabolas added up, plus the penalties on the weight."""
        sum_g, sum_h = self.sums(leaf)
        penalty = reg_lambda * weights**2 / 2 + self.params.reg_alpha * np.abs(weights)
        return sum_g * weights + sum_h * weights**2 / 2 + penalty

    @cached_property
    def edits(self) -> dict[int, NodeEdit]:
        """The learner's choices in this tree, by node."""
        here = self.round_index + 1, self.class_index + 1
        own = [
            edit for place, edit in latest_edits(self.run.node_edits).items() if place[:2] == here
        ]
        nodes = [edited_node(edit, self.training.model) for edit in own]
        return {node: edit for node, edit in zip(nodes, own, strict=True) if node is not None}

    def is_split_by_hand(self, node: int) -> bool:
        return isinstance(self.edits.get(node), SplitEdit)

    def typed_weight(self, node: int) -> float | None:
        edit = self.edits.get(node)
        return edit.weight if isinstance(edit, WeightEdit) else None

    def leaf_value(self, node: int) -> float:
        # A weight that is only the rounding noise of G is shown as 0, and so is its value.
        is_zero = (
            self.weight(node) == 0 and not self.is_first_order and self.typed_weight(node) is None
        )
        return 0.0 if is_zero else float(self.tree.value[node])

    def leaf_step(self, node: int) -> float:
        """A leaf's value before η: its weight, what the line search found, or what was typed."""
        if (typed := self.typed_weight(node)) is not None:
            return typed
        if self.is_first_order and self.params.eta:
            return self.leaf_value(node) / self.params.eta
        return self.weight(node)

    @cached_property
    def row_leaf_values(self) -> NumberColumn:
        values = np.zeros(len(self.paths))
        values[self.leaves] = [self.leaf_value(leaf) for leaf in self.leaves]
        return NumberColumn(values[self.leaf_of_row])

    def find_gain(self, node: int) -> float:
        return float(self.shown_gains(node, self.tree.gain[node]))

    def shown_gains(self, node: int, library_gains: ArrayLike) -> NDArray[np.float64]:
        """Gains of a node's candidates, in the run's notation."""
        gains = self.notation.gain(np.asarray(library_gains, dtype=np.float64))
        return surviving_digits(gains, self.notation.scaled(self.similarity(node)))

    def about_node(self, node: int) -> dict[str, str]:
        """The values for a step about one node."""
        sum_g, sum_h = self.sums(node)
        return self.values | {
            "node": self.node_name(node),
            "rows": count_of("rows", len(self.node_rows(node))),
            "G": show(sum_g),
            "H": show(sum_h),
            "w": show(self.weight(node)),
            "similarity": show(self.similarity(node)),
        }

    def known_values(self, feature: int) -> NDArray[np.float32]:
        return distinct_values(self.table, feature)

    def has_gaps(self, feature: int) -> bool:
        return bool(np.isnan(self.known_values(feature)[-1]))

    def word_questions(
        self, feature: int, thresholds: ArrayLike, presence: list[bool], missing_left: list[bool]
    ) -> list[Question]:
        column, known_values = self.table.features[feature], self.known_values(feature)
        return questions_on(column, known_values, thresholds, presence, missing_left)

    def asks_presence(self, node: int) -> bool:
        """Whether the node's split only parts its missing rows from the rest."""
        feature = int(self.tree.feature[node])
        missing_side = self.children(node)[0 if self.tree.missing_left[node] else 1]
        return bool(np.isnan(self.column(feature)[self.node_rows(missing_side)]).all())

    def word_split(self, node: int) -> Question:
        tree = self.tree
        return self.word_questions(
            int(tree.feature[node]),
            [tree.threshold[node]],
            [self.asks_presence(node)],
            [bool(tree.missing_left[node])],
        )[0]
