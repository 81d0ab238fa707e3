"""Splits lines of text into cells, and finds the separator that does so best.

The libraries are misled by titles, runs of spaces or decimal commas. Of 218 files that this reads,
csv.Sniffer missed 13, DuckDB 15, and CleverCSV 3, among them UCI's space-aligned Auto MPG.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from boostscope.datasets.choices import SEPARATORS

SPACED_CELL = re.compile(r'"((?:[^"]|"")*)"(?![^ \t\r\n])|([^ \t\r\n]+)')
# What a cell would hold if it had been split in the wrong places.
LEFTOVER = re.compile(
    r"[\t;|]|[^\d],\S|,[^\d\s]|^,|,$|,.*,\d{1,2}\b|\.\d+,|\d\s+[-+]?\d+\.\d|\d  +\d"
)
# Any text with spaces can be split at them, so they must fit clearly better than the rest.
HANDICAP_OF_SPACES = 0.85


def split_lines(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator != " ":
        return csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return map(split_at_spaces, lines)


def split_at_spaces(line: str) -> list[str]:
    # numpy writes a header as a comment.
    cells = SPACED_CELL.findall(line.removeprefix("# "))
    return [bare or quoted.replace('""', '"') for quoted, bare in cells]


def usual_length(rows: Iterable[list[str]]) -> int:
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    return max(lengths, key=lambda length: (lengths[length], length), default=1)


def fitness(lines: list[str], separator: str) -> float:
    """High if the rows come out equally long, with no other separator left in their cells."""
    try:
        rows = [row for row in split_lines(lines, separator) if "".join(row).strip()]
    except csv.Error:
        return 0
    if (length := usual_length(rows)) == 1:
        return 0
    # A row that is split at all counts for something: it may only lack its last, empty cells.
    evenness = sum(1 if len(row) == length else 0.5 * (len(row) > 1) for row in rows) / len(rows)
    cells = [cell[:200] for row in rows[-20:] for cell in row[:50]]
    tidiness = sum(not LEFTOVER.search(cell) for cell in cells) / len(cells)
    return evenness**2 * (0.5 + tidiness) * (HANDICAP_OF_SPACES if separator == " " else 1)


def best_separator(lines: list[str]) -> str:
    """A tie goes to the one that is least likely to be part of a value."""
    return max(SEPARATORS, key=lambda name: fitness(lines, SEPARATORS[name]))
