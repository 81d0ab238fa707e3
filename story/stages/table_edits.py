"""Editing the table's rows, and what that changes."""

from dataclasses import replace

import numpy as np

from boostscope import engine
from boostscope.datasets import Column
from boostscope.runs.edits import AddedRow, CellEdit, Edit, RemovedRow, SplitEdit, WeightEdit
from boostscope.runs.position import Focus
from boostscope.runs.row_edits import MOST_EDITABLE_CELLS
from boostscope.runs.run import Run
from boostscope.runs.trainings import trained
from boostscope.story.cells import cells_of, cuts_of
from boostscope.story.numbers import count_of, show_setting
from boostscope.story.panels import Cells, Field, Form, Grid, Submit
from boostscope.story.pictures.grids import MOST_FEATURE_COLUMNS
from boostscope.story.pictures.tree_drawing import draw_finished_tree
from boostscope.story.round_view import RoundView
from boostscope.story.scene import Action, Scene, narrate
from boostscope.story.stages.costs import cost_panels, outcome
from boostscope.story.tree_view import TreeView
from boostscope.wording import text


def original(run: Run) -> Run:
    return replace(run, edits=run.node_edits)


def has_row_edits(run: Run) -> bool:
    return run.edits != run.node_edits


def columns_of(view: RoundView) -> list[Column]:
    return [*view.table.features, view.table.target]


def make_editable(view: RoundView, scene: Scene, grid: Grid, focus: Focus) -> None:
    """Marks what was edited, and lets a click on a row open its form."""
    if len(view.table.features) > MOST_FEATURE_COLUMNS or view.rows.X.size > MOST_EDITABLE_CELLS:
        return
    rows, names = list(grid.row or ()), grid.columns[0].cells
    grid.title = text("what_if.titles.editable")
    editing = Focus(page=focus.page, view="edit").query
    grid.focus = [f"row={row}&{editing}" for row in rows]
    known = set(original(view.run).prepared_table.training.names)
    edited = {(edit.row, edit.column) for edit in view.run.edits if isinstance(edit, CellEdit)}
    for at, column in enumerate(grid.columns[1 : len(columns_of(view)) + 1]):
        column.edited = [
            line for line, name in enumerate(names) if (name, at) in edited or name not in known
        ]
    if has_row_edits(view.run) and isinstance(view, TreeView):
        scene.panels = [
            replace(draw_finished_tree(view), title=text("what_if.titles.tree_now")),
            grid,
        ]

    scene.actions = [Action(text("what_if.actions.add_row"), focus="view=add")]
    if focus.view == "add":
        blank = row_fields(view, [np.nan] * len(columns_of(view)))
        scene.dialog = Form(
            text("what_if.titles.new_row"), [Submit(text("what_if.submit.add"), "do=add", blank)]
        )
    elif focus.view == "edit":
        row = view.chosen_row(focus)
        name, fields = view.rows.names[row], row_fields(view, [*view.rows.X[row], view.rows.y[row]])
        groups = [
            Submit(text("what_if.submit.save"), f"do=save&row={name}", fields),
            Submit(text("what_if.submit.remove"), f"do=remove&row={name}"),
        ]
        scene.dialog = Form(text("what_if.titles.row", row=view.row_name(row)), groups)


def row_fields(view: RoundView, cells: list[float]) -> list[Field]:
    return [
        cell_field(at, column, cell, may_be_blank=column is not view.table.target)
        for at, (column, cell) in enumerate(zip(columns_of(view), cells, strict=True))
    ]


def cell_field(at: int, column: Column, cell: float, *, may_be_blank: bool = True) -> Field:
    choices = [(str(code), name) for code, name in enumerate(column.categories)]
    blank = text("labels.missing") if may_be_blank else ""
    if choices and blank:
        choices.append(("", blank))
    typed = "" if np.isnan(cell) else str(np.float32(cell)).removesuffix(".0")
    if typed and column.time_unit:
        typed = cuts_of(column, np.array([cell]))[0]
    return Field(f"column{at}", column.name, typed, choices, blank)


def changes(view: RoundView, focus: Focus) -> Scene:
    before = original(view.run)
    values, _ = outcome(view, before)
    values["edits"] = count_of("edits", len(view.run.edits) - len(before.edits))
    chart, grid = cost_panels(view, before)
    panels = [chart, grid]
    if isinstance(view, TreeView):
        then = TreeView(before, engine.Replay(trained(before), 0, 0))
        titles = {"tree_before": then, "tree_now": view}
        panels = [
            replace(draw_finished_tree(side), title=text(f"what_if.titles.{name}"))
            for name, side in titles.items()
        ]
        panels.append(grid)
    return narrate("what_if.changes", view.values | values, panels)


def described(view: RoundView, edit: Edit) -> str:
    columns = columns_of(view)
    if isinstance(edit, CellEdit):
        cell = np.array([np.nan if edit.value is None else edit.value], dtype=np.float32)
        column = columns[edit.column]
        return text(
            "what_if.edits.cell", row=edit.row, column=column.name, value=cells_of(column, cell)[0]
        )
    if isinstance(edit, AddedRow | RemovedRow):
        return text(f"what_if.edits.{edit.word}", **vars(edit))
    words = {
        "round": text(f"labels.{view.unit}.lower", number=edit.round),
        "node": edit.node or text("labels.root"),
    }
    if isinstance(edit, SplitEdit):
        column, threshold = columns[edit.feature], show_setting(edit.threshold)
        if column.time_unit:
            threshold = cuts_of(column, np.array([edit.threshold]))[0]
        words |= {"feature": column.name, "threshold": threshold}
    if isinstance(edit, WeightEdit):
        words["weight"] = show_setting(edit.weight)
    return text(f"what_if.edits.{edit.word}", **words)


def add_undo(view: RoundView, scene: Scene, focus: Focus) -> None:
    """On every step of an edited run: the list of its edits, and a way to take the last back."""
    edits = view.run.edits
    listing = Action(count_of("edits", len(edits)), focus="view=edits")
    scene.actions = [
        *scene.actions,
        listing,
        Action(text("what_if.actions.undo"), request="do=undo"),
    ]
    if focus.view == "edits":
        lines = [f"{number}. {described(view, edit)}" for number, edit in enumerate(edits, start=1)]
        scene.dialog = Grid(
            text("what_if.titles.edits"), [Cells(text("what_if.titles.oldest_first"), lines)]
        )
