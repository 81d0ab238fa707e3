"""Finds the table among a file's lines: its header, and what only stands around it."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from boostscope.datasets.reading.header import find_header
from boostscope.datasets.reading.numbers import looks_numeric
from boostscope.datasets.reading.source import Note, Source, lines_note, listed
from boostscope.problem import Problem

Indices = NDArray[np.intp]
SAMPLE_LINES, SAMPLE_CELLS = 200, 20_000
BLANK = r"^[\s,;\x{a0}\x{3000}\x1a]*$"
# The line under the header of a Markdown table, or a dash for "no unit".
RULE = r"^\s*(:?-+:?|={3,})?\s*$"
TOTAL = re.compile(
    r"(grand |sub)?(totals?|sum|summe|gesamt|合计|总计|合計|小计)\s*[:\uff1a]?", re.I
)
LONGEST_NAME = 200


@dataclass
class Layout:
    names: list[str]
    columns: list[pa.ChunkedArray]
    # Where each column and each row stands in the file, counting from 0 and from 1.
    positions: list[int]
    lines: Indices
    header: int
    notes: list[Note]


def layout_of(source: Source, header: int | None) -> Layout:
    columns = source.columns
    count = len(columns[0]) if columns else 0
    if not count:
        raise Problem("reading.problems.no_rows")
    if source.names is not None:
        notes: list[Note] = []
        positions = list(range(len(columns)))
        names = distinct_names(source.names, positions, notes)
        return Layout(names, columns, positions, np.arange(count) + 1, 0, notes)

    # A column of nothing, with no name either, comes from a separator at the end of each line.
    positions = [at for at, column in enumerate(columns) if has_content(column)]
    if len(positions) < 2:
        raise Problem("reading.problems.one_column" if positions else "reading.problems.empty")
    empty = sorted(set(range(len(columns))) - set(positions))
    notes = [Note("reading.notes.empty_columns", columns=listed([at + 1 for at in empty], "{}"))]
    notes = notes if empty else []
    columns = [columns[at] for at in positions]

    sampled = max(30, min(SAMPLE_LINES, SAMPLE_CELLS // len(columns)))
    if header is None:
        header, start = find_header(rows_at(columns, 0, sampled))
        notes += [] if header else [Note("reading.notes.no_header")]
    elif not 0 <= header <= count:
        raise Problem("reading.problems.no_such_line", line=header)
    else:
        start = header
    written = rows_at(columns, header - 1, 1)[0] if header else [""] * len(columns)
    above = [at + 1 for at, row in enumerate(rows_at(columns, 0, min(start, sampled))) if any(row)]
    notes += lines_note("reading.notes.above", [line for line in above if line != header])

    columns = [column[start:] for column in columns]
    lines = np.arange(start, count) + 1
    keep = np.ones(len(lines), np.bool_)
    for code, rows in stray_rows(columns, written).items():
        notes += lines_note(f"reading.notes.stray.{code}", lines[rows[keep[rows]]].tolist())
        keep[rows] = False
    if not keep.any():
        raise Problem("reading.problems.no_rows")
    if not keep.all():
        columns = [column.filter(pa.array(keep)) for column in columns]
    written[0] = written[0].removeprefix("# ")
    names = distinct_names(written, positions, notes)
    return Layout(names, columns, positions, lines[keep], header, notes)


def has_content(column: pa.ChunkedArray) -> bool:
    if any(cell and cell.strip().strip(",;") for cell in column[:3].to_pylist()):
        return True
    return pc.all(pc.match_substring_regex(column, BLANK)).as_py() is False


def rows_at(columns: list[pa.ChunkedArray], start: int, count: int) -> list[list[str]]:
    cells = [column[start : start + count].to_pylist() for column in columns]
    return [[(cell or "").strip() for cell in row] for row in zip(*cells, strict=True)]


def rows_where(
    columns: list[pa.ChunkedArray], test: Callable[[int, pa.ChunkedArray], pa.ChunkedArray]
) -> Indices:
    """The rows that pass in every column. Each column sees only those that are still left."""
    rows = np.flatnonzero(np.asarray(test(0, columns[0])))
    for at, column in enumerate(columns[1:], start=1):
        if len(rows):
            rows = rows[np.asarray(test(at, column.take(rows)))]
    return rows


def stray_rows(columns: list[pa.ChunkedArray], header: list[str]) -> dict[str, Indices]:
    """The lines among and under the rows that are no rows, by what they are."""

    def matching(pattern: str) -> Callable[[int, pa.ChunkedArray], pa.ChunkedArray]:
        return lambda _, cells: pc.match_substring_regex(cells, pattern).fill_null(True)

    def is_name(at: int, cells: pa.ChunkedArray) -> pa.ChunkedArray:
        return pc.equal(pc.utf8_trim_whitespace(cells), header[at]).fill_null(not header[at])

    count = len(columns[0])
    if not count:
        return {}
    lone = rows_where(columns[1:], matching(f"{BLANK}|{RULE}"))
    firsts = [(cell or "").strip() for cell in columns[0].take(lone).to_pylist()]
    is_blank = np.array([not first.strip(",;-:=\x1a") for first in firsts], np.bool_)
    # With two columns, a text alone on its line is more likely a row with a gap.
    is_remark = [len(columns) > 2 and not looks_numeric(first) for first in firsts]
    last = max(0, count - 5)
    totals = [
        last + at
        for at, row in enumerate(rows_at(columns, last, 5))
        if TOTAL.fullmatch(label := next(filter(None, row), "")) and is_rare(label, row, columns)
    ]
    return {
        "blank": lone[is_blank],
        "remark": lone[np.array(is_remark, np.bool_)],
        "header": rows_where(columns, is_name) if any(header) else lone[:0],
        "total": np.array(totals, np.intp),
    }


def is_rare(label: str, row: list[str], columns: list[pa.ChunkedArray]) -> bool:
    """Where "Total" recurs, it is a category like any other."""
    same = pc.equal(pc.utf8_trim_whitespace(columns[row.index(label)]), label)
    return bool(pc.sum(same).as_py() == 1)


def distinct_names(written: list[str], positions: list[int], notes: list[Note]) -> list[str]:
    """The same in every language, because links and --target go by them."""
    names: dict[str, None] = {}
    renamed = []
    for cell, position in zip(written, positions, strict=True):
        name = " ".join(unicodedata.normalize("NFC", cell).split())[:LONGEST_NAME]
        name = first = name or f"column {position + 1}"
        number = 1
        while name in names:
            number += 1
            name = f"{first} ({number})"
        renamed += [name] * (number > 1)
        names[name] = None
    if renamed:
        notes.append(Note("reading.notes.renamed", columns=listed(renamed)))
    return list(names)
