"""Reads one sheet of an Excel workbook, a row at a time, so that it can stop at the limits.

Calamine is quicker, but loads a whole sheet before anything can be checked.
"""

import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from itertools import islice

import openpyxl
import xlrd

from boostscope.datasets import limits
from boostscope.datasets.reading.source import (
    Note,
    Progress,
    Source,
    columns_from,
    listed,
    shortened,
)
from boostscope.problem import Problem

# Gives a sheet's rows from the top.
SheetRows = Callable[[], Iterable[Sequence[object]]]
ROWS_COMPARED = 50
# Excel has no more, but a damaged file can number a row far beyond.
ROWS_IN_A_SHEET = 2**20
# The shared texts and the styles are loaded whole, before any row.
MOST_SHARED_MEGABYTES = 100
# An empty cell that only has a colour costs time too.
MOST_VISITED_CELLS = 10 * limits.MOST_CELLS

# They are about what openpyxl would lose if it saved the workbook.
warnings.filterwarnings("ignore", module="openpyxl")


def read_workbook(data: bytes, is_old: bool, chosen: str, progress: Progress) -> Source:
    try:
        sheets = old_sheets(data) if is_old else new_sheets(data, progress)
        if chosen and chosen not in sheets:
            raise Problem(
                "reading.problems.no_sheet", name=shortened(chosen), known=listed(list(sheets))
            )
        sizes = {name: cells_at_the_top(rows) for name, rows in sheets.items()}
        # The first sheet, unless it holds little more than a remark.
        name = chosen or next(name for name in sheets if 4 * sizes[name] >= max(sizes.values()))
        columns = columns_from(written_rows(sheets[name]()))
    except Problem:
        raise
    except Exception as error:  # The libraries report a damaged file in many different ways.
        raise Problem("reading.problems.damaged_workbook") from error
    source = Source("workbook", columns, sheet=name, sheets=tuple(sheets))
    if others := [other for other, size in sizes.items() if size and other != name]:
        source.notes.append(
            Note("reading.notes.sheet", name=shortened(name), others=listed(others))
        )
    return source


def new_sheets(data: bytes, progress: Progress) -> dict[str, SheetRows]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_unpacked_size(sum(part.file_size for part in archive.infolist()))
    for part in archive.infolist():
        if part.filename.endswith(".xml") and "worksheets/" not in part.filename:
            limits.check_unpacked_size(part.file_size, MOST_SHARED_MEGABYTES)
    book = openpyxl.load_workbook(
        io.BytesIO(data), read_only=True, data_only=True, keep_links=False
    )

    def rows_of(name: str) -> SheetRows:
        def rows() -> Iterator[Sequence[object]]:
            sheet = book[name]
            # The size that a sheet declares is often wrong.
            sheet.reset_dimensions()
            total = 0
            for number, row in enumerate(sheet.iter_rows(values_only=True)):
                if number == ROWS_COMPARED:
                    total = counted_rows(archive, sheet._worksheet_path)
                if total and number % 200 == 0:
                    progress(min(1, number / total))
                yield row

        return rows

    return {sheet.title: rows_of(sheet.title) for sheet in book.worksheets}


def counted_rows(archive: zipfile.ZipFile, path: str) -> int:
    """Counting tags takes a second where reading them takes a minute, so a refusal is quick."""
    rows = cells = 0
    with archive.open(path) as part:
        while block := part.read(limits.MEGABYTE):
            rows += block.count(b"</c></row>")
            cells += block.count(b"</c>")
            limits.check_outline(rows, cells // max(rows, ROWS_COMPARED))
    return rows


def old_sheets(data: bytes) -> dict[str, SheetRows]:
    book = xlrd.open_workbook(
        file_contents=data, on_demand=True, ragged_rows=True, logfile=io.StringIO()
    )

    def value_of(cell: xlrd.sheet.Cell) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment if cell.value >= 1 else moment.time()
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    def rows_of(name: str) -> SheetRows:
        def rows() -> Iterator[Sequence[object]]:
            sheet = book.sheet_by_name(name)
            book.unload_sheet(name)
            return (list(map(value_of, row)) for row in sheet.get_rows())

        return rows

    return {name: rows_of(name) for name in book.sheet_names()}


def cells_at_the_top(rows: SheetRows) -> int:
    return sum(cell not in (None, "") for row in islice(rows(), ROWS_COMPARED) for cell in row)


def written_rows(rows: Iterable[Sequence[object]]) -> Iterator[list[str]]:
    """As text, without the empty cells after each row and the empty rows after the last."""
    waiting = visited = 0
    for row in rows:
        visited += 1 + len(row)
        if visited > MOST_VISITED_CELLS:
            raise limits.refusal("cells")
        if row.count(None) == len(row):
            waiting += 1
            if waiting > ROWS_IN_A_SHEET:
                raise limits.refusal("rows")
            continue
        yield from ([] for _ in range(waiting))
        waiting = 0
        cells = list(map(written, row))
        while cells and not cells[-1]:
            cells.pop()
        yield cells


def written(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, date | time):
        return cell.isoformat().removesuffix("T00:00:00")
    if isinstance(cell, timedelta):
        return written(cell / timedelta(hours=1))
    return "" if cell is None else str(cell)
