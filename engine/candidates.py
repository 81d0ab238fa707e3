"""Lists the candidates that a scan judges and forgets."""

from dataclasses import dataclass

import numpy as np

from boostscope.engine.compiling import Array, kernel
from boostscope.engine.gain import Rules, judge_split, score
from boostscope.engine.nodes import blank_nodes
from boostscope.engine.scan import Groups, boundaries, offer, sides

BLANK = blank_nodes(1).tobytes()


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
    gain: Array  # Also for those that are not allowed.
    allowed: Array  # False if a side has no h, or less than min_child_weight.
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


def list_candidates(
    node: Array, sums: Array, groups: Groups, thresholds: Array, rules: Rules
) -> Candidates:
    """`node` is a node's record, and `thresholds[missing_left, boundary]` names the boundaries."""
    trial = np.frombuffer(bytearray(BLANK), node.dtype)
    trial["sum_g"], trial["sum_h"] = node["sum_g"], node["sum_h"]
    offer(trial, 0, 0, sums, groups, rules)
    room = (1 + groups.has_missing) * groups.size
    numbers, totals = np.empty((2, room), np.float32), np.empty((4, room))
    marks = np.empty((3, room), np.bool_)
    count, best = _list(sums, groups, thresholds, trial, rules, numbers, totals, marks)
    return Candidates(
        threshold=numbers[0, :count],
        gain=numbers[1, :count],
        left_g=totals[0, :count],
        left_h=totals[1, :count],
        right_g=totals[2, :count],
        right_h=totals[3, :count],
        missing_left=marks[0, :count],
        allowed=marks[1, :count],
        presence=marks[2, :count],
        best=None if best < 0 else best,
    )
