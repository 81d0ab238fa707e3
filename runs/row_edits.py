"""Applies the learner's edits to a table's training rows."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from boostscope.datasets import Column, Rows, Table
from boostscope.problem import Problem
from boostscope.runs.edits import AddedRow, CellEdit, RowEdit
from boostscope.runs.memory import about, remembered

# Each edit copies the table.
MOST_EDITABLE_CELLS = 100_000


def edited_table(table: Table, edits: tuple[RowEdit, ...]) -> Table:
    if edits and table.training.X.size > MOST_EDITABLE_CELLS:
        raise Problem("problems.edits.large_table", limit=f"{MOST_EDITABLE_CELLS:,}")
    return with_edits(table, edits) if edits else table


@remembered(about(a_row=40, a_cell=4))
def with_edits(table: Table, edits: tuple[RowEdit, ...]) -> Table:
    # Runs that share their earlier edits share that work, and the very same table.
    earlier = edited_table(table, edits[:-1])
    added = sum(isinstance(edit, AddedRow) for edit in edits)
    return replace(earlier, training=applied(earlier, edits[-1], new_name(table, added)))


def new_name(table: Table, added: int) -> str:
    """The letter or number after the table's last. A removed row's name is never used again."""
    count = len(table.training) + len(table.held_out or ()) + added
    if not table.training.names[0].isdecimal():
        return ascii_uppercase[count - 1] if count <= 26 else str(count)
    # A file's rows keep their numbers where others were left out.
    numbers = [name for part in (table.training, table.held_out) if part for name in part.names]
    return str(max(count, added + max(int(name) for name in numbers if name.isdecimal())))


def applied(table: Table, edit: RowEdit, name: str) -> Rows:
    rows, columns = table.training, [*table.features, table.target]
    cells = np.column_stack([rows.X, rows.y])
    if isinstance(edit, AddedRow):
        if len(edit.values) != len(columns):
            raise Problem("problems.edits.wrong_length", count=len(columns))
        new = [checked(table, *pair) for pair in zip(columns, edit.values, strict=True)]
        # The new row starts as a copy of the last, so it joins the last query.
        rows = rows.take(np.append(np.arange(len(rows)), -1))
        weights = None if rows.weights is None else np.append(rows.weights[:-1], np.float32(1))
        rows = replace(rows, names=np.append(rows.names[:-1], name), weights=weights)
        return with_cells(rows, np.vstack([cells, new]))

    is_meant = rows.names == edit.row
    if not is_meant.any():
        raise Problem("problems.edits.no_such_row", row=edit.row)
    if not isinstance(edit, CellEdit):
        if is_meant.all():
            raise Problem("problems.edits.last_row")
        return rows.take(np.flatnonzero(~is_meant))
    if edit.column >= len(columns):
        raise Problem("problems.edits.no_such_column", column=edit.column)
    cells[is_meant, edit.column] = checked(table, columns[edit.column], edit.value)
    return with_cells(rows, cells)


def with_cells(rows: Rows, cells: np.ndarray) -> Rows:
    return replace(rows, X=cells[:, :-1].astype(np.float32), y=cells[:, -1].astype(np.float32))


def checked(table: Table, column: Column, value: float | None) -> float:
    if value is None:
        if column is table.target:
            raise Problem("problems.edits.needs_target", target=column.name)
        return np.nan
    if column.categories and value not in range(len(column.categories)):
        known = ", ".join(column.categories)
        raise Problem("problems.edits.not_a_category", column=column.name, known=known)
    return value
