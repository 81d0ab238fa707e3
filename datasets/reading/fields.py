"""Works out what one column holds, and turns its cells into values."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from boostscope.datasets.choices import DECIMALS, Choices
from boostscope.datasets.reading.dates import Dates, Floats, counted_dates, written_dates
from boostscope.datasets.reading.numbers import (
    LARGEST,
    decimal_mark,
    plain_numbers,
    written_numbers,
)
from boostscope.datasets.reading.source import Note, shortened
from boostscope.datasets.reading.words import Words, sample_of, words_of

# Among numbers or dates these can only mean a gap. Among words they may be a category.
NO_QUANTITY = pa.array(["-", "--", "—", "–", ".", "..", "...", "none", "nil", "missing", "n.a."])
DIGIT = r"[0-9\x{ff10}-\x{ff19}]"
SHEET_ERROR = r"^#[a-z/0]+[!?]$"
# A column is numeric, or of dates, if this share of its values are.
ENOUGH = 0.8
# With this few values, a recurring "3+" makes 0, 1, 2 and 3+ categories.
FEW_VALUES = 10
DATE_NAME = re.compile(
    r"(?i:(?<![a-z])(date|datum|fecha|timestamp)(?![a-z])|^(day|when)$)|[a-z]Date\b|日期"
)


@dataclass(eq=False)
class Field:
    name: str
    cells: pa.ChunkedArray
    choices: Choices
    kind: str = ""
    # Why it is no feature, if it is none. It may still become the target or the query.
    aside: str = ""
    # Numbers, seconds, or positions in `categories`. NaN where there is no value.
    values: Floats = field(default_factory=lambda: np.empty(0))
    categories: pa.Array | None = None
    is_time_of_day: bool = False
    missing: int = 0
    # Cells that are filled, but not with a number or a date. They train as missing.
    unreadable: int = 0
    # Each has the column's name still to be added, so that equal ones can be said once.
    notes: tuple[Note, ...] = ()

    @cached_property
    def words(self) -> Words:
        return words_of(self.cells, self.choices.missing)

    @cached_property
    def distinct(self) -> Floats:
        return np.unique(self.values[~np.isnan(self.values)])

    @property
    def shown_kind(self) -> str:
        return "ignored" if self.aside else self.kind

    def note(self, code: str, /, **values: object) -> None:
        self.notes += (Note(f"reading.columns.{code}", **values),)


def read_field(
    name: str,
    cells: pa.ChunkedArray,
    kind: str,
    choices: Choices,
    mark: str,
    lines: NDArray[np.intp],
) -> Field:
    """An empty `kind` is worked out. `mark` is the decimal mark that the rest of the file uses."""
    column = Field(name, cells, choices)
    if kind != "category":
        read_quantities(column, kind, mark, lines)
    if not column.kind:
        column.notes = ()
        read_categories(column)
    elif column.kind == "number" and (kind == "date" or (not kind and DATE_NAME.search(name))):
        if (seconds := counted_dates(column.values)) is not None:
            column.kind, column.values = "date", seconds
            column.note("counted_dates")
        elif kind:
            column.note("no_dates")
    return column


def read_quantities(column: Field, kind: str, usual_mark: str, lines: NDArray[np.intp]) -> None:
    """Leaves the column as it is if it holds neither numbers nor dates."""
    is_text = pa.types.is_string(column.cells.type)
    sample = sample_of(column.cells) if is_text else []
    known_mark = DECIMALS.get(column.choices.decimal) or decimal_mark(sample)
    mark = known_mark or usual_mark
    if not is_text:
        mark = "."
    elif not known_mark and any(
        re.search(r"\d,\d" if mark == "." else r"\d[.,]\d", c) for c in sample
    ):
        column.note("guessed_comma" if mark == "," else "guessed_point")
    elif mark == "," and any("," in cell for cell in sample):
        column.note("decimal_comma")

    # A failing cast is slow, so the first cells try it for the whole column.
    may_be_plain = plain_numbers(column.cells[:50], mark) is not None
    if may_be_plain and (values := plain_numbers(column.cells, mark)) is not None:
        settle(column, "number", values, np.isnan(values), lines)
        return
    words = column.words
    lowered = pc.utf8_lower(words.texts)
    is_gap = pc.or_(pc.is_in(lowered, NO_QUANTITY), pc.match_substring_regex(lowered, SHEET_ERROR))
    gaps = words.spread(np.asarray(is_gap), True)
    counts = words.counts * ~np.asarray(is_gap)

    def suits(values: Floats) -> bool:
        failures = counts[np.isnan(values)]
        is_scale = len(values) <= FEW_VALUES and failures.max(initial=0) > 1
        return bool(
            counts.sum() and failures.sum() <= (1 - ENOUGH) * counts.sum() + 1e-9 and not is_scale
        )

    # Most texts give themselves away at once, so the long way is spared for them.
    head = words.texts[:500]
    with_digits = pc.sum(pc.match_substring_regex(head, DIGIT), min_count=0).as_py()
    if not kind and with_digits < (2 if len(head) > FEW_VALUES else 1):
        return
    numbers = written_numbers(words.texts, mark) if kind != "date" else None
    if numbers and (kind == "number" or suits(numbers.values)):
        settle(column, "number", words.spread(numbers.values, np.nan), gaps, lines)
        if numbers.unit:
            column.note("unit", unit=numbers.unit)
    else:
        usual_order = "day-first" if usual_mark == "," else "month-first"
        dates = written_dates(words.texts, column.choices.date_order, usual_order)
        if kind != "date" and not suits(dates.seconds):
            return
        settle_dates(column, dates, gaps, lines)
    note_gap_words(column, words.texts.filter(is_gap).to_pylist())


def settle_dates(
    column: Field, dates: Dates, gaps: NDArray[np.bool_], lines: NDArray[np.intp]
) -> None:
    column.notes = ()
    column.is_time_of_day = dates.is_time_of_day
    settle(column, "date", column.words.spread(dates.seconds, np.nan), gaps, lines)
    if dates.guessed_order:
        column.note("guessed_day" if dates.guessed_order == "day-first" else "guessed_month")


def settle(
    column: Field, kind: str, values: Floats, gaps: NDArray[np.bool_], lines: NDArray[np.intp]
) -> None:
    # A code such as −200 is missing however it is spelled.
    codes = [float(word) for word in column.choices.missing if re.fullmatch(r"-?\d+(\.\d+)?", word)]
    if codes and kind == "number":
        gaps = gaps | np.isin(values, codes)
    is_usable = (np.abs(values) <= LARGEST) & ~gaps
    wrong = np.flatnonzero(~(is_usable | gaps))
    column.kind = kind
    column.values = values if is_usable.all() else np.where(is_usable, values, np.nan)
    column.missing, column.unreadable = int(np.count_nonzero(gaps)), len(wrong)
    if len(wrong):
        example = {"line": int(lines[wrong[0]]), "value": shortened(column.cells[int(wrong[0])])}
        column.note(f"not_a_{kind}", count=len(wrong), **example)


def read_categories(column: Field) -> None:
    words = column.words
    column.kind, column.categories = "category", words.texts
    column.values = words.spread(np.arange(len(words.texts), dtype=np.float64), np.nan)
    column.missing = len(column.values) - int(words.counts.sum())
    if words.merged:
        column.note("merged", value=shortened(words.merged))
    note_gap_words(column, [])


def note_gap_words(column: Field, more: list[str]) -> None:
    for word in [*column.words.gap_words, *more]:
        column.note("gap_word", value=shortened(word))
