"""A grown tree, as flat arrays by node id."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.categories import NO_CODES, forest_of
from boostscope.engine.compiling import Array, read_only
from boostscope.engine.data import checked_features
from boostscope.engine.nodes import NODE


class _Field:
    """One field of the node records, copied out as a plain array when it is first read."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, tree: Any, owner: type | None = None) -> Array:
        if tree is None:
            raise AttributeError(self.name)
        values = tree.__dict__[self.name] = read_only(tree.nodes[self.name].copy())
        return values


class Tree:
    """Nodes in the order grown (children take the next two ids), those later pruned included.

    A node that was searched but not split keeps its best allowed candidate in `feature`,
    `threshold`, `missing_left` and `gain`. If it had none, `feature` is −1 and `gain` is 0.
    """

    left = _Field()  # −1 if the node was never split.
    right = _Field()
    parent = _Field()  # −1 at the root.
    depth = _Field()
    feature = _Field()
    threshold = _Field()  # Rows below it go left.
    missing_left = _Field()
    presence = _Field()  # The threshold lies beyond the data, so the split asks "is it missing?".
    gain = _Field()
    sum_g = _Field()
    sum_h = _Field()  # The library's "cover".
    weight = _Field()  # Before η.
    value = _Field()  # What the node adds to a margin as a leaf: η × weight, or η × line search.
    pruned = _Field()  # Split, then collapsed.
    overflowed = _Field()  # The search passed over a candidate whose gain overflows float32.
    stop = _Field()  # A `Stop`.

    def __init__(self, nodes: Array, feature_count: int, codes: Array = NO_CODES) -> None:
        self.nodes: Array = np.frombuffer(nodes.tobytes(), NODE)
        self.feature_count = feature_count
        self.codes = codes  # See `categories.py`.

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def is_split(self) -> Array:
        """Marks the splits of the final tree."""
        marks: Array = (self.left >= 0) & ~self.pruned
        return marks

    @property
    def is_leaf(self) -> Array:
        """Marks the leaves of the final tree."""
        is_split = self.is_split
        marks: Array = ~is_split & ((self.parent < 0) | is_split[self.parent])
        return marks

    def categories(self, node: int) -> Array | None:
        """The codes that go right, if the node splits on a set of categories."""
        start, end = self.nodes["start"][node], self.nodes["end"][node]
        return self.codes[start:end] if np.isnan(self.threshold[node]) else None

    def leaves_of(self, X: ArrayLike) -> Array:
        """The id of the final leaf that each row reaches."""
        table = checked_features(X, self.feature_count)
        return forest_of([self.nodes], self.codes).leaves(table, 0)
