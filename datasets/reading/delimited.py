"""Reads text whose cells are parted by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa
from pyarrow import csv as arrow_csv

from boostscope.datasets.choices import SEPARATORS
from boostscope.datasets.limits import MEGABYTE, check_outline
from boostscope.datasets.reading.numbers import looks_numeric
from boostscope.datasets.reading.separators import best_separator, split_lines, usual_length
from boostscope.datasets.reading.source import Progress, Source, columns_from, lines_note
from boostscope.problem import Problem

SAMPLE_LINES, SAMPLE_BYTES = 200, MEGABYTE // 4
EXCEL_HINT = re.compile(rb'"?sep=(.)"?\s*[\r\n]')
FILLER = b",;|\t \r\n\x1a"
# With more overlong rows than this share, it is the header or the separator that is wrong.
MOST_OVERLONG = 0.05
LONGEST_LINE = MEGABYTE


def read_delimited(data: bytes, chosen: str, progress: Progress) -> Source:
    data = without_filler_lines(data)
    lines = list(islice(lines_of(data[:SAMPLE_BYTES]), SAMPLE_LINES))
    hint = EXCEL_HINT.match(data)
    hinted = [name for name, mark in SEPARATORS.items() if hint and mark.encode() == hint[1]]
    name = chosen or next(iter(hinted), "") or best_separator(lines)
    source = Source("text", [], separator=name)
    separator = SEPARATORS[name]
    try:
        sample = list(split_lines(lines, separator))
        width = usual_length(sample)
        check_outline(0, width)
        if width == 1:
            raise Problem("reading.problems.one_column")
        if separator == " " and not chosen and is_prose(sample, width):
            raise Problem("reading.problems.not_a_table")
        # Arrow is far quicker, but takes only rows of one length, and no space before a quote.
        is_regular = separator != " " and f'{separator} "' not in "".join(lines)
        if is_regular and (columns := regular_columns(data, separator, width, progress)):
            source.columns = columns
        else:
            rows = split_lines(lines_of(data, progress), separator)
            source.columns = columns_from(
                evened(rows, sample, source, data.endswith((b"\n", b"\r")))
            )
    except csv.Error:
        raise Problem("reading.problems.open_quote") from None
    check_last_quote(data, separator, source.columns)
    return source


def is_prose(rows: list[list[str]], width: int) -> bool:
    """Uneven lines of words, with hardly a number among them."""
    words = [word for row in rows for word in row]
    is_uneven = sum(len(row) == width for row in rows) < 0.8 * sum(map(bool, rows))
    return is_uneven and sum(map(looks_numeric, words)) < 0.2 * len(words)


def without_filler_lines(data: bytes) -> bytes:
    """A spreadsheet may write a million lines of bare separators under its table."""
    last_line = data[-LONGEST_LINE:].splitlines()[-1]
    if last_line.strip(FILLER):
        return data
    line_end = re.compile(rb"[\r\n]").search(data, len(data.rstrip(FILLER)))
    return data[: line_end.end()] if line_end else data


def lines_of(data: bytes, progress: Progress = lambda _: None) -> Iterator[str]:
    stream = io.BytesIO(data)
    # A sample may end in the middle of a character.
    with io.TextIOWrapper(stream, "utf-8", errors="ignore", newline="") as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), "")):
            if len(line) == LONGEST_LINE:
                raise Problem("reading.problems.long_line", line=number + 1)
            if number % 1000 == 0:
                progress(stream.tell() / len(data))
            yield line


def regular_columns(
    data: bytes, separator: str, width: int, progress: Progress
) -> list[pa.ChunkedArray]:
    """None at all if some line has another number of cells."""
    names = [str(number) for number in range(width)]
    batches, lines, block = [], 0, 4 * MEGABYTE
    try:
        for batch in arrow_csv.open_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=names, block_size=block, use_threads=False),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        ):
            batches.append(batch)
            lines += len(batch)
            check_outline(lines, width)
            progress(min(1, len(batches) * block / len(data)))
    except pa.ArrowInvalid:
        return []
    return list(pa.Table.from_batches(batches).columns)


def evened(
    rows: Iterator[list[str]], sample: list[list[str]], source: Source, ends_well: bool
) -> Iterator[list[str]]:
    """Gives each line its row, and notes those that are too short or too long."""
    width = usual_length(sample)
    first = next(at for at, row in enumerate(sample) if len(row) == width)
    above = [row for row in sample[:first] if len(row) > 1 and not any(map(looks_numeric, row))]
    header = above[-1] if above and any(map(looks_numeric, sample[first])) else None
    if header and len(header) > width and source.separator != "spaces":
        width = len(header)
    # R leaves the name of its row names out, so that its header is one cell short.
    has_row_names = bool(header and len(header) == width - 1 and sample[first][-1].strip())

    short, overlong, line = [], [], 0
    for line, row in enumerate(rows, start=1):
        if line <= first:
            if has_row_names and row == header:
                row = ["", *row]
            elif row != header and (source.separator == "spaces" or len(row) > width):
                row = [" ".join(row)]
        elif "".join(row[width:]).strip():
            overlong.append(line)
            row = []
        elif 1 < len(row) < width and "".join(row).strip():
            short.append(line)
        yield row[:width]
    if short == [line] and not ends_well:
        raise Problem("reading.problems.cut_off", line=line)
    if len(overlong) > max(1, MOST_OVERLONG * line):
        raise Problem("reading.problems.overlong", line=overlong[0], count=width)
    source.notes += lines_note("reading.notes.short_lines", short)
    source.notes += lines_note("reading.notes.long_lines", overlong)


def check_last_quote(data: bytes, separator: str, columns: list[pa.ChunkedArray]) -> None:
    """A quote that is never closed takes the rest of the file into one cell."""
    for column in columns:
        rest = (column[-1].as_py() or "").replace('"', '""').encode()
        opening = len(data) - len(rest) - 1
        is_open = rest and data.endswith(b'"' + rest)
        if is_open and data[opening - 1 : opening] in f"{separator}\r\n".encode():
            raise Problem("reading.problems.open_quote")
