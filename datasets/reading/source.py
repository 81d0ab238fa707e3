"""A file's cells before anything is made of them, whatever the format."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import pyarrow as pa
import pyarrow.compute as pc

from boostscope.datasets.limits import check_outline, check_unpacked_size
from boostscope.problem import Problem

# Is told the share of the file that has been read.
Progress = Callable[[float], None]
# A note is worded like a problem: by a message's key and its values.
Note = Problem
CELLS_AT_ONCE = 20_000
MOST_TEXT_MEGABYTES = 300
MOST_LISTED, LONGEST_QUOTE = 6, 40


@dataclass
class Source:
    format: str
    # Text, or numbers where the format stores them. An empty cell is null.
    columns: list[pa.ChunkedArray]
    # None if the names, like any titles above them, are still among the cells.
    names: list[str] | None = None
    notes: list[Note] = field(default_factory=list)
    encoding: str = ""
    separator: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    # What the format itself says about columns, by their position.
    kinds: dict[int, str] = field(default_factory=dict)
    target: int | None = None
    query: int | None = None


def columns_from(rows: Iterable[Sequence[str | None]]) -> list[pa.ChunkedArray]:
    """Pads the rows to one length. Stops as soon as they outgrow the limits."""
    chunks: list[list[pa.Array]] = []
    batch: list[Sequence[str | None]] = []
    stored = width = size = 0

    def store() -> None:
        nonlocal stored, size
        chunks.extend([pa.nulls(stored, pa.string())] for _ in range(width - len(chunks)))
        for chunk, cells in zip_longest(chunks, zip_longest(*batch)):
            column = pa.array(cells or [None] * len(batch), pa.string())
            chunk.append(pc.if_else(pc.equal(column, ""), None, column))
            size += column.nbytes
            check_unpacked_size(size, MOST_TEXT_MEGABYTES)
        stored += len(batch)
        batch.clear()

    for row in rows:
        batch.append(row)
        width = max(width, len(row))
        check_outline(stored + len(batch), width)
        if len(batch) >= 100 and len(batch) * width >= CELLS_AT_ONCE:
            store()
    store()
    return [pa.chunked_array(chunk, pa.string()) for chunk in chunks]


def shortened(cell: object) -> str:
    """A user's text, fit to stand in a sentence of one line."""
    words = " ".join(str(cell).split())
    printable = "".join(letter if letter.isprintable() else "�" for letter in words[:200])
    return printable if len(printable) <= LONGEST_QUOTE else f"{printable[:LONGEST_QUOTE]}…"


def listed(items: Sequence[object], pattern: str = "“{}”") -> str:
    """The first few, in marks that suit every language."""
    first = ", ".join(pattern.format(shortened(item)) for item in items[:MOST_LISTED])
    return first if len(items) <= MOST_LISTED else f"{first}, … ({len(items):,})"


def lines_note(code: str, lines: Sequence[int]) -> list[Note]:
    return [Note(code, lines=listed(lines, "{}"))] if len(lines) else []
