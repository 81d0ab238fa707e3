"""Decides from a file's first lines whether one of them names the columns, and which."""

import re
from statistics import median

from boostscope.datasets.choices import USUAL_MISSING
from boostscope.datasets.reading.numbers import looks_numeric

Row = list[str]
NO_VALUE = {"", "-", ".", "none", *(word.lower() for word in USUAL_MISSING)}
UNIT = re.compile(r"[(\[].*[)\]]")
MOST_HEADER_LINES = 4


def find_header(rows: list[Row]) -> tuple[int, int]:
    """The header's line, or 0 for none, and the number of lines before the first row."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = median([count for count in filled[len(rows) // 2 :] if count] or [0])
    # Titles and remarks fill a cell or two. In a table of two or three columns, only one.
    top = next((at for at, count in enumerate(filled) if count >= max(2, 0.6 * usual)), 0)
    body = [row for row in rows[top + 1 :] if row != rows[top]] or rows[top + 1 :]
    numeric = [at for at in range(len(rows[0])) if is_numeric([row[at] for row in body[-100:]])]

    def is_new(cell: str, column: int, below: int) -> bool:
        return all(row[column] != cell for row in rows[below + 1 :] if row != rows[below])

    def is_wording(line: int) -> bool:
        """Words where the rows have numbers, no numbers there, and no category from below."""
        cells = {at: cell for at, cell in enumerate(rows[line]) if cell.lower() not in NO_VALUE}
        among_numbers = [looks_numeric(cells[at]) for at in numeric if at in cells]
        is_unseen = all(is_new(cell, at, line) or UNIT.match(cell) for at, cell in cells.items())
        return bool(among_numbers) and not any(among_numbers) and bool(is_unseen)

    first = rows[top]
    if numeric:
        words = [at for at in numeric if first[at].lower() not in NO_VALUE]
        words = [at for at in words if not looks_numeric(first[at])]
        # One word among many numbers is a slip of the pen.
        has_header = (
            4 * len(words) >= len(numeric)
            or is_a_count(first)
            or (are_years(first) and not are_years(body[0]))
        )
    else:
        has_header = False
    texts = [at for at, cell in enumerate(first) if cell and at not in numeric]
    if not has_header and not any(looks_numeric(first[at]) for at in numeric):
        has_header = 2 * sum(is_new(first[at], at, top) for at in texts) > len(texts) or not body
    if not has_header:
        # Values follow at once, so a short line above them is a row with gaps.
        return 0, next(
            at for at in range(top + 1) if at == top or any(map(looks_numeric, rows[at]))
        )

    # Group names and units stand next to the names, and repeat themselves where names do not.
    candidates = [top]
    for line in range(top + 1, len(rows) - 1):
        if len(candidates) == MOST_HEADER_LINES or (filled[line] and not is_wording(line)):
            break
        candidates += [line] * bool(filled[line])
    names = max(
        candidates, key=lambda at: len({c for c in rows[at] if c and not UNIT.fullmatch(c)})
    )
    return names + 1, candidates[-1] + 1


def is_numeric(cells: list[str]) -> bool:
    values = [cell for cell in cells if cell.lower() not in NO_VALUE]
    return bool(values) and 2 * sum(map(looks_numeric, values)) >= len(values)


def whole_numbers(row: Row) -> list[int]:
    """None at all unless every number in the row is a small whole one."""
    cells = list(filter(looks_numeric, row))
    return list(map(int, cells)) if all(re.fullmatch("[0-9]{1,4}", cell) for cell in cells) else []


def is_a_count(row: Row) -> bool:
    """Whether columns are named 0, 1, 2..., as by pandas, or 1, 2, 3..."""
    numbers = whole_numbers(row)
    start = 1 if len(numbers) > 4 and numbers[0] else 0
    return len(numbers) > 2 and numbers == list(range(start, start + len(numbers)))


def are_years(row: Row) -> bool:
    numbers = whole_numbers(row)
    return (
        len(numbers) > 1
        and numbers == sorted(set(numbers))
        and 1800 < numbers[0] < numbers[-1] < 2200
    )
