"""How a table was read, as data and as plain text, for the command line."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from boostscope.datasets import Table
from boostscope.wording import text

if TYPE_CHECKING:
    from boostscope.datasets.reading import Reading


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: str
    missing: int
    unreadable: int = 0


@dataclass(frozen=True)
class Summary:
    # All rows of the file, also those that lack a target.
    rows: int
    training_rows: int
    held_out_rows: int
    features: int
    columns: list[ColumnSummary]
    target: str
    task: str
    classes: tuple[str, ...]
    notes: list[str]


def summary_of(table: Table, reading: "Reading | None" = None) -> Summary:
    """Without a reading, the table is a built-in one."""
    training, held_out = len(table.training), len(table.held_out or ())
    columns = (
        built_in_columns(table)
        if reading is None
        else [
            ColumnSummary(field.name, field.shown_kind, field.missing, field.unreadable)
            for field in reading.preview.fields
        ]
    )
    return Summary(
        rows=len(reading.preview.lines) if reading else training + held_out,
        training_rows=training,
        held_out_rows=held_out,
        features=len(table.features),
        columns=columns,
        target=table.target.name,
        task=task_of(table),
        classes=table.target.categories,
        notes=[str(note) for note in reading.notes] if reading else [],
    )


def task_of(table: Table) -> str:
    if classes := table.target.categories:
        return "binary" if len(classes) == 2 else "multiclass"
    return "regression" if table.training.queries is None else "ranking"


def built_in_columns(table: Table) -> list[ColumnSummary]:
    parts = [part for part in (table.training, table.held_out) if part]
    gaps = np.sum([np.isnan(part.X).sum(axis=0) for part in parts], axis=0).tolist()
    return [
        ColumnSummary(column.name, "category" if column.categories else "number", missing)
        for column, missing in zip([*table.features, table.target], [*gaps, 0], strict=True)
    ]


def headline(summary: Summary) -> str:
    return text(
        "data.headline",
        rows=summary.training_rows,
        held_out=summary.held_out_rows,
        features=summary.features,
        target=summary.target,
        task=text(f"data.tasks.{summary.task}"),
    )


def width_on_screen(word: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in word)


def summary_lines(summary: Summary) -> Iterator[str]:
    yield headline(summary)
    yield ""
    heads = text("data.column"), text("data.kind"), text("labels.missing")
    lines = [heads, *((c.name, c.kind, f"{c.missing:,}") for c in summary.columns)]
    widest = max(width_on_screen(line[0]) for line in lines)
    for name, kind, missing in lines:
        yield f"{name}{' ' * (widest - width_on_screen(name))}  {kind:<8}  {missing:>7}"
    if summary.notes:
        yield ""
        yield from (f"- {note}" for note in summary.notes)
