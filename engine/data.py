"""A checked table of numbers, and what the engine has worked out about it."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array, read_only
from boostscope.problem import Problem

Prepared = TypeVar("Prepared")
PREPARATIONS_KEPT = 6
CHUNK = 2**17  # Cells checked at once, so that checking needs no second table.
MOST_ROWS = 2**30


def first_row(wrong: Array) -> int:
    """The first row marked, counting from 1 as the messages do."""
    return int(np.argmax(wrong)) + 1


def float32s(values: ArrayLike, name: str) -> Array:
    try:
        if np.iscomplexobj(values):
            raise TypeError
        with np.errstate(over="ignore"):  # What overflows is reported as infinite.
            return read_only(np.asarray(values, dtype=np.float32, order="C"))
    except (TypeError, ValueError, OverflowError):
        raise Problem("engine.not_numeric", name=name) from None


def feature_table(X: ArrayLike, feature_count: int | None = None) -> Array:
    """Rows × features as float32, in which NaN means missing."""
    table = float32s(X, "X")
    if table.ndim != 2:
        raise Problem("engine.not_a_table", shape=table.shape)
    if feature_count is not None and table.shape[1] != feature_count:
        raise Problem("engine.feature_count", found=table.shape[1], expected=feature_count)
    return table


def refuse_infinite(table: Array) -> None:
    cells = table.ravel()
    if any(np.isinf(cells[at : at + CHUNK]).any() for at in range(0, cells.size, CHUNK)):
        row, column = np.argwhere(np.isinf(table))[0].tolist()
        raise Problem("engine.infinite_value", row=row + 1, column=column + 1)


def checked_features(X: ArrayLike, feature_count: int | None = None) -> Array:
    table = feature_table(X, feature_count)
    refuse_infinite(table)
    return table


def one_a_row(values: Array, name: str, rows: int) -> Array:
    if values.shape not in ((rows,), (rows, 1)):
        raise Problem("engine.one_a_row", name=name, shape=values.shape, rows=rows)
    return values.reshape(rows)


def checked_labels(y: ArrayLike, rows: int) -> Array:
    labels = one_a_row(float32s(y, "y"), "y", rows)
    if np.isnan(labels).any():
        raise Problem("engine.missing_label", row=first_row(np.isnan(labels)))
    if np.isinf(labels).any():
        raise Problem("engine.infinite_label", row=first_row(np.isinf(labels)))
    return labels


def checked_weights(values: ArrayLike, rows: int) -> Array:
    weights = one_a_row(float32s(values, "weights"), "weights", rows)
    wrong = ~(np.isfinite(weights) & (weights >= 0))
    if wrong.any():
        raise Problem("engine.bad_weight", row=first_row(wrong), value=float(weights[wrong][0]))
    return weights


def _query_starts(queries: Array) -> Array:
    missing = queries != queries
    if queries.dtype == object:
        missing |= np.equal(queries, cast(Any, None))
    if missing.any():
        raise Problem("engine.missing_query", row=first_row(missing))
    starts = np.flatnonzero(np.append(True, queries[1:] != queries[:-1]))
    seen = set()
    for start, query in zip(starts.tolist(), queries[starts].tolist(), strict=True):
        if query in seen:
            raise Problem("engine.scattered_query", query=query, row=start + 1)
        seen.add(query)
    return read_only(np.append(starts, len(queries)))


class Data:
    """Features, labels and, if given, sample weights and query ids (otherwise None).

    `X`, `y` and `weights` are read-only float32. An array that is float32 already is not copied,
    so do not change it afterwards. Query ids are kept as given, and the rows of query q are
    `query_starts[q]` up to `query_starts[q + 1]`. Threads may share one Data.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        weights: ArrayLike | None = None,
        queries: ArrayLike | None = None,
    ) -> None:
        self._X = checked_features(X)
        self._describe_rows(self._X.shape[0], self._X.shape[1], y, weights, queries)

    @property
    def X(self) -> Array:
        return self._X

    def _describe_rows(
        self,
        rows: int,
        features: int,
        y: ArrayLike,
        weights: ArrayLike | None,
        queries: ArrayLike | None,
    ) -> None:
        if rows * features == 0 or rows > MOST_ROWS:
            raise Problem("engine.table_size", rows=rows, columns=features)
        self.row_count, self.feature_count = self.shape = rows, features
        self.y = checked_labels(y, rows)
        self.weights = None if weights is None else checked_weights(weights, rows)
        if self.weights is not None and not self.weights.any():
            raise Problem("engine.no_weight")
        self.queries: Array | None = None
        self.query_starts: Array = read_only(np.array([0, rows]))
        if queries is not None:
            self.queries = read_only(one_a_row(np.array(queries), "queries", rows))
            self.query_starts = _query_starts(self.queries)
        self._prepared: dict[Hashable, object] = {}
        self._lock = threading.RLock()

    def prepared(self, key: Hashable, prepare: Callable[[], Prepared]) -> Prepared:
        """The result of `prepare()`, remembered: a sort order, or bins. The oldest are dropped."""
        with self._lock:
            result = self._prepared.pop(key) if key in self._prepared else prepare()
            self._prepared[key] = result
            if len(self._prepared) > PREPARATIONS_KEPT:
                del self._prepared[next(iter(self._prepared))]
            return cast(Prepared, result)

    def __reduce__(self) -> tuple[Any, ...]:
        return Data, (self.X, self.y, self.weights, self.queries)
