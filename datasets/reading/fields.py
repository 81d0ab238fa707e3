"""One column of a file: its cells, and what has been made of them."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa

from boostscope.datasets.choices import Choices
from boostscope.datasets.reading.dates import Floats
from boostscope.datasets.reading.source import Note
from boostscope.datasets.reading.words import Words


@dataclass(eq=False)
class Field:
    name: str
    cells: pa.ChunkedArray
    choices: Choices
    # The kind that the user or the format asks for. If empty, it is worked out.
    wanted: str = ""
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
    # A column of plain numbers has none.
    words: Words = field(init=False, repr=False)

    @cached_property
    def distinct(self) -> Floats:
        return np.unique(self.values[~np.isnan(self.values)])

    @property
    def shown_kind(self) -> str:
        return "ignored" if self.aside else self.kind

    def note(self, code: str, /, **values: object) -> None:
        self.notes += (Note(f"reading.columns.{code}", **values),)
