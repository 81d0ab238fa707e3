"""The paper's weighted quantile sketch: what to keep of a column that is too long to sort.

A value's *rank* is the weight of the rows below it. A summary keeps a few values, with bounds on
their ranks. Merging two summaries keeps the larger of their errors, and pruning one to b + 1
values adds at most 1/b. So a column can be summarised in pieces, in any order.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array
from boostscope.engine.cuts import cut_ranked
from boostscope.engine.data import checked_weights, float32s
from boostscope.engine.params import SETTINGS
from boostscope.engine.setting import Setting

STEPS = Setting("steps", int, 1, low=1)


def _distinct(rising: Array) -> Array:
    return np.append(rising[:1], rising[1:][rising[1:] != rising[:-1]])


@dataclass(frozen=True, eq=False)
class Summary:
    """Four arrays, with one entry for each kept value. The paper calls the last three r⁻, r⁺, ω."""

    values: Array  # Rising. The column's smallest and largest are always among them.
    rank_min: Array  # At least this much weight lies below the value.
    rank_max: Array  # At most this much lies below it or on it.
    weight: Array  # At least this much lies on it.

    @staticmethod
    def of(values: ArrayLike, weights: ArrayLike | None = None) -> "Summary":
        """The exact summary of a column. Missing values and rows of weight zero have no say."""
        column = float32s(values, "values").reshape(-1)
        if weights is None:
            column = np.sort(column)
            column = column[: np.searchsorted(column, np.float32(np.nan))]
            below = np.arange(len(column) + 1.0)
        else:
            heft = checked_weights(weights, len(column))
            counted = np.flatnonzero(~np.isnan(column) & (heft > 0))
            order = counted[np.argsort(column[counted])]
            column, below = column[order], np.append(0, np.cumsum(heft[order], dtype=np.float64))
        is_new = np.ones(len(column) + 1, np.bool_)
        is_new[1:-1] = column[1:] != column[:-1]
        ranks = below[is_new]
        return Summary(column[is_new[:-1]], ranks[:-1], ranks[1:], np.diff(ranks))

    def __len__(self) -> int:
        return len(self.values)

    @property
    def total(self) -> float:
        """The weight of the whole column."""
        return float(self.rank_max[-1]) if len(self) else 0.0

    @property
    def error(self) -> float:
        """ε: the most weight whose place is unknown, at any value, as a share of the total."""
        on_values = self.rank_max - self.rank_min - self.weight
        between = (self.rank_max - self.weight)[1:] - (self.rank_min + self.weight)[:-1]
        return float(np.append(on_values, between).max(initial=0)) / (self.total or 1)

    def bounds(self, values: ArrayLike) -> tuple[Array, Array, Array]:
        """`rank_min`, `rank_max` and `weight` for any values, kept or not."""
        asked = np.asarray(values, np.float32)
        place = np.searchsorted(self.values, asked)  # Of the first kept value that is not below.
        is_kept = np.append(self.values, np.float32(np.nan))[place] == asked
        # For a value that was not kept, only its two neighbours can speak.
        after_previous = np.append(0, self.rank_min + self.weight)[place]
        before_next = np.append(self.rank_max - self.weight, self.total)[place]
        return (
            np.where(is_kept, np.append(self.rank_min, 0)[place], after_previous),
            np.where(is_kept, np.append(self.rank_max, 0)[place], before_next),
            np.where(is_kept, np.append(self.weight, 0)[place], 0),
        )

    def merge(self, other: "Summary") -> "Summary":
        """The summary of both columns together: every bound is the sum of theirs."""
        values = _distinct(np.sort(np.append(self.values, other.values)))
        mine, theirs = self.bounds(values), other.bounds(values)
        return Summary(values, *(one + two for one, two in zip(mine, theirs, strict=True)))

    def prune(self, steps: int) -> "Summary":
        """Keeps the values nearest to the ranks 0, 1/steps, 2/steps, …, 1 of the total."""
        if len(self) <= STEPS.check(steps) + 1:
            return self
        goals = np.arange(1, steps) * self.total / steps
        nearest = np.searchsorted(self._handovers(), goals, side="right")
        kept = _distinct(np.concatenate([[0], nearest, [len(self) - 1]]))
        return Summary(
            self.values[kept], self.rank_min[kept], self.rank_max[kept], self.weight[kept]
        )

    def cuts(self, max_bin: int) -> Array:
        """The cuts of `hist`. Those of an exact summary are the ones that training would choose."""
        max_bin = SETTINGS["max_bin"].check(max_bin)
        chosen, cuts = np.empty(max_bin, np.int64), np.empty(max_bin, np.float32)
        ranks = np.append(self._handovers(), self.total)
        return cuts[: cut_ranked(self.values, ranks, chosen, cuts)]

    def _handovers(self) -> Array:
        """For each value but the last, the rank from which the next one is nearer."""
        after, before = self.rank_min + self.weight, self.rank_max - self.weight
        return np.asarray((after[:-1] + before[1:]) / 2)


class QuantileSketch:
    """Summarises a column that arrives in pieces, with ε ≤ (1 + log₂ pieces)/steps.

    Summaries are merged like the digits of a binary counter: only with one of as many pieces. No
    row is then pruned more than 1 + log₂ pieces times.
    """

    def __init__(self, steps: int) -> None:
        self.steps: int = STEPS.check(steps)
        self._levels: dict[int, Summary] = {}  # Level k stands for 2ᵏ pieces.

    def add(self, values: ArrayLike, weights: ArrayLike | None = None) -> None:
        carry, level = Summary.of(values, weights).prune(self.steps), 0
        while level in self._levels:
            carry = carry.merge(self._levels.pop(level)).prune(self.steps)
            level += 1
        self._levels[level] = carry

    def summary(self) -> Summary:
        whole = Summary.of([])
        for part in self._levels.values():
            whole = whole.merge(part)
        return whole
