"""A table into a saved run, and out of one that may have been damaged or tampered with."""

import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from datetime import date

import msgspec
import numpy as np
from numpy.typing import NDArray

from boostscope.datasets import Column, Rows, Table
from boostscope.datasets.limits import (
    MOST_CELLS,
    MOST_CLASSES,
    MOST_FEATURES,
    MOST_MARGINS,
    MOST_ROWS,
)
from boostscope.datasets.table import FOR_NUMBERS, FOR_QUERIES, FOR_TWO_CLASSES, SECONDS_IN
from boostscope.problem import Problem
from boostscope.runs.saved_format import Numbers, SavedColumn, SavedRows, SavedTable
from boostscope.runs.settings import PAGE_SETTINGS

# A smaller table is written out in numbers that a person can read.
MOST_LISTED_CELLS = 100_000
LONGEST_SPAN = 10_000 * 366 * SECONDS_IN["D"]


def damaged(part: str) -> Problem:
    return Problem("exports.saved.damaged", part=" ".join(part[:80].split()))


def require(holds: object, part: str) -> None:
    if not holds:
        raise damaged(part)


def written_rows(rows: Rows) -> SavedRows:
    def written(values: NDArray[np.generic]) -> Numbers:
        numbers = values.astype("<f4")
        if rows.X.size > MOST_LISTED_CELLS:
            return b64encode(zlib.compress(numbers.tobytes(), 1)).decode()
        # By way of text, a float32 keeps its short spelling.
        return [None if word == "nan" else float(word) for word in numbers.astype(str).tolist()]

    return SavedRows(
        rows.names.tolist(),
        [written(column) for column in rows.X.T],
        written(rows.y),
        None if rows.weights is None else written(rows.weights),
        None if rows.queries is None else written(rows.queries),
    )


def written_table(table: Table) -> SavedTable:
    def written(column: Column) -> SavedColumn:
        return SavedColumn(**vars(column))

    return SavedTable(
        table.name,
        table.title,
        table.about,
        [written(column) for column in table.features],
        written(table.target),
        table.objectives,
        checked_settings(table.settings),
        written_rows(table.training),
        written_rows(table.held_out) if table.held_out else None,
    )


def checked_settings(values: Mapping[str, object]) -> dict[str, bool | int | float | str | None]:
    for name in values:
        require(name in PAGE_SETTINGS, name)
    return {name: PAGE_SETTINGS[name].check(value) for name, value in values.items()}


def read_numbers(numbers: Numbers, count: int, part: str) -> NDArray[np.float32]:
    try:
        if isinstance(numbers, str):
            inflater = zlib.decompressobj()
            values = np.frombuffer(inflater.decompress(b64decode(numbers), 4 * count + 4), "<f4")
            require(inflater.eof, part)
        else:
            with np.errstate(over="ignore"):
                values = np.array(numbers, np.float32)
    except (ValueError, zlib.error):
        raise damaged(part) from None
    require(len(values) == count and not np.isinf(values).any(), part)
    return values.astype(np.float32)


def read_column(numbers: Numbers, count: int, column: SavedColumn) -> NDArray[np.float32]:
    values = read_numbers(numbers, count, column.name)
    present = values[~np.isnan(values)]
    if column.categories:
        require(np.isin(present, np.arange(len(column.categories))).all(), column.name)
    if column.time_unit:
        require((np.abs(present) < LONGEST_SPAN / SECONDS_IN[column.time_unit]).all(), column.name)
    return values


def read_rows(saved: SavedRows, table: SavedTable) -> Rows:
    count = len(saved.names)
    require(len(saved.features) == len(table.features), "features")
    X = np.empty((count, len(table.features)), np.float32)
    for at, column in enumerate(table.features):
        X[:, at] = read_column(saved.features[at], count, column)
    y = read_column(saved.target, count, table.target)
    require(not np.isnan(y).any(), table.target.name)
    weights = queries = None
    if saved.weights is not None:
        weights = read_numbers(saved.weights, count, "weights")
        require((weights >= 0).all(), "weights")
    if saved.queries is not None:
        numbers = read_numbers(saved.queries, count, "queries")
        require(((numbers >= 0) & (numbers <= 2**24) & (numbers % 1 == 0)).all(), "queries")
        queries = numbers.astype(np.intp)
    return Rows(X, y, np.array(saved.names), weights, queries)


def check_size(saved: SavedTable) -> None:
    rows = sum(len(part.names) for part in (saved.training, saved.held_out) if part)
    features, classes = len(saved.features), len(saved.target.categories)
    if (
        rows > MOST_ROWS
        or features > MOST_FEATURES
        or classes > MOST_CLASSES
        or rows * features > MOST_CELLS
        or rows * classes > MOST_MARGINS
    ):
        raise Problem("exports.saved.too_large")


def suitable_objectives(saved: SavedTable) -> set[str]:
    classes = len(saved.target.categories)
    parts = [part for part in (saved.training, saved.held_out) if part]
    ranks = FOR_QUERIES if all(part.queries is not None for part in parts) else ()
    if classes == 0:
        return {*FOR_NUMBERS, "count:poisson", *ranks}
    return {*(FOR_TWO_CLASSES if classes == 2 else ["multi:softprob"] * (classes > 2)), *ranks}


def described_column(saved: SavedColumn) -> Column:
    if saved.time_origin:
        try:
            require(re.fullmatch(r"\d{4}-\d\d-\d\d", saved.time_origin), saved.name)
            date.fromisoformat(saved.time_origin)
        except ValueError:
            raise damaged(saved.name) from None
    return Column(**msgspec.structs.asdict(saved))


def read_table(saved: SavedTable) -> Table:
    check_size(saved)
    require(suitable_objectives(saved).issuperset(saved.objectives), "objectives")
    return Table(
        name="saved",
        title=saved.title,
        about=saved.about,
        features=tuple(map(described_column, saved.features)),
        target=described_column(saved.target),
        training=read_rows(saved.training, saved),
        objectives=saved.objectives,
        held_out=read_rows(saved.held_out, saved) if saved.held_out else None,
        settings=checked_settings(saved.opening_settings),
    )
