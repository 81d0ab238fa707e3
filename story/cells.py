"""A column's values and cuts as a person reads them: numbers, category names or dates."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boostscope.datasets import Column
from boostscope.story.numbers import show_cell, show_thresholds
from boostscope.story.panels import Axis
from boostscope.wording import text

# Far beyond any date in a table, and still within numpy's calendar.
FARTHEST = 2**25
MOST_DATE_TICKS = 4
# Steps between the ticks of a date axis, each with the unit that its labels end on.
DATE_STEPS = [
    *((unit, count) for unit in "sm" for count in (1, 5, 15, 30)),
    *(("h", count) for count in (1, 3, 6, 12)),
    *(("D", count) for count in (1, 2, 7, 14)),
    *(("M", count) for count in (1, 2, 3, 6)),
    *(("Y", count) for count in (1, 2, 5, 10, 20, 50, 100, 500, 100_000)),
]


def origin_of(column: Column) -> np.datetime64:
    day = np.datetime64(column.time_origin or "1970-01-01")
    return np.datetime64(day.astype(f"M8[{column.time_unit}]"))


def moments_of(column: Column, values: ArrayLike) -> NDArray[np.datetime64]:
    """Rounded up: a whole count is below 7.5 exactly if it is below 8."""
    counts = np.ceil(np.clip(np.nan_to_num(values), -FARTHEST, FARTHEST)).astype(np.int64)
    return np.asarray(origin_of(column) + counts)


def written(column: Column, moments: NDArray[np.datetime64]) -> list[str]:
    days_and_times = [str(moment).partition("T") for moment in moments]
    if not column.time_origin:
        return [time if day == "1970-01-01" else "24:00" for day, _, time in days_and_times]
    return [f"{day} {time}".strip() for day, _, time in days_and_times]


def cells_of(column: Column, values: NDArray[np.float32]) -> list[str]:
    distinct, which = np.unique(values, return_inverse=True)
    present = distinct[~np.isnan(distinct)]
    if column.categories:
        names = [column.categories[int(value)] for value in present]
    else:
        names = cuts_of(column, present)
    names.append(text("labels.missing"))
    return [names[at] for at in which.tolist()]


def cuts_of(column: Column, cuts: NDArray[np.float32]) -> list[str]:
    if column.time_unit:
        return written(column, moments_of(column, cuts))
    return [show_cell(cut) for cut in cuts]


def thresholds_of(
    column: Column, thresholds: ArrayLike, sorted_values: NDArray[np.float32]
) -> list[str]:
    if column.time_unit:
        return cuts_of(column, np.asarray(thresholds, np.float32))
    return show_thresholds(thresholds, sorted_values)


def typed_date(column: Column, word: str) -> float | None:
    """The value of a date that is typed as it is shown, or None if the word is no such date."""
    form = r"\d{4}-\d\d-\d\d( \d\d:\d\d(:\d\d)?)?" if column.time_origin else r"\d\d:\d\d(:\d\d)?"
    if column.time_unit and re.fullmatch(form, word := word.strip(), re.ASCII):
        with suppress(ValueError):
            moment = np.datetime64(word if column.time_origin else f"1970-01-01 {word}")
            origin = origin_of(column)
            return float((moment.astype(origin.dtype) - origin).astype(np.int64))
    return None


def in_words_of(column: Column, axis: Axis) -> Axis:
    """An axis over the column's values, with its categories or with round dates as the ticks."""
    low, high = axis.domain
    if column.categories:
        return replace(axis, ticks=[t for t in enumerate(column.categories) if low <= t[0] <= high])
    if not column.time_unit:
        return axis
    first, last = moments_of(column, [low, high - 1])
    finest = [unit for unit, _ in DATE_STEPS].index(column.time_unit)
    for unit, count in DATE_STEPS[finest:]:
        start, end = (
            int(moment.astype(f"M8[{unit}]").astype(np.int64)) for moment in (first, last)
        )
        if end // count - start // count <= MOST_DATE_TICKS:
            break
    moments = (np.arange(start // count, end // count + 1) * count).astype(f"M8[{unit}]")
    moments = moments.astype("M8[m]") if unit == "h" else moments
    places = (moments.astype(first.dtype) - origin_of(column)).astype(np.float64).tolist()
    ticks = zip(places, written(column, moments), strict=True)
    return replace(axis, ticks=[tick for tick in ticks if low <= tick[0] <= high])
