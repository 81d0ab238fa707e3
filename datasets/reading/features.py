"""Turns columns into features: numbers for the engine that still read by name."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boostscope.datasets import limits
from boostscope.datasets.reading.dates import DAY, Floats
from boostscope.datasets.reading.fields import Field
from boostscope.datasets.reading.source import shortened
from boostscope.datasets.reading.target import sorted_categories
from boostscope.datasets.table import SECONDS_IN, Column
from boostscope.problem import Problem

# Up to here, float32 holds every whole number and the halves between them.
LARGEST_COUNT = 2**23
FEWEST_COMPARED, ROWS_COMPARED_FIRST = 8, 100


def width_of(field: Field) -> int:
    count = 1 if field.categories is None else len(field.categories)
    return 1 if count == 2 else count


def check_size(fields: list[Field], rows: int) -> None:
    count = sum(map(width_of, fields))
    if count <= limits.MOST_FEATURES and rows * count <= limits.MOST_CELLS:
        return
    refusal = limits.refusal("features" if count > limits.MOST_FEATURES else "cells", count)
    widest = max(fields, key=width_of)
    if width_of(widest) == 1:
        raise refusal
    name = shortened(widest.name)
    raise Problem("reading.limits.encoded", refusal=refusal, name=name, count=width_of(widest))


def features_of(field: Field) -> Iterator[tuple[Column, NDArray[Any]]]:
    name = field.name
    if field.kind == "number":
        if loses_digits(field):
            field.note("rounded")
        yield Column(name, name), field.values
    elif field.kind == "date":
        yield dated(field)
    else:
        categories, codes = sorted_categories(field)
        if len(categories) == 2:
            yield Column(name, name, tuple(categories)), codes
            return
        # Numbering them would invent an order, so each category is a question of its own.
        gaps = np.where(np.isnan(codes), np.float32("nan"), np.float32(0))
        for code, category in enumerate(categories):
            answers = f"≠ {category}", f"= {category}"
            yield Column(f"{name} = {category}", name, answers), gaps + (codes == code)


def loses_digits(field: Field) -> bool:
    """Whether large numbers that differ in the file are the same in float32."""
    if not (np.abs(field.values[:100]) > 2 * LARGEST_COUNT).any():
        return False
    return len(np.unique(field.distinct.astype(np.float32))) < len(field.distinct)


def dated(field: Field) -> tuple[Column, Floats]:
    """Counts in the longest unit that loses nothing, or in the shortest that float32 can hold."""
    present = field.distinct if len(field.distinct) else np.zeros(1)
    start = 0 if field.is_time_of_day else present[0] // DAY * DAY
    span = present[-1] - start
    units = [unit for unit, size in SECONDS_IN.items() if span / size < LARGEST_COUNT]
    units = units[field.is_time_of_day :]
    unit = next((unit for unit in units if not (present % SECONDS_IN[unit]).any()), "")
    if not unit:
        unit = units[-1]
        field.note("to_the_day" if unit == "D" else "to_the_minute")
    start = 0 if unit == "D" else start
    origin = "" if field.is_time_of_day else str(np.datetime64(int(start // DAY), "D"))
    column = Column(field.name, field.name, time_unit=unit, time_origin=origin)
    return column, (field.values - start) // SECONDS_IN[unit]


def copies(field: Field, y: Floats, has_classes: bool) -> bool:
    """Whether the column is the target again: on another scale, or under other names."""

    def holds(rows: slice) -> bool:
        ours, theirs = field.values[rows], y[rows]
        both = ~np.isnan(ours + theirs)
        ours, theirs = ours[both], theirs[both]
        if len(ours) < FEWEST_COMPARED or np.ptp(ours) == 0 or np.ptp(theirs) == 0:
            return rows.stop is not None
        if has_classes or field.kind == "category":
            pairs = len(np.unique(ours + 1j * theirs))
            return pairs == len(np.unique(ours)) == len(np.unique(theirs)) <= len(ours) / 2
        ours, theirs = ours / np.abs(ours).max(), theirs / np.abs(theirs).max()
        return bool(abs(np.corrcoef(ours, theirs)[0, 1]) > 1 - 1e-7)

    spread = slice(0, len(y), max(1, len(y) // ROWS_COMPARED_FIRST))
    return holds(spread) and holds(slice(None))
