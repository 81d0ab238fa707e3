"""A file's columns, each with its kind: what the user sees before choosing the target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from boostscope.datasets.choices import Choices
from boostscope.datasets.limits import MOST_CLASSES, MOST_ROWS, refusal
from boostscope.datasets.reading.fields import Field
from boostscope.datasets.reading.kinds import read_fields
from boostscope.datasets.reading.layout import layout_of
from boostscope.datasets.reading.numbers import decimal_mark
from boostscope.datasets.reading.source import Note, Progress, Source, listed, shortened
from boostscope.datasets.reading.words import sample_of
from boostscope.problem import Problem

ID_NAME = re.compile(
    r"(?i:(.*[\s_.-])?(id|uuid|index|idx|no|nr)\.?|id[\s_.-].*|#|row ?(names?|number)|unnamed: ?0)"
    r"|.*[a-z]I[Dd]|.*(编号|序号|学号)|__index_level_\d+__|column 1"
)
MISSING_CODES = (-99, -200, -999, -9999, -99999)
# Fewer rows than this say too little about whether values recur.
FEWEST_JUDGED = 20
CELLS_READ_TOGETHER = 200_000


@dataclass
class Preview:
    source: Source
    fields: list[Field]
    # The line of each row in the file, and that of the header (0 for none).
    lines: NDArray[np.intp]
    header: int
    notes: list[Note]

    def find(self, name: str) -> Field:
        return self.fields[position_of(name, [field.name for field in self.fields])]


def position_of(name: str, names: Sequence[str]) -> int:
    """By its exact name, by its name in another letter case, or by its number."""
    if name in names:
        return names.index(name)
    folded, wanted = [other.casefold() for other in names], " ".join(name.casefold().split())
    if wanted in folded:
        return folded.index(wanted)
    if re.fullmatch("[0-9]{1,5}", wanted) and 0 < int(wanted) <= len(names):
        return int(wanted) - 1
    raise Problem("reading.problems.no_column", name=shortened(name), known=listed(names))


def preview_of(source: Source, choices: Choices, progress: Progress = lambda _: None) -> Preview:
    layout = layout_of(source, choices.header)
    if len(layout.lines) > MOST_ROWS:
        raise refusal("rows")
    chosen = {position_of(name, layout.names): kind for name, kind in choices.kinds.items()}
    texts = [column for column in layout.columns[:50] if pa.types.is_string(column.type)]
    mark = decimal_mark(cell for column in texts for cell in sample_of(column)) or (
        "," if source.separator == "semicolon" and has_commas(texts) else "."
    )

    fields = []
    for at, (name, cells) in enumerate(zip(layout.names, layout.columns, strict=True)):
        kind = chosen.get(at) or source.kinds.get(layout.positions[at], "")
        aside = "chosen" if kind == "ignored" else ""
        fields.append(Field(name, cells, choices, kind.removeprefix("ignored"), aside=aside))
    together = max(1, CELLS_READ_TOGETHER // max(1, len(layout.lines)))
    for start in range(0, len(fields), together):
        read_fields(fields[start : start + together], mark, layout.lines)
        progress(min(1, (start + together) / len(fields)))

    is_unnamed = source.names is None and not layout.header
    for at, field in enumerate(fields):
        if field.aside or source.format == "libsvm":
            continue
        if field.missing == len(field.cells):
            field.aside = "empty"
        elif at not in chosen:
            judge(field, at, is_unnamed, len(fields))
    return Preview(source, fields, layout.lines, layout.header, source.notes + layout.notes)


def has_commas(columns: list[pa.ChunkedArray]) -> bool:
    return any(re.search(r"\d,\d", cell) for column in columns for cell in sample_of(column))


def judge(field: Field, position: int, is_unnamed: bool, width: int) -> None:
    """Sets identifiers and free text aside, and points out a number that stands for a gap."""
    present = len(field.values) - field.missing
    if field.categories is not None:
        count = len(field.categories)
        hardly_recur = count == present >= 5 or (present >= FEWEST_JUDGED and 2 * count > present)
        if count > MOST_CLASSES or (hardly_recur and field.wanted != "category"):
            field.aside = "identifier" if count == present else "free_text"
        elif count == 1 and not field.missing:
            field.aside = "constant"
    elif field.kind == "number" and present > field.unreadable:
        if width > 2 and is_identifier(field, position, is_unnamed):
            field.aside = "identifier"
        elif (code := np.nanmin(field.values)) in MISSING_CODES:
            others = field.values[field.values > code]
            if len(others) and others.min() > code / 4:
                field.note("missing_code", value=int(code))


def is_identifier(field: Field, position: int, is_unnamed: bool) -> bool:
    values = field.values
    head = values[:200]
    if len(values) < 3 or (head % 1 > 0).any():
        return False
    if not is_unnamed and ID_NAME.fullmatch(field.name):
        is_index = field.name != "column 1" or len(field.distinct) == len(values)
        return is_index and 2 * len(field.distinct) > len(values)
    if position == 0 and len(values) >= 2.5 * FEWEST_JUDGED and values[0] in (0, 1):
        return bool((np.diff(values) == 1).all())
    # With no name to go by: long numbers that hardly recur and, unlike prices, are not round.
    is_long = is_unnamed and len(values) >= FEWEST_JUDGED and np.median(head) >= 1e5
    return bool(
        is_long and np.mean(head % 10 == 0) < 0.3 and len(field.distinct) > 0.9 * len(values)
    )
