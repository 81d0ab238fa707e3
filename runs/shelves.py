"""The tables that a link can name: built in, offered by the teacher, or a visitor's own.

Uploads are held in memory only, each under its visitor, so a fingerprint opens nothing by itself.
"""

from dataclasses import replace
from hashlib import sha256
from threading import Lock
from time import monotonic

import numpy as np
import orjson

from boostscope.datasets import BUILT_IN_NAMES, Table, built_in
from boostscope.problem import Problem
from boostscope.runs.memory import FOR_UPLOADS, MEGABYTE
from boostscope.runs.upload_names import UPLOAD_PREFIX, is_upload

UPLOAD_MEGABYTES = 512
UPLOADS_A_VISITOR = 5
HOURS_KEPT = 8


class AbsentFileError(Problem):
    """A link names a file that this visitor has not opened."""


def arrays_of(table: Table) -> list[np.ndarray]:
    parts = [part for part in (table.training, table.held_out) if part]
    arrays = [array for part in parts for array in (part.X, part.y, part.weights, part.queries)]
    return [array for array in arrays if array is not None]


def size_of(table: Table) -> int:
    # Even a tiny table takes a megabyte of the budget, which bounds their number too.
    arrays = sum(array.nbytes for array in arrays_of(table))
    return MEGABYTE + 2 * table.training.names.nbytes + arrays + table.other_bytes


def under_its_fingerprint(table: Table) -> Table:
    """Links hold this name, so the way it is made must not change."""
    columns = [
        (column.name, column.categories, *filter(None, (column.time_unit, column.time_origin)))
        for column in (*table.features, table.target)
    ]
    digest = sha256(orjson.dumps(columns))
    for array in arrays_of(table):
        digest.update(np.ascontiguousarray(array, "<f4"))
    return replace(table, name=UPLOAD_PREFIX + digest.hexdigest()[:16])


OFFERED: dict[str, Table] = {}
# By visitor and name, with the time of its last use. The one used last comes last.
UPLOADS: dict[tuple[str, str], tuple[Table, float]] = {}
LOCK = Lock()


def offer(table: Table) -> Table:
    """Shares a table with every visitor, as the one that the app opens on."""
    table = under_its_fingerprint(table)
    OFFERED[table.name] = table
    return table


def keep(visitor: str, table: Table) -> Table:
    """Holds a table for one visitor, and returns it under the name that links use."""
    return shelve(visitor, under_its_fingerprint(table))


def shelve(visitor: str, table: Table) -> Table:
    if not visitor:
        raise Problem("problems.needs_cookie")
    with LOCK:
        if (visitor, table.name) in UPLOADS:
            drop((visitor, table.name))
        UPLOADS[visitor, table.name] = table, monotonic()
        for key in [key for key in UPLOADS if key[0] == visitor][:-UPLOADS_A_VISITOR]:
            drop(key)
        taken = sum(size_of(held) for held, _ in UPLOADS.values())
        while taken > UPLOAD_MEGABYTES * MEGABYTE and len(UPLOADS) > 1:
            taken -= size_of(drop(next(iter(UPLOADS))))
    return table


def drop(key: tuple[str, str]) -> Table:
    table, _ = UPLOADS.pop(key)
    FOR_UPLOADS.forget(table)
    return table


def uploads_of(visitor: str) -> list[Table]:
    with LOCK:
        long_ago = monotonic() - HOURS_KEPT * 3600
        for key in [key for key, (_, used) in UPLOADS.items() if used < long_ago]:
            drop(key)
        return [table for (owner, _), (table, _) in UPLOADS.items() if owner == visitor]


def opening_name() -> str:
    return next(iter(OFFERED), BUILT_IN_NAMES[0])


def table_named(name: str, visitor: str = "") -> Table:
    if not is_upload(name):
        return built_in(name)
    with LOCK:
        if (visitor, name) in UPLOADS:
            table, _ = UPLOADS.pop((visitor, name))
            UPLOADS[visitor, name] = table, monotonic()
            return table
    if name not in OFFERED:
        raise AbsentFileError("problems.absent_file")
    return OFFERED[name]
