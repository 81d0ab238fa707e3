"""One feature of one node: its rows in order of value, and the candidates that part them."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from boostscope import engine
from boostscope.story.numbers import counts_of, show_each
from boostscope.story.pictures.marks import thinned
from boostscope.story.questions import Question
from boostscope.story.round_view import Indices
from boostscope.story.tree_view import TreeView

# About one for each pixel of the chart.
MOST_CANDIDATES = 450


def side_name(left: bool) -> str:
    return "left" if left else "right"


class Scan:
    def __init__(self, view: TreeView, node: int, feature: int, method: str | None = None) -> None:
        self.view = view
        self.node = node
        self.feature = feature
        self.column = view.table.features[feature]
        self.method = method
        self.is_binned = (method or view.params.tree_method) != "exact"

    @cached_property
    def found(self) -> engine.Candidates:
        return self.view.replay.candidates(self.node, self.feature, self.method)

    @cached_property
    def cells(self) -> NDArray[np.float32]:
        """The feature's value in each of the node's rows."""
        return self.view.column(self.feature).take(self.view.node_rows(self.node))

    @cached_property
    def missing_rows(self) -> Indices:
        return self.view.node_rows(self.node)[np.isnan(self.cells)]

    @cached_property
    def values(self) -> NDArray[np.float32]:
        """Those that are present, in order."""
        return np.sort(self.cells)[: len(self.cells) - len(self.missing_rows)]

    @cached_property
    def rows(self) -> Indices:
        """By value, with the missing rows last."""
        return self.view.node_rows(self.node)[engine.stable_order(self.cells)]

    @cached_property
    def exact(self) -> "Scan | None":
        """The scan of every threshold that stands behind a binned one."""
        return Scan(self.view, self.node, self.feature, "exact") if self.is_binned else None

    @cached_property
    def present_left(self) -> Indices:
        """For each candidate, how many of the rows with a value go left."""
        return self.values.searchsorted(self.found.threshold)

    @cached_property
    def rows_left(self) -> Indices:
        return np.asarray(self.present_left + len(self.missing_rows) * self.found.missing_left)

    @cached_property
    def real(self) -> Indices:
        """The candidates that put a row on each side, by threshold."""
        parts_rows = (self.rows_left > 0) & (self.rows_left < len(self.cells))
        tree = self.view.tree
        is_engines = tree.left[self.node] >= 0 and not self.view.is_split_by_hand(self.node)
        if is_engines and tree.feature[self.node] == self.feature and self.found.best is not None:
            # Rounding can make the library, and so the engine, split off no rows at all.
            parts_rows[self.found.best] = True
        (parting,) = parts_rows.nonzero()
        return parting[self.found.threshold[parting].argsort(kind="stable")]

    @cached_property
    def library_gains(self) -> NDArray[np.float64]:
        return self.found.gain.astype(np.float64)

    @cached_property
    def gains(self) -> NDArray[np.float64]:
        return self.view.shown_gains(self.node, self.library_gains)

    @cached_property
    def finite_gains(self) -> NDArray[np.float64]:
        """Where to draw each candidate: one without a gain lies at zero."""
        return np.where(np.isfinite(self.gains), self.gains, 0)

    @cached_property
    def best(self) -> int | None:
        """The engine's choice for this feature, if any candidate is allowed."""
        best = self.found.best
        return best if best is not None and best in self.real else None

    @property
    def top_gain(self) -> float:
        """The engine's own gain for that choice, by which features are compared."""
        return -np.inf if self.best is None else float(self.library_gains[self.best])

    @cached_property
    def showpiece(self) -> int:
        """The best candidate or, if all are forbidden, the one that would have been."""
        if self.best is not None:
            return self.best
        return int(self.real[np.argmax(np.nan_to_num(self.library_gains[self.real]))])

    def asks_presence(self, candidates: Indices) -> NDArray[np.bool_]:
        left = self.present_left[candidates]
        return np.asarray((left == 0) | (left == len(self.values)))

    @property
    def compares_directions(self) -> bool:
        """Whether the best threshold was tried with the missing rows on each side."""
        if not self.view.has_gaps(self.feature) or len(self.missing_rows) == 0 or self.best is None:
            return False
        best = np.array([self.best])
        return not self.asks_presence(best)[0] and self.twins(best)[0] >= 0

    def side(self, missing_left: bool) -> Indices:
        """One scan's candidates, by threshold."""
        return self.sides[bool(missing_left)]

    @cached_property
    def sides(self) -> tuple[Indices, Indices]:
        go_left = self.found.missing_left[self.real]
        return self.real.compress(~go_left), self.real.compress(go_left)

    def curve(self, missing_left: bool) -> Indices:
        """The candidates to draw for one scan. Thinning keeps the best threshold."""
        every = self.side(missing_left)
        if len(every) <= MOST_CANDIDATES:
            return every
        twin = self.twins(np.array([self.showpiece]))[0]
        keep = np.isin(every, thinned(every, MOST_CANDIDATES))
        return every.compress(keep | (every == self.showpiece) | (every == twin))

    def is_drawn(self, candidate: int) -> bool:
        return candidate in self.real and candidate in self.curve(
            bool(self.found.missing_left[candidate])
        )

    def twins(self, candidates: Indices) -> Indices:
        """The same cut with the missing rows on the other side, or −1. All are of one scan."""
        others = self.side(not self.found.missing_left[candidates[0]])
        if len(others) == 0:
            return np.full(len(candidates), -1)
        at = self.found.threshold[others].searchsorted(self.found.threshold[candidates])
        twins = others[np.minimum(at, len(others) - 1)]
        return np.where(self.present_left[twins] == self.present_left[candidates], twins, -1)

    def questions(self, candidates: Indices) -> list[Question]:
        return self.view.word_questions(
            self.feature,
            self.found.threshold[candidates],
            self.asks_presence(candidates).tolist(),
            self.found.missing_left[candidates].tolist(),
        )

    def question(self, candidate: int) -> str:
        return self.questions(np.array([candidate]))[0].whole

    def in_words(self, candidates: Indices) -> dict[str, list[str]]:
        """Everything that is said about each candidate, by the name that templates use."""
        found, view = self.found, self.view
        questions, rows_left = self.questions(candidates), self.rows_left[candidates]
        return {
            "question": [question.whole for question in questions],
            "threshold": [question.threshold for question in questions],
            "left_edge": [question.left for question in questions],
            "right_edge": [question.right for question in questions],
            "left_rows": counts_of("rows", rows_left.tolist()),
            "right_rows": counts_of("rows", (len(self.cells) - rows_left).tolist()),
            "GL": show_each(view.tidy_sums(self.node, found.left_g[candidates])),
            "HL": show_each(found.left_h[candidates]),
            "GR": show_each(view.tidy_sums(self.node, found.right_g[candidates])),
            "HR": show_each(found.right_h[candidates]),
            "gain": show_each(self.gains[candidates]),
        }
