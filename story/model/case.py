"""The row that is being explained: one of the table's, with any values that the learner typed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlencode

import numpy as np
from numpy.typing import NDArray

from boostscope.datasets import Rows
from boostscope.experiments.selection import strongest_first
from boostscope.problem import Problem
from boostscope.runs.edits import cell
from boostscope.runs.position import Focus
from boostscope.story.cells import cells_of
from boostscope.story.model.subject import Subject
from boostscope.story.model.view import View
from boostscope.story.numbers import count_of
from boostscope.story.panels import Cells, Field, Form, Grid, Submit
from boostscope.story.pictures.grids import MOST_FEATURE_COLUMNS, page_of
from boostscope.story.round_view import Indices
from boostscope.story.scene import Action, Scene
from boostscope.story.stages.table_edits import cell_field
from boostscope.wording import text

# A link names the row, and lists the values that differ from it: `case=12&values=1:140,4:`.
CASE, VALUES = PARAMETERS = "case", "values"
MOST_FIELDS = 300


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    label: str
    # One row, as a table.
    X: NDArray[np.float32]
    changed: list[int]
    # The row's target, in words. A typed row has none.
    actual: str


def changes_in(view: View) -> dict[int, float]:
    columns, changes = view.subject.table.features, {}
    for pair in filter(None, view.own.get(VALUES, "").split(",")):
        try:
            number, word = pair.split(":")
            feature, value = range(len(columns)).index(int(number)), cell(word)
        except ValueError:
            raise Problem("problems.bad_place", name=VALUES, value=pair) from None
        kinds = columns[feature].categories
        if kinds and value is not None and value not in range(len(kinds)):
            name, known = columns[feature].name, ", ".join(kinds[:20])
            raise Problem("problems.edits.not_a_category", column=name, known=known)
        changes[feature] = np.nan if value is None else value
    return changes


def row_named(subject: Subject, name: str) -> tuple[Rows, int] | None:
    for rows in subject.parts.values():
        if len(found := np.flatnonzero(rows.names == name)):
            return rows, int(found[0])
    return None


def untyped_case(view: View) -> Case:
    """The named row or else the first held-out one. Without a table, a row of blanks."""
    subject = view.subject
    if not subject.parts:
        blank = np.full((1, len(subject.feature_names)), np.nan, np.float32)
        return Case("", text("model.case.blank"), blank, [], "")
    *_, usual = subject.parts.values()
    rows, at = row_named(subject, view.own.get(CASE, "")) or (usual, 0)
    name, actual = str(rows.names[at]), cells_of(subject.table.target, rows.y[at : at + 1])[0]
    return Case(name, text("labels.numbered_row", number=name), rows.X[[at]], [], actual)


def case_of(view: View) -> Case:
    base, changes = untyped_case(view), changes_in(view)
    if not changes:
        return base
    X = base.X.copy()
    X[0, list(changes)] = list(changes.values())
    return Case(base.name, text("model.case.typed"), X, list(changes), "")


def row_links(view: View, names: Sequence[str], stage: str) -> tuple[list[str], list[str]]:
    """For shapes that stand for rows: the request that picks each, and where to go then."""
    requests = [urlencode({"do": "pick", CASE: name}) for name in names]
    return requests, [view.place(stage)] * len(names)


def value_grid(view: View, case: Case, features: Indices, focus: Focus) -> tuple[Grid, list[int]]:
    """The row's values of these features, and the features that are on this page."""
    columns = view.subject.table.features
    lines, tabs = page_of(features, focus)
    shown = lines.tolist()
    cells = [cells_of(columns[at], case.X[:, at])[0] for at in shown]
    edited = [line for line, at in enumerate(shown) if at in case.changed]
    names = Cells(text("model.words.feature"), [columns[at].name for at in shown])
    key = "model.case.title_known" if case.actual else "model.case.title"
    title = text(key, row=case.label, actual=case.actual, **view.values)
    return Grid(
        title, [names, Cells(text("model.words.value"), cells, edited=edited)], tabs=tabs
    ), shown


def pick_grid(view: View, focus: Focus) -> Grid:
    subject, table = view.subject, view.subject.table
    parts = list(subject.parts.items())[::-1]
    # A list to pick from is never saved, so nobody needs all of its pages at once.
    focus = replace(focus, page=max(focus.page, 0))
    lines, tabs = page_of(np.arange(sum(len(rows) for _, rows in parts)), focus)
    shown = [*table.features[: MOST_FEATURE_COLUMNS - 4], table.target]
    labels = [text("labels.row"), "", *(column.name for column in shown)]
    columns: list[list[str]] = [[] for _ in labels]
    for part, rows in parts:
        at, lines = lines[lines < len(rows)], lines[lines >= len(rows)] - len(rows)
        numbers = [*rows.X[at, : len(shown) - 1].T, rows.y[at]]
        cells = [
            rows.names[at].tolist(),
            [text(f"labels.{part}")] * len(at),
            *map(cells_of, shown, numbers),
        ]
        for column, more in zip(columns, cells, strict=True):
            column += more
    requests, _ = row_links(view, columns[0], "")
    return Grid(
        text("pictures.titles.pick"), list(map(Cells, labels, columns)), tabs=tabs, request=requests
    )


def typing_form(view: View, case: Case) -> Form:
    subject, columns = view.subject, view.subject.table.features
    features, title = np.arange(len(columns)), text("model.case.form")
    if len(columns) > MOST_FIELDS:
        uses = np.abs(subject.model.importance("weight")).reshape(len(columns), -1).sum(axis=1)
        features = np.sort(strongest_first(uses)[:MOST_FIELDS])
        title = text("model.case.form_wide", count=count_of("features", MOST_FIELDS))
    fields = [cell_field(at, columns[at], case.X[0, at]) for at in features.tolist()]
    groups = [Submit(text("model.case.explain"), "do=type", fields)]
    if subject.parts:
        by_name = Field(CASE, text("model.case.by_name"), case.name)
        groups.append(Submit(text("model.case.pick_this"), "do=pick", [by_name]))
    return Form(title, groups)


def offer_other_rows(view: View, case: Case, scene: Scene, focus: Focus) -> None:
    can_pick = bool(view.subject.parts)
    scene.actions = [Action(text("model.case.type"), focus="view=type", is_main=not can_pick)]
    if can_pick:
        scene.actions = [Action(text("model.case.pick"), focus="view=pick"), *scene.actions]
    if focus.view == "type":
        scene.dialog = typing_form(view, case)
    elif focus.view == "pick" and can_pick:
        scene.dialog = pick_grid(view, focus)
