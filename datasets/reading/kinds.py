"""Works out what each column holds, and turns its cells into values."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from boostscope.datasets.choices import DECIMALS
from boostscope.datasets.reading.dates import (
    Dates,
    Floats,
    counted_dates,
    possible_dates,
    written_dates,
)
from boostscope.datasets.reading.fields import Field
from boostscope.datasets.reading.numbers import (
    LARGEST,
    decimal_mark,
    plain_numbers,
    written_numbers,
)
from boostscope.datasets.reading.source import shortened
from boostscope.datasets.reading.words import Findings, Vocabulary, sample_of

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


def read_fields(columns: list[Field], usual_mark: str, lines: NDArray[np.intp]) -> None:
    """`usual_mark` is the decimal mark that the rest of the file uses."""
    marks = {column: mark_of(column, usual_mark) for column in columns}
    for column in columns:
        if column.wanted != "category":
            read_plain_numbers(column, marks[column], lines)
    if written := [column for column in columns if not column.kind]:
        vocabulary = Vocabulary([column.cells for column in written], written[0].choices.missing)
        usual_order = "day-first" if usual_mark == "," else "month-first"
        for at, column in enumerate(written):
            column.words = vocabulary.words_in(at)
            if column.wanted != "category":
                read_quantities(column, vocabulary, marks[column], usual_order, lines)
            if not column.kind:
                read_categories(column)
    for column in columns:
        if column.kind == "number":
            read_counted_dates(column)


def mark_of(column: Field, usual_mark: str) -> str:
    if not pa.types.is_string(column.cells.type):
        return "."
    sample = sample_of(column.cells)
    known_mark = DECIMALS.get(column.choices.decimal) or decimal_mark(sample)
    mark = known_mark or usual_mark
    if not known_mark and re.search(r"\d,\d" if mark == "." else r"\d[.,]\d", " ".join(sample)):
        column.note("guessed_comma" if mark == "," else "guessed_point")
    elif mark == "," and "," in "".join(sample):
        column.note("decimal_comma")
    return mark


def read_plain_numbers(column: Field, mark: str, lines: NDArray[np.intp]) -> None:
    """Leaves the column as it is if it has more than numbers and words for a gap, such as NA."""
    cells = column.cells
    if (values := plain_numbers(cells, mark)) is not None:
        settle(column, "number", values, np.isnan(values), lines)
    elif column.wanted != "date" and pa.types.is_string(cells.type):
        is_gap = pc.is_in(cells, pa.array(column.choices.missing, pa.string()))
        if gap_words := cells.filter(is_gap).unique().to_pylist():
            rest = pc.if_else(is_gap, pa.scalar(None, pa.string()), cells)
            values = plain_numbers(rest, mark)
            if values is not None and 0 < np.isfinite(values).sum() == len(rest) - rest.null_count:
                settle(column, "number", values, np.isnan(values), lines)
                note_gap_words(column, gap_words)


def gaps_and_digits(texts: pa.Array) -> Findings:
    lowered = pc.utf8_lower(texts)
    is_gap = pc.or_(pc.is_in(lowered, NO_QUANTITY), pc.match_substring_regex(lowered, SHEET_ERROR))
    return np.asarray(is_gap), np.asarray(pc.match_substring_regex(texts, DIGIT))


def read_quantities(
    column: Field, vocabulary: Vocabulary, mark: str, usual_order: str, lines: NDArray[np.intp]
) -> None:
    """Leaves the column as it is if it holds neither numbers nor dates."""
    words, wanted = column.words, column.wanted
    is_gap, has_digit = vocabulary.examined(words, gaps_and_digits)
    # Most texts give themselves away at once, so the long way is spared for them.
    if not wanted and has_digit[:500].sum() < (2 if len(has_digit) > FEW_VALUES else 1):
        return
    gaps, counts = words.spread(is_gap, True), words.counts * ~is_gap

    def suits(values: Floats) -> bool:
        failures = counts[np.isnan(values)]
        is_scale = len(values) <= FEW_VALUES and failures.max(initial=0) > 1
        return bool(
            counts.sum() and failures.sum() <= (1 - ENOUGH) * counts.sum() + 1e-9 and not is_scale
        )

    numbers = written_numbers(vocabulary, words, mark) if wanted != "date" else None
    if numbers and (wanted == "number" or suits(numbers.values)):
        settle(column, "number", words.spread(numbers.values, np.nan), gaps, lines)
        if numbers.unit:
            column.note("unit", unit=numbers.unit)
    else:
        possible = vocabulary.examined(words, possible_dates)
        dates = written_dates(possible, column.choices.date_order, usual_order)
        if wanted != "date" and not suits(dates.seconds):
            return
        settle_dates(column, dates, gaps, lines)
    note_gap_words(column, [*words.gap_words, *words.texts.filter(is_gap).to_pylist()])


def read_counted_dates(column: Field) -> None:
    if column.wanted == "date" or (not column.wanted and DATE_NAME.search(column.name)):
        if (seconds := counted_dates(column.values)) is not None:
            column.kind, column.values = "date", seconds
            column.note("counted_dates")
        elif column.wanted:
            column.note("no_dates")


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
    words, column.notes = column.words, ()
    column.kind, column.categories = "category", words.texts
    column.values = words.spread(np.arange(len(words.texts), dtype=np.float64), np.nan)
    column.missing = len(column.values) - int(words.counts.sum())
    if words.merged:
        column.note("merged", value=shortened(words.merged))
    note_gap_words(column, words.gap_words)


def note_gap_words(column: Field, words: list[str]) -> None:
    for word in words:
        column.note("gap_word", value=shortened(word))
