"""A run with its table, settings, edits and step, as one JSON file, and back."""

from collections.abc import Callable
from dataclasses import replace
from urllib.parse import parse_qsl

import msgspec
import numpy as np

from boostscope.datasets import Table, built_in
from boostscope.datasets.limits import MOST_MEGABYTES
from boostscope.problem import Problem
from boostscope.runs.edits import MOST_EDITS, read_edit, write_edit
from boostscope.runs.links import Link, read_position, with_edits
from boostscope.runs.memory import FOR_UPLOADS, MEGABYTE
from boostscope.runs.run import Run
from boostscope.runs.saved_format import FORMAT, VERSION, Heading, SavedRun
from boostscope.runs.saved_table import (
    checked_settings,
    damaged,
    read_table,
    require,
    written_table,
)
from boostscope.runs.settings import PAGE_SETTINGS
from boostscope.runs.shelves import arrays_of, under_its_fingerprint

# Each listed value becomes a Python object of some tens of bytes.
MOST_VALUES = 2_000_000


def unedited_table(run: Run) -> Table:
    """Generated rows are saved too, so that the file does not depend on how they are made."""
    return replace(run, edits=(), zeros_missing=False).prepared_table


def saved_run(link: Link) -> bytes:
    run = link.run
    saved = SavedRun(
        FORMAT,
        VERSION,
        # All of them, so that no later change of a default can change the run.
        {name: run[name] for name in PAGE_SETTINGS},
        [write_edit(edit) for edit in run.edits],
        link.position.query,
        written_table(replace(unedited_table(run), name=run.table.name)),
    )
    content = msgspec.json.encode(saved)
    if is_too_large(content):
        raise Problem("exports.saved.too_large_to_save", limit=MOST_MEGABYTES)
    return content


def is_too_large(content: bytes) -> bool:
    return len(content) > MOST_MEGABYTES * MEGABYTE or content.count(b",") > MOST_VALUES


def decoded(content: bytes) -> SavedRun:
    if is_too_large(content):
        raise Problem("exports.saved.too_large")
    content = content.removeprefix(b"\xef\xbb\xbf")
    try:
        heading = msgspec.json.decode(content, type=Heading)
        require(heading.format == FORMAT, "format")
        if heading.version > VERSION:
            raise Problem("exports.saved.newer", version=heading.version, known=VERSION)
        return msgspec.json.decode(content, type=SavedRun)
    except msgspec.ValidationError as error:
        raise damaged(str(error).rpartition("at `$.")[2].strip("`")) from None
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise Problem("exports.saved.not_one") from None


def has_same_rows(one: Table, other: Table) -> bool:
    ours, theirs = arrays_of(one), arrays_of(other)
    return len(ours) == len(theirs) and all(
        np.array_equal(*pair, equal_nan=True) for pair in zip(ours, theirs, strict=True)
    )


def on_built_in_table(saved: SavedRun, table: Table) -> Run | None:
    """While a built-in table still has the saved rows, links to the run work for everyone."""
    try:
        run = Run.of(built_in(saved.table.name)).changed(saved.settings)
    except Problem:
        return None
    return run if has_same_rows(unedited_table(run), table) else None


def with_saved_edits(run: Run, saved: SavedRun) -> Run:
    faults: list[Problem] = []
    run = with_edits(run, tuple(map(read_edit, saved.edits[: MOST_EDITS + 1])), faults)
    if faults:
        raise faults[0]
    return run


def open_saved_run(content: bytes, keep: Callable[[Table], Table] = under_its_fingerprint) -> Link:
    """Opens all of it, or raises a Problem. `keep` shelves a table that is not built in."""
    saved = decoded(content)
    saved.settings = checked_settings(saved.settings)
    faults: list[Problem] = []
    position = read_position(dict(parse_qsl(saved.position)), faults)
    require(not faults, "position")
    table = read_table(saved.table)

    if run := on_built_in_table(saved, table):
        return Link(with_saved_edits(run, saved), position)
    table = under_its_fingerprint(table)
    try:
        run = with_saved_edits(Run.of(table).changed(saved.settings), saved)
    finally:
        # What was worked out for the checks would hold on to the rows, even of a refused file.
        FOR_UPLOADS.forget(table)
    return Link(replace(run, table=keep(table)), position)
