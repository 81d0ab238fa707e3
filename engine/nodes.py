"""The record that describes a node, and the rule that sends a row left or right."""

from enum import IntEnum

import numpy as np

from boostscope.engine.compiling import Array, inlined, kernel, unsigned

# Wherever g and h travel together, they are the two columns of an array called `pairs`.
G, H = 0, 1

NODE = np.dtype(
    [
        ("sum_g", "f8"),
        ("sum_h", "f8"),
        ("weight", "f4"),
        ("value", "f4"),
        ("parent", "i4"),
        ("left", "i4"),
        ("right", "i4"),
        ("depth", "i4"),
        # The best split found so far.
        ("left_g", "f8"),
        ("left_h", "f8"),
        ("gain", "f4"),
        ("feature", "i4"),
        ("threshold", "f4"),
        ("boundary", "i4"),  # How many of the feature's bins or distinct values go left.
        # While the tree grows, the node's rows are rows[start:end].
        ("start", "u4"),
        ("end", "u4"),
        ("slot", "i2"),  # Where its histogram is.
        ("subtracted", "?"),
        ("missing_left", "?"),
        ("presence", "?"),
        ("pruned", "?"),
        ("stop", "u1"),
        ("spare", "u1"),  # Rounds the record up to a multiple of eight bytes.
    ]
)


class Stop(IntEnum):
    """Why a node was never split."""

    NONE = 0  # It was split, although pruning may have undone that.
    MAX_DEPTH = 1
    NO_GAIN = 2  # No allowed candidate gains more than 1e-6.
    BELOW_GAMMA = 3  # hist and approx only: exact prunes afterwards.
    MAX_LEAVES = 4


def blank_nodes(count: int) -> Array:
    """Leaves without a parent, for which no split has been found yet."""
    nodes = np.zeros(count, NODE)
    for name in ("parent", "left", "right", "feature"):
        nodes[name] = -1
    nodes["gain"] = -np.inf
    return nodes


@inlined
def goes_left(value: float, threshold: float, is_missing: bool, missing_left: bool) -> bool:
    """The routing rule. A missing value (NaN, or the bin after the last) is never below."""
    return (value < threshold) | (is_missing & missing_left)


@kernel
def route_rows(
    nodes: Array, first: int, last: int, X: Array, rows: Array, spare: Array, went_left: Array
) -> None:
    """Gives the new nodes first..last their rows: each parent's stretch is reordered, left first."""
    for child in range(first, last, 2):
        parent = nodes[nodes[child].parent]
        feature, threshold = unsigned(parent.feature), parent.threshold
        missing_left = parent.missing_left
        mine = rows[parent.start : parent.end]
        lefts = 0
        for position in range(len(mine)):
            row = mine[position]
            value = X[row, feature]
            left = goes_left(value, threshold, value != value, missing_left)
            went_left[row] = left
            # Writing to both sides and advancing one is quicker than a branch that is a coin toss.
            mine[unsigned(lefts)] = row
            spare[unsigned(position - lefts)] = row
            lefts += left
        rest = mine[lefts:]
        for position in range(len(rest)):
            rest[position] = spare[position]
        nodes[child].start, nodes[child + 1].end = parent.start, parent.end
        nodes[child].end = nodes[child + 1].start = parent.start + lefts


@kernel
def sum_rows(nodes: Array, first: int, last: int, rows: Array, pairs: Array) -> None:
    """Sets G and H of the nodes first..last from their rows."""
    for index in range(first, last):
        node = nodes[index]
        sum_g = sum_h = 0.0
        for position in range(node.start, node.end):
            row = rows[unsigned(position)]
            sum_g += pairs[row, G]
            sum_h += pairs[row, H]
        node.sum_g, node.sum_h = sum_g, sum_h
