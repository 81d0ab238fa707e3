"""A finished tree's nodes by path, and its splits in words."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from boostscope import engine
from boostscope.datasets import Rows
from boostscope.engine.data import checked_features
from boostscope.story.cells import cells_of
from boostscope.story.model.subject import Subject, known_values
from boostscope.story.numbers import count_of, show
from boostscope.story.questions import Question, questions_on
from boostscope.story.round_view import Indices
from boostscope.wording import text

MOST_LISTED_CATEGORIES = 12


def path_of(tree: engine.Tree, node: int) -> str:
    path = ""
    while (parent := int(tree.parent[node])) >= 0:
        path, node = ("L" if tree.left[parent] == node else "R") + path, parent
    return path


def worded(
    subject: Subject, tree: engine.Tree, node: int, asks_presence: bool, also: float = np.nan
) -> Question:
    """`also` is one more value that the threshold's digits must route as the engine does."""
    feature = int(tree.feature[node])
    column, codes = subject.table.features[feature], tree.categories(node)
    if codes is not None:
        listed = codes[:MOST_LISTED_CATEGORIES].astype(np.float32)
        names = ", ".join(cells_of(column, listed)) + (", …" if len(listed) < len(codes) else "")
        whole = text("model.trees.in_set", feature=column.name, names=names)
        return Question(whole, names, text("labels.no"), text("labels.yes"))
    known, threshold = known_values(subject, feature), tree.threshold[node]
    if not np.isnan(also):
        known = np.insert(known, np.searchsorted(known, also), also)
    if column.categories and not 0 < threshold <= 1:
        # It lies beyond both categories, so only a missing value can go the other way.
        asks_presence = tree.missing_left[node] == (threshold <= 0)
        column = replace(column, categories=())
    presence, missing_left = (
        bool(asks_presence or np.isinf(threshold)),
        bool(tree.missing_left[node]),
    )
    return questions_on(column, known, [threshold], [presence], [missing_left])[0]


class FinalTree:
    """One tree of the subject's model, without what pruning cut off."""

    def __init__(self, subject: Subject, index: int) -> None:
        self.subject, self.index, self.tree = subject, index, subject.model.trees[index]
        self.weight = subject.model.tree_weights[index]
        self.is_split = self.tree.is_split

    def children(self, node: int) -> list[int]:
        return (
            [int(self.tree.left[node]), int(self.tree.right[node])] if self.is_split[node] else []
        )

    def below(self, top: int, levels: int) -> dict[int, str]:
        """The path of each node from `top` down, parents first."""
        nodes, paths = [top], {top: path_of(self.tree, top)}
        for node in nodes:
            if len(paths[node]) < len(paths[top]) + levels:
                for child, side in zip(self.children(node), "LR", strict=False):
                    nodes.append(child)
                    paths[child] = paths[node] + side
        return paths

    @cached_property
    def leaf_spans(self) -> tuple[Indices, Indices]:
        """With the leaves numbered from left to right: each node's first, and how many it has."""
        tree = self.tree
        first, widths = np.zeros(len(tree), np.intp), np.ones(len(tree), np.intp)
        splits = np.flatnonzero(self.is_split)
        splits = splits[np.argsort(tree.depth[splits], kind="stable")]
        levels = np.split(splits, np.flatnonzero(np.diff(tree.depth[splits])) + 1)
        for nodes in reversed(levels):
            widths[nodes] = widths[tree.left[nodes]] + widths[tree.right[nodes]]
        for nodes in levels:
            first[tree.left[nodes]] = first[nodes]
            first[tree.right[nodes]] = first[nodes] + widths[tree.left[nodes]]
        return first, widths

    def leaf_numbers_of(self, rows: Rows) -> Indices:
        leaves = self.subject.model.forest.leaves(checked_features(rows.X), self.index)
        return np.asarray(self.leaf_spans[0][leaves])

    @cached_property
    def leaf_numbers(self) -> Indices:
        """Of each training row."""
        return self.leaf_numbers_of(self.subject.table.training)

    def holds(self, node: int, leaf_numbers: Indices) -> Indices:
        """Which of the rows with these leaves pass through the node."""
        first, widths = self.leaf_spans
        return np.flatnonzero(
            (leaf_numbers >= first[node]) & (leaf_numbers < first[node] + widths[node])
        )

    @cached_property
    def counts(self) -> Indices:
        """The training rows that reach each node."""
        first, widths = self.leaf_spans
        before = np.append(0, np.bincount(self.leaf_numbers, minlength=widths[0]).cumsum())
        return np.asarray(before[first + widths] - before[first])

    def size(self, node: int) -> str:
        if self.subject.parts:
            return count_of("rows", int(self.counts[node]))
        return text("model.trees.cover", cover=show(self.tree.sum_h[node]))

    def share(self, node: int) -> float:
        sizes = self.counts if self.subject.parts else self.tree.sum_h
        return min(1.0, float(sizes[node] / sizes[0])) if sizes[0] else 0.0

    def adds(self, leaf: int) -> float:
        """Under DART, that is the leaf's value times the tree's weight."""
        return float(self.weight * self.tree.value[leaf])

    def gain(self, node: int) -> float:
        return self.subject.notation.gain(float(self.tree.gain[node]))

    def missing_side(self, node: int) -> int:
        return self.children(node)[0 if self.tree.missing_left[node] else 1]

    def has_gaps(self, node: int) -> bool:
        """Without a table, any feature may."""
        known = known_values(self.subject, int(self.tree.feature[node]))
        return len(known) == 0 or bool(np.isnan(known[-1]))

    def asks_presence(self, node: int) -> bool:
        """Whether the split only parts the node's missing rows from the rest."""
        if not (self.subject.parts and self.has_gaps(node)):
            return False
        rows = self.holds(self.missing_side(node), self.leaf_numbers)
        column = self.subject.table.training.X[:, self.tree.feature[node]]
        return len(rows) > 0 and all(np.isnan(column[some]).all() for some in (rows[:50], rows))

    def edges(
        self, node: int, question: Question, has_gap: bool = False
    ) -> dict[int, tuple[str, bool]]:
        """For each child: the answer that leads to it, and whether missing values go there too."""
        is_told = (has_gap or self.has_gaps(node)) and question.threshold != text("labels.missing")
        answers = zip(self.children(node), (question.left, question.right), strict=True)
        return {
            child: (word, is_told and child == self.missing_side(node)) for child, word in answers
        }
