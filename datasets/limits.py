"""The largest table that a user may bring. Each is checked before the memory for it is taken."""

from boostscope.problem import Problem

MOST_MEGABYTES = 50
MOST_ROWS = 500_000
MOST_FEATURES = 1_000
MOST_CLASSES = 100
MOST_CELLS = 10_000_000
MOST_MARGINS = 5_000_000  # Rows × classes.
LIMITS = {
    "megabytes": MOST_MEGABYTES,
    "rows": MOST_ROWS,
    "features": MOST_FEATURES,
    "classes": MOST_CLASSES,
    "cells": MOST_CELLS,
    "margins": MOST_MARGINS,
}
# A file holds more than its features: titles and a header, the target, columns to set aside.
SPARE_LINES, SPARE_COLUMNS, SPARE_CELLS = 1_000, 100, 3_000_000
# A workbook or a Parquet file is packed, and can be a thousand times its size once opened.
MOST_UNPACKED_MEGABYTES = 600
MEGABYTE = 2**20


def refusal(limit: str, found: int = 0, **values: object) -> Problem:
    return Problem(f"reading.limits.{limit}", limit=LIMITS[limit], found=found, **values)


def check_file_size(size: int) -> None:
    if size > MOST_MEGABYTES * MEGABYTE:
        raise refusal("megabytes")


def check_unpacked_size(size: int, most_megabytes: int = MOST_UNPACKED_MEGABYTES) -> None:
    if size > most_megabytes * MEGABYTE:
        raise Problem("reading.limits.unpacked", limit=most_megabytes)


def check_outline(lines: int, columns: int) -> None:
    """The first check, on a file's extent as far as it is known. It leaves room for the spares."""
    if columns > MOST_FEATURES + SPARE_COLUMNS:
        raise refusal("features", columns)
    if lines > MOST_ROWS + SPARE_LINES:
        raise refusal("rows")
    if lines * columns > MOST_CELLS + SPARE_CELLS:
        raise refusal("cells")
