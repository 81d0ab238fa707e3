"""Makes the table to train on from a file's columns."""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from boostscope.datasets.choices import MOST_HELD_OUT, Choices
from boostscope.datasets.reading.features import check_size, copies, features_of, width_of
from boostscope.datasets.reading.fields import Field
from boostscope.datasets.reading.opening import objectives_for, opening_settings
from boostscope.datasets.reading.preview import Preview
from boostscope.datasets.reading.source import Note, listed, shortened
from boostscope.datasets.reading.target import Target, target_of, usual_target
from boostscope.datasets.table import Column, Rows, Table
from boostscope.problem import Problem

Indices = NDArray[np.intp]
USUAL_HELD_OUT, FEWEST_TO_HOLD_OUT = 0.2, 100
# A block of this many is turned from columns into rows within the cache.
ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class Reading:
    preview: Preview
    table: Table
    target: Target
    weight: Field | None
    query: Field | None
    held_out: float
    notes: list[Note]


def reading_of(preview: Preview, name: str, choices: Choices) -> Reading:
    # Notes and roles belong to this reading, and the preview may serve another.
    fields = list(map(copy, preview.fields))
    preview = replace(preview, fields=fields)
    notes = list(preview.notes)
    weight = preview.find(choices.weight) if choices.weight else None
    query = preview.find(choices.query) if choices.query else None
    if not query and preview.source.query and choices.task in ("", "ranking"):
        query = fields[preview.source.query]
    chosen = preview.find(choices.target) if choices.target else None
    field = chosen or usual_target(preview, [weight, query])
    if not chosen:
        notes.append(Note("reading.notes.target", name=shortened(field.name)))
    roles = [role for role in (field, weight, query) if role]
    if len({role.name for role in roles}) < len(roles):
        raise Problem("reading.problems.two_roles")
    if preview.source.query:
        fields[preview.source.query].aside = "identifier"
    for role in roles:
        role.aside = ""
    target = target_of(field, choices, query is not None, notes)
    if query and target.task != "ranking":
        raise Problem("reading.problems.needless_query")

    rows = np.arange(len(preview.lines))
    for role in roles:
        gaps = np.isnan(role.values[rows])
        if gaps.any():
            lines = listed(preview.lines[rows[gaps]].tolist(), "{}")
            count, rows = int(gaps.sum()), rows[~gaps]
            notes.append(
                Note("reading.notes.left_out", name=shortened(role.name), count=count, lines=lines)
            )
    if len(rows) < 2:
        raise Problem("reading.problems.no_rows")
    inputs = [f for f in fields if not f.aside and f not in roles]
    inputs = [field for field in inputs if width_of(field)]
    if not inputs:
        raise Problem("reading.problems.no_features", name=shortened(field.name))
    check_size(inputs, len(preview.lines))
    for field in inputs:
        if copies(field, target.y, bool(target.classes)):
            field.note("copy")
        if width_of(field) > 1:
            field.note("one_hot")

    share = choices.held_out
    if share is None:
        share = USUAL_HELD_OUT if len(rows) >= FEWEST_TO_HOLD_OUT else 0.0
    if not 0 <= share <= MOST_HELD_OUT:
        raise Problem("reading.problems.held_out", value=share, limit=MOST_HELD_OUT)
    table = table_of(name, inputs, target, weight, query, held_out_rows(rows, share, target, query))
    if weight:
        check_weights(weight, table, preview.lines)
    if table.held_out:
        notes.append(Note("reading.notes.held_out", count=len(table.held_out)))
    return Reading(preview, table, target, weight, query, share, notes + notes_on(fields))


def notes_on(fields: list[Field]) -> list[Note]:
    """Each thing that was done, said once for all the columns that it was done to."""
    columns: dict[tuple[str, tuple[tuple[str, object], ...]], list[str]] = {}
    for field in fields:
        for note in [Note(f"reading.aside.{field.aside}")] if field.aside else field.notes:
            columns.setdefault((note.code, tuple(note.values.items())), []).append(field.name)
    return [
        Note(code, columns=listed(names), **dict(rest)) for (code, rest), names in columns.items()
    ]


def check_weights(weight: Field, table: Table, lines: Indices) -> None:
    assert table.training.weights is not None
    name = shortened(weight.name)
    if weight.kind != "number" or not table.training.weights.any():
        raise Problem("reading.problems.no_weights", name=name)
    if (negative := weight.values < 0).any():
        raise Problem("reading.problems.negative_weight", name=name, line=lines[negative][0])


def held_out_rows(
    rows: Indices, share: float, target: Target, query: Field | None
) -> tuple[Indices, Indices]:
    """Training and held-out rows, the same on every reading. A query's rows stay together."""
    groups = np.arange(len(rows))
    if query:
        groups = np.asarray(pc.dictionary_encode(pa.array(query.values[rows])).indices, np.intp)
        order = np.argsort(groups, kind="stable")
        rows, groups = rows[order], groups[order]
    if not share:
        return rows, rows[:0]
    count = int(groups[-1]) + 1
    drawn = np.zeros(count, np.bool_)
    drawn[np.random.RandomState(0).permutation(count)[: min(round(share * count), count - 1)]] = (
        True
    )
    is_held = drawn[groups]
    if target.classes:
        # Every class must be learnt from, however rare.
        y = target.y[rows]
        for absent in np.setdiff1d(y, y[~is_held]):
            is_held[np.argmax(y == absent)] = False
    return rows[~is_held], rows[is_held]


def table_of(
    name: str,
    inputs: list[Field],
    target: Target,
    weight: Field | None,
    query: Field | None,
    parts: tuple[Indices, Indices],
) -> Table:
    used = np.concatenate(parts)
    columns: list[Column] = []
    by_feature = np.empty((sum(map(width_of, inputs)), len(target.y)), np.float32)
    for field in inputs:
        for column, values in features_of(field):
            by_feature[len(columns)] = values
            columns.append(column)
    X, names = np.empty((len(used), len(columns)), np.float32), row_names(used + 1)
    for start in range(0, len(used), ROWS_AT_ONCE):
        block = slice(start, start + ROWS_AT_ONCE)
        X[block] = by_feature.take(used[block], axis=1).T

    def rows_in(part: slice) -> Rows:
        rows = used[part]
        weights = weight.values[rows].astype(np.float32) if weight else None
        queries = None
        if query:
            queries = np.append(0, np.cumsum(np.diff(query.values[rows]) != 0))
        return Rows(X[part], target.y[rows].astype(np.float32), names[part], weights, queries)

    count = len(parts[0])
    training = rows_in(slice(count))
    return Table(
        name=name,
        title=name,
        about="",
        features=tuple(columns),
        target=Column(target.field.name, target.field.name, target.classes),
        training=training,
        held_out=rows_in(slice(count, None)) if len(parts[1]) else None,
        objectives=objectives_for(target),
        settings=opening_settings(training, target),
    )


def row_names(numbers: Indices) -> NDArray[np.str_]:
    """Ten times as quick as `astype(str)`."""
    width = len(str(numbers.max()))
    padded = pc.ascii_rpad(pa.array(numbers).cast(pa.string()), width, "\0")
    letters = np.frombuffer(padded.buffers()[2], np.uint8, len(numbers) * width)
    return letters.astype(np.uint32).view(f"U{width}")
