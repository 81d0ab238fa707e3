"""The record that describes a node, and the rule that sends a row left or right."""

from enum import IntEnum

import numpy as np

from boostscope.engine.compiling import Array, inlined

# Wherever g and h travel together, they are the two columns of an array called `pairs`.
G, H = 0, 1
# Their sums are float64. Sums of float32 are then almost always exact, so that ties are true ties.
SUM = np.dtype([("g", "f8"), ("h", "f8")], align=True)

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
        ("start", "i4"),
        ("end", "i4"),
        ("slot", "i2"),  # Where its histogram is.
        ("subtracted", "?"),
        ("missing_left", "?"),
        ("presence", "?"),
        ("pruned", "?"),
        ("overflowed", "?"),
        ("stop", "u1"),
    ]
)


class Stop(IntEnum):
    """Why a node was never split."""

    NONE = 0  # It was split, although pruning may have undone that.
    MAX_DEPTH = 1
    NO_GAIN = 2  # No allowed candidate gains more than 1e-6.
    BELOW_GAMMA = 3  # hist and approx only: exact prunes afterwards.
    MAX_LEAVES = 4
    BY_HAND = 5


def blank_nodes(count: int) -> Array:
    """Leaves without a parent, for which no split has been found yet."""
    nodes = np.zeros(count, NODE)
    for name in ("parent", "left", "right", "feature"):
        nodes[name] = -1
    nodes["gain"] = -np.inf
    return nodes


BLANK = blank_nodes(1)


@inlined
def goes_left(value: float, threshold: float, is_missing: bool, missing_left: bool) -> bool:
    """The routing rule. A missing value (NaN, or the bin after the last) is never below."""
    return (value < threshold) | (is_missing & missing_left)
