"""Sends a table down one tree by the grower's own routing, to find the rows of every node."""

from itertools import pairwise

import numpy as np

from boostscope.engine.compiling import Array
from boostscope.engine.nodes import NODE
from boostscope.engine.routing import join_pieces, route_by_value
from boostscope.engine.tree import Tree


class NodeRows:
    """Nodes that pruning cut off have their rows too."""

    def __init__(self, tree: Tree, X: Array) -> None:
        nodes = self._nodes = np.frombuffer(bytearray(tree.nodes), NODE)
        rows = self._rows = np.arange(len(X), dtype=np.uint32)
        nodes["end"][0] = len(X)
        spare, went_left = np.empty_like(rows), np.empty(len(X), np.bool_)
        lefts = np.empty((1, len(nodes)), np.int64)
        # Batch by batch, a parent has its rows before its children ask for them.
        changes = (np.flatnonzero(np.diff(tree.depth)) + 1).tolist()
        for first, last in pairwise([*changes, len(nodes)]):
            route_by_value(nodes, first, last, rows, spare, lefts, 0, X, went_left)
            join_pieces(nodes, first, last, rows, spare, lefts)

    def rows(self, node: int) -> Array:
        """In rising order, which only a split disturbs."""
        is_split = self._nodes["left"][node] >= 0
        return np.flatnonzero(self.marks(node)) if is_split else self._stretch(node)

    def marks(self, node: int) -> Array:
        marks = np.full(len(self._rows), node == 0)
        if node:
            marks[self._stretch(node)] = True
        return marks

    def _stretch(self, node: int) -> Array:
        record = self._nodes[node]
        return self._rows[record["start"] : record["end"]].astype(np.intp)
