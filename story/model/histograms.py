"""The small histogram inside a node: its rows by the feature that it asks about, or by target."""

import numpy as np
from numpy.typing import NDArray

from boostscope.datasets import Column
from boostscope.story.cells import cells_of, cuts_of
from boostscope.story.model.panels import Histogram
from boostscope.story.model.view import View
from boostscope.story.round_view import Indices

BINS_AT_A_SPLIT, BINS_IN_A_LEAF = 16, 8
MOST_BARS_A_SIDE = 8
Floats = NDArray[np.float32]


def end_labels(column: Column, low: float, high: float) -> tuple[str, str]:
    ends = np.array([low, high], np.float32)
    if not (column.categories or column.time_unit):
        ends = np.array(
            [float(f"{end:.3g}") if abs(end) < 100 else round(end) for end in ends], np.float32
        )
    first, last = (cells_of if column.categories else cuts_of)(column, ends)
    return first, last


def by_category(values: Floats, goes_right: NDArray[np.bool_]) -> tuple[Indices, int]:
    """Each row's bar, and how many bars go left. A side's last bar takes all further categories."""
    bins = np.zeros(len(values), np.intp)
    for side in (~goes_right, goes_right):
        ranks = np.unique(values[side], return_inverse=True)[1]
        bins[side] = np.minimum(ranks, MOST_BARS_A_SIDE - 1)
    cut = int(bins[~goes_right].max(initial=-1)) + 1
    return bins + cut * goes_right, cut


class Histograms:
    def __init__(self, view: View) -> None:
        subject = view.subject
        self.table, self.rows = subject.table, subject.sample
        self.has_classes = bool(self.table.target.categories)
        code = view.class_index if subject.model.class_count > 1 else 1
        y = self.rows.y.astype(np.float64)
        self.low, self.high = float(y.min()), float(y.max())
        # From 0 to 1: whether a row is of the class, or where its target lies between the ends.
        self.targets = 1.0 * (y == code) if self.has_classes else (y - self.low) / (np.ptp(y) or 1)

    def at_split(
        self, feature: int, threshold: float, left: Indices, right: Indices
    ) -> Histogram | None:
        rows = np.concatenate([left, right])
        values, goes_right = self.rows.X[rows, feature], np.arange(len(rows)) >= len(left)
        present = ~np.isnan(values)
        if not present.any():
            return None
        column, known, sides = self.table.features[feature], values[present], goes_right[present]
        if column.categories or np.isnan(threshold):
            (bins, cut), ends = by_category(known, sides), ("", "")
            if cut == bins.max() == 1:
                ends = end_labels(column, known[~sides][0], known[sides][0])
        else:
            low, high = float(known.min()), float(known.max())
            # The threshold is an edge of the bins, so that no bar has rows of both sides.
            edge = threshold if low < threshold <= high else low
            steps = np.floor((known - np.float64(edge)) / ((high - low) / BINS_AT_A_SPLIT or 1))
            bins = (steps - steps.min()).astype(np.intp)
            cut = (
                int(-steps.min() if low < threshold else 0)
                if threshold <= high
                else int(bins.max()) + 1
            )
            ends = end_labels(column, low, high)
        count = int(bins.max()) + 1
        roles = ["left"] * cut + ["right"] * (count - cut)
        every_bin = np.full(len(rows), count + 1)
        every_bin[present] = bins
        if not present.all():
            roles += ["", "missing"]
        return self.bars(every_bin, rows, roles, cut, ends)

    def in_leaf(self, rows: Indices) -> Histogram | None:
        if len(rows) == 0:
            return None
        targets = self.targets[rows]
        if self.has_classes:
            inside = int(targets.sum())
            ends = f"{len(rows) - inside:,}", f"{inside:,}"
            is_whole = len(self.rows) == len(self.table.training)
            return self.bars(
                targets.astype(np.intp), rows, ["ink"] * 2, None, ends if is_whole else ("", "")
            )
        bins = np.minimum(targets * BINS_IN_A_LEAF, BINS_IN_A_LEAF - 1).astype(np.intp)
        ends = end_labels(self.table.target, self.low, self.high)
        histogram = self.bars(bins, rows, ["ink"] * BINS_IN_A_LEAF, None, ends)
        histogram.levels = []
        return histogram

    def bars(
        self, bins: Indices, rows: Indices, roles: list[str], cut: int | None, ends: tuple[str, str]
    ) -> Histogram:
        counts = np.bincount(bins, minlength=len(roles))
        sums, tallest = np.bincount(bins, self.targets[rows], len(roles)), counts.max()
        heights = (counts / tallest).round(3).tolist()
        if self.has_classes:
            return Histogram(roles, heights, (sums / tallest).round(3).tolist(), [], cut, ends)
        pairs = zip(sums.tolist(), counts.tolist(), strict=True)
        levels = [round(total / count, 3) if count else None for total, count in pairs]
        return Histogram(roles, heights, [], levels, cut, ends)
