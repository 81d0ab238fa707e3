"""Lists the candidates that a scan judges and forgets."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from boostscope.engine.compiling import Array, kernel
from boostscope.engine.gain import Rules, judge_split, score, wide_score
from boostscope.engine.nodes import BLANK
from boostscope.engine.scan import Groups, boundaries, offer, sides


@dataclass(frozen=True)
class Candidates:
    """Every candidate of one feature in one node, in the order that the engine met them.

    First comes the ascending scan (missing rows right), then the descending one (missing rows
    left). Where the node has no missing rows, only one scan runs.
    """

    threshold: Array
    missing_left: Array
    left_g: Array
    left_h: Array
    right_g: Array
    right_h: Array
    gain: Array  # Also for those that are not allowed. It is float64 if float32 would overflow.
    allowed: Array  # False if a side has no h or less than min_child_weight, or it `overflows`.
    overflows: Array  # Its only fault is a gain that float32 cannot hold.
    presence: Array  # The last of a scan: present against missing. Its threshold may be −∞.
    best: int | None  # The allowed candidate that gains most, if any. Its gain may be negative.

    def __len__(self) -> int:
        return len(self.gain)


@kernel
def _list(
    sums: Array,
    groups: Groups,
    thresholds: Array,
    nodes: Array,
    rules: Rules,
    numbers: Array,
    totals: Array,
    marks: Array,
) -> tuple[int, int]:
    """Returns how many there are, and which of them is the split that `nodes[0]` holds."""
    node = nodes[0]
    parent_score = score(node.sum_g, node.sum_h, rules)
    entry, best = 0, -1
    for scan in range(2):
        missing_left = scan == 1
        lowest, count = boundaries(groups, missing_left)
        for step in range(count):
            boundary = lowest + (count - 1 - step if missing_left else step)
            split = sides(sums, groups, boundary, missing_left)
            gain, allowed = judge_split(split, parent_score, rules)
            numbers[0, entry], numbers[1, entry] = thresholds[scan, boundary], gain
            totals[0, entry], totals[1, entry], totals[2, entry], totals[3, entry] = split
            marks[0, entry], marks[1, entry] = missing_left, allowed
            marks[2, entry] = boundary == 0 or boundary == groups.size
            if node.feature == 0 and node.boundary == boundary and node.missing_left == scan:
                best = entry
            entry += 1
    return entry, best


@kernel
def _widen(node: Any, totals: Array, rules: Rules, gains: Array) -> None:
    """Works out in float64 the gains that overflowed."""
    for entry in range(len(gains)):
        if not math.isfinite(gains[entry]):
            left = wide_score(totals[0, entry], totals[1, entry], rules)
            right = wide_score(totals[2, entry], totals[3, entry], rules)
            gains[entry] = left + right - wide_score(node.sum_g, node.sum_h, rules)


def list_candidates(
    node: Array, sums: Array, groups: Groups, thresholds: Array, rules: Rules
) -> Candidates:
    """`node` is a node's record, and `thresholds[missing_left, boundary]` names the boundaries."""
    trial = np.frombuffer(bytearray(BLANK.data), node.dtype)
    trial["sum_g"], trial["sum_h"] = node["sum_g"], node["sum_h"]
    offer(trial, 0, 0, sums, groups, rules)
    room = (1 + groups.has_missing) * groups.size
    numbers, totals = np.empty((2, room), np.float32), np.empty((4, room))
    marks = np.empty((3, room), np.bool_)
    count, best = _list(sums, groups, thresholds, trial, rules, numbers, totals, marks)
    gains, fits = numbers[1, :count], np.isfinite(numbers[1, :count])
    if not fits.all():
        gains = gains.astype(np.float64)
        _widen(trial[0], totals, rules, gains)
    return Candidates(
        threshold=numbers[0, :count],
        gain=gains,
        left_g=totals[0, :count],
        left_h=totals[1, :count],
        right_g=totals[2, :count],
        right_h=totals[3, :count],
        missing_left=marks[0, :count],
        allowed=marks[1, :count] & fits,
        overflows=marks[1, :count] & ~fits,
        presence=marks[2, :count],
        best=None if best < 0 else best,
    )
