"""Turns what the learner typed or clicked in the player into edits of the run."""

from dataclasses import replace

import numpy as np

from boostscope.datasets import Column
from boostscope.pages.player_component import Request
from boostscope.problem import Problem
from boostscope.runs.edits import AddedRow, CellEdit, Edit, RemovedRow, finite, read_edit
from boostscope.runs.run import Run
from boostscope.runs.trainings import idle_edits
from boostscope.story.cells import cuts_of, typed_date


def typed_number(word: str, name: str) -> float | None:
    """A number as people type it, or None for an empty field."""
    plain = word.strip().replace("−", "-")
    whole, comma, decimals = plain.partition(",")
    # "2,5" is two and a half, but "2,500" could be either, and is refused.
    if comma and len(decimals) != 3:
        plain = f"{whole}.{decimals}"
    try:
        return finite(plain) if plain else None
    except ValueError:
        raise Problem("problems.edits.not_a_number", name=name, value=word) from None


def typed_value(word: str, column: Column) -> float | None:
    if not (column.time_unit and word.strip()):
        return typed_number(word, column.name)
    if (date := typed_date(column, word)) is None:
        example = cuts_of(column, np.zeros(1, np.float32))[0]
        raise Problem("data.not_a_date", name=column.name, example=example, value=word)
    return date


def typed_threshold(run: Run, request: Request) -> float:
    """A date's threshold is typed as a date, but the handle sends its count."""
    columns = {str(at): column for at, column in enumerate(run.table.features)}
    column = columns.get(request.get("feature", ""))
    date = typed_date(column, request.get("threshold", "")) if column else None
    return required_number(request, "threshold") if date is None else date


def required_number(request: Request, name: str) -> float:
    number = typed_number(request.get(name, ""), name)
    if number is None:
        raise Problem("problems.edits.not_a_number", name=name, value="")
    return number


def typed_row(run: Run, request: Request) -> tuple[float | None, ...]:
    columns = [*run.table.features, run.table.target]
    return tuple(
        typed_value(request.get(f"column{at}", ""), column) for at, column in enumerate(columns)
    )


def changed_cells(run: Run, request: Request) -> list[Edit]:
    rows, name = run.prepared_table.training, request.get("row", "")
    if name not in rows.names:
        raise Problem("problems.edits.no_such_row", row=name)
    old = np.column_stack([rows.X, rows.y])[rows.names == name][0]
    typed = typed_row(run, request)
    new = np.array([np.nan if value is None else value for value in typed], dtype=np.float32)
    differs = (old != new) & ~(np.isnan(old) & np.isnan(new))
    return [CellEdit(name, column, typed[column]) for column in np.flatnonzero(differs).tolist()]


def edits_for(run: Run, request: Request) -> list[Edit]:
    node = request.get("node", "")
    match request.get("do"):
        case "split":
            threshold = typed_threshold(run, request)
            return [
                read_edit(
                    f"split:{node}:{request.get('feature')}:{threshold}:{request.get('side')}"
                )
            ]
        case "weight":
            return [read_edit(f"weight:{node}:{required_number(request, 'weight')}")]
        case "stop":
            return [read_edit(f"stop:{node}")]
        case "add":
            return [AddedRow(typed_row(run, request))]
        case "save":
            return changed_cells(run, request)
        case "remove":
            return [RemovedRow(request.get("row", ""))]
    return []


def after_request(run: Run, request: Request) -> Run:
    if request.get("do") == "undo":
        return replace(run, edits=run.edits[:-1])
    for edit in edits_for(run, request):
        run = run.edited(edit)
        if edit in idle_edits(run):
            raise Problem("problems.edits.no_effect")
    return run
