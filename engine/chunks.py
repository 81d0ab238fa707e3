"""Reads a table that arrives in chunks of any size, and hands it on in batches of one size."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from boostscope.engine.compiling import Array, read_only
from boostscope.engine.data import checked_features, checked_labels, checked_weights, one_a_row
from boostscope.problem import Problem

# Gives the same rows whenever it is called. A chunk holds the arguments of a `Data`.
Chunks = Callable[[], Iterable[tuple[Any, ...]]]
PARTS = "y", "weights", "queries"


def _checked(X: Any, y: Any, weights: Any = None, queries: Any = None) -> dict[str, Array]:
    """All but X are copied, because they are kept and the caller may reuse its arrays."""
    table = checked_features(X)
    parts = {"X": table, "y": checked_labels(y, len(table)).copy()}
    if weights is not None:
        parts["weights"] = checked_weights(weights, len(table)).copy()
    if queries is not None:
        parts["queries"] = one_a_row(np.array(queries), "queries", len(table))
    return parts


class Pass:
    """One reading of the chunks. It notes all that is small enough to keep."""

    def __init__(self, chunks: Chunks, batch_rows: Callable[[int], int]) -> None:
        """`batch_rows` says how many rows a batch may have, given the number of features."""
        if not callable(chunks):
            raise Problem("engine.not_chunks")
        self._chunks, self._batch_rows = chunks, batch_rows
        self._parts: dict[str, list[Array]] = {}
        self.row_count = self.feature_count = 0

    def batches(self) -> Iterator[tuple[Array, Array | None]]:
        """Features and sample weights. Each batch is valid until the next is asked for."""
        X, weights, filled = np.empty((0, 0), np.float32), np.empty(0, np.float32), 0

        def batch() -> tuple[Array, Array | None]:
            return read_only(X[:filled]), weights[:filled] if "weights" in self._parts else None

        for chunk in self._checked_chunks():
            if X.size == 0:
                X = np.empty((self._batch_rows(self.feature_count), self.feature_count), np.float32)
                weights = np.empty(len(X), np.float32)
            taken = 0
            while count := min(len(X) - filled, len(chunk["X"]) - taken):
                X[filled : filled + count] = chunk["X"][taken : taken + count]
                if "weights" in chunk:
                    weights[filled : filled + count] = chunk["weights"][taken : taken + count]
                filled, taken = filled + count, taken + count
                if filled == len(X):
                    yield batch()
                    filled = 0
        if filled:
            yield batch()

    def joined(self) -> list[Any]:
        """The labels, weights and queries of all rows, or None for those not given."""
        parts, self._parts = self._parts, {}
        return [np.concatenate(parts.pop(name)) if name in parts else None for name in PARTS]

    def _checked_chunks(self) -> Iterator[dict[str, Array]]:
        for number, arguments in enumerate(self._chunks(), 1):
            if not (isinstance(arguments, tuple) and 2 <= len(arguments) <= 4):
                raise Problem("engine.not_chunks")
            try:
                chunk = _checked(*arguments)
            except Problem as problem:
                raise Problem("engine.in_chunk", chunk=number, problem=problem) from None
            rows, features = chunk["X"].shape
            if features == 0:
                raise Problem("engine.table_size", rows=rows, columns=0)
            given = [name for name in PARTS if name in chunk]
            if number > 1 and (features, given) != (self.feature_count, list(self._parts)):
                raise Problem("engine.unlike_chunk", chunk=number)
            for name in given:
                self._parts.setdefault(name, []).append(chunk[name])
            self.row_count, self.feature_count = self.row_count + rows, features
            yield chunk
