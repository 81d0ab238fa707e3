"""Picks the best split of one feature in one node. Every tree method ends up here.

A method sorts the node's rows into ordered *groups*: the distinct values under exact, the bins
otherwise. It hands over running sums, in which `sums[b]` holds G and H of the first b
groups. A candidate is a *boundary* b and a side for the missing rows.

The ascending scan sends the missing rows right, and the descending scan sends them left. If there
are such rows, each scan ends on the boundary that parts them from all the others.
"""

from typing import NamedTuple

import numpy as np

from boostscope.engine.compiling import Array, inlined, kernel, single, unsigned
from boostscope.engine.gain import Rules, Sides, judge_split, may_reach, score
from boostscope.engine.nodes import SUM

# Candidates are judged this many at a time, so that the processor can take them side by side.
LANES = 8
# A scan goes in stretches of this many, and skips those in which nothing can win.
STRETCH = 128
FORBIDDEN = -(2**63)
INFINITY = single(np.inf)


class Groups(NamedTuple):
    """What a scan needs to know beside the running sums."""

    size: int
    has_missing: bool
    missing_g: float
    missing_h: float
    ascends: bool  # Whether the ascending scan runs at all.


def empty_sums(groups: int) -> Array:
    return np.zeros(groups + 1 + LANES, SUM)


@inlined
def boundaries(groups: Groups, missing_left: bool) -> tuple[int, int]:
    """The lowest boundary of a scan and how many it has: none, if the scan does not run."""
    runs = (groups.has_missing or not groups.ascends) if missing_left else groups.ascends
    count = groups.size - 1 + groups.has_missing if runs and groups.size else 0
    return 1 - (missing_left & groups.has_missing), count


@inlined
def sides(sums: Array, groups: Groups, boundary: int, missing_left: bool) -> Sides:
    """G and H on the left, then on the right."""
    below, present = sums[unsigned(boundary)], sums[unsigned(groups.size)]
    above_g, above_h = present.g - below.g, present.h - below.h
    left_g, left_h = (groups.missing_g, groups.missing_h) if missing_left else (0.0, 0.0)
    right_g, right_h = groups.missing_g - left_g, groups.missing_h - left_h
    return below.g + left_g, below.h + left_h, above_g + right_g, above_h + right_h


@inlined
def in_order(value: float) -> int:
    """An integer that sorts as the float32 does."""
    bits = np.float32(value).view(np.int32)
    return bits ^ ((bits >> 31) & 0x7FFFFFFF)  # type: ignore[return-value]


@kernel
def offer(
    nodes: Array, index: int, feature: int, sums: Array, groups: Groups, rules: Rules
) -> None:
    """Makes this feature's best candidate the node's split, if it is better than the one there.

    A tie goes to the lowest feature, then to the first scan, then to the first candidate met. Like
    the library, it passes over a gain too large for float32.
    """
    node = nodes[index]
    parent_score = score(node.sum_g, node.sum_h, rules)
    for scan in range(2):
        missing_left = scan == 1
        lowest, count = boundaries(groups, missing_left)
        for start in range(0, count, STRETCH):
            length = min(STRETCH, count - start)
            lanes, first = (length + LANES - 1) & -LANES, lowest + start
            hopes = 0
            for step in range(lanes):
                split = sides(sums, groups, first + step, missing_left)
                hopes += may_reach(split, node.gain, parent_score, rules) & (step < length)
            if hopes == 0:
                continue
            # One integer ranks a candidate: its gain in the upper half, and how early the scan
            # meets it in the lower. The largest of some integers is found without a branch.
            best, flip, overflows = FORBIDDEN, 0 if missing_left else STRETCH - 1, 0
            for step in range(lanes):
                split = sides(sums, groups, first + step, missing_left)
                gain, allowed = judge_split(split, parent_score, rules)
                allowed, fits = allowed & (step < length), abs(gain) < INFINITY
                rank = (in_order(gain) << 32) | (step ^ flip)
                best = max(best, rank if allowed & fits else FORBIDDEN)
                overflows += allowed > fits
            node.overflowed |= overflows > 0
            # Stretches always rise, so in the descending scan a later one wins a tie.
            same_scan = feature == node.feature and missing_left and node.missing_left
            wins_tie = feature < node.feature or same_scan
            if (best >> 32) + wins_tie <= in_order(node.gain):
                continue
            boundary = first + ((best & (STRETCH - 1)) ^ flip)
            split = sides(sums, groups, boundary, missing_left)
            node.gain = judge_split(split, parent_score, rules)[0]
            node.feature, node.boundary, node.missing_left = feature, boundary, missing_left
            node.left_g, node.left_h = split[0], split[1]
            node.presence = boundary == 0 or boundary == groups.size
