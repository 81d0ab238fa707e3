"""Stage 6: rows go down the tree, predictions move, and the loss gains a point."""

from functools import partial

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.numbers import NumberColumn, show, show_signed
from boostscope.story.panels import Cells
from boostscope.story.pictures.grids import numbers, row_grid
from boostscope.story.pictures.row_charts import (
    RowSlots,
    grouped_chart,
    residual_axis,
    target_axis,
)
from boostscope.story.round_view import Indices
from boostscope.story.scene import THE_TREE, Scene, Spotlight, Step, narrate, why
from boostscope.story.stages.loss import loss
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text


def steps(view: TreeView) -> list[Step]:
    scenes = {"route": route, "move": move, "residuals": residuals, "loss": loss}
    return [Step("update", name, partial(build, view)) for name, build in scenes.items()]


def way_down(view: TreeView, row: int) -> list[int]:
    """The nodes that a row passes, from the root to its leaf."""
    nodes = [int(view.leaf_of_row[row])]
    while nodes[0] != ROOT:
        nodes.insert(0, int(view.tree.parent[nodes[0]]))
    return nodes


def first_row_with_a_gap(view: TreeView) -> int:
    """A row that shows the default branch at work, or else the first."""
    for node in view.splits:
        if not view.tree.pruned[node]:
            rows = view.node_rows(node)
            gaps = rows[np.isnan(view.rows.X[rows, view.tree.feature[node]])]
            if len(gaps):
                return int(gaps[0])
    return 0


def follow(view: TreeView, focus: Focus) -> tuple[int, dict[str, str], Spotlight]:
    """The row that this stage follows, what is said of it, and its trail through the tree."""
    row = view.chosen_row(focus, first_row_with_a_gap(view))
    leaf = int(view.leaf_of_row[row])
    values = view.about_row(row) | {
        "leaf": view.node_name(leaf),
        "value": show(view.leaf_value(leaf)),
        "signed": show_signed(view.leaf_value(leaf)),
        "m_after": show(view.margins_after.values[row]),
        "p_after": show(view.predictions_after.values[row]),
        "residual_after": show(view.residuals_after.values[row]),
    }
    return row, values, Spotlight(row=row, trail=view.paths[leaf])


def added(view: TreeView) -> NumberColumn:
    values = np.zeros(len(view.paths))
    values[view.leaves] = [view.leaf_value(leaf) for leaf in view.leaves]
    return NumberColumn(values[view.leaf_of_row])


def route(view: TreeView, focus: Focus) -> Scene:
    row, values, spotlight = follow(view, focus)
    nodes = way_down(view, row)
    sentence, turns = "sentence", []
    for node, child in zip(nodes, nodes[1:], strict=False):
        feature = int(view.tree.feature[node])
        name = view.table.features[feature].name
        side = text("labels.left" if view.paths[child].endswith("L") else "labels.right")
        cell = view.feature_cells(feature, np.array([row]))[0]
        turns.append(text("update.route.turn", feature=name, value=cell, side=side))
        if np.isnan(view.rows.X[row, feature]) and sentence == "sentence":
            sentence = "sentence_missing"
            values |= {"feature": name, "side": side}
    values["turns"] = text("update.route.between").join(turns)

    slot_of = np.zeros(len(view.paths), dtype=np.intp)
    slot_of[view.leaves] = np.arange(len(view.leaves))
    chart = grouped_chart(
        view,
        text("pictures.titles.landing"),
        [view.node_name(leaf) for leaf in view.leaves],
        slot_of[view.leaf_of_row],
        [view.leaf_value(leaf) for leaf in view.leaves],
        text("pictures.legends.value"),
        chosen=row,
    )

    def leaf_names(rows: Indices) -> Cells:
        return Cells(text("labels.leaf"), [view.node_name(leaf) for leaf in view.leaf_of_row[rows]])

    columns = [leaf_names, numbers(text("labels.adds"), added(view), "model")]
    grid = row_grid(view, text("pictures.titles.pick"), view.all_rows, columns, focus, choosable=True)
    return narrate(
        "update.route",
        values,
        [THE_TREE, chart, grid],
        sentence=sentence,
        gloss="gloss" if turns else "gloss_one_leaf",
        spotlight=spotlight,
        notes=[why("unseen_missing")],
    )


def move(view: TreeView, focus: Focus) -> Scene:
    row, values, spotlight = follow(view, focus)
    slots = RowSlots(view, chosen=row)
    before, after = view.predictions.values, view.predictions_after.values
    marks = [
        *slots.points(view.targets.values, text("pictures.legends.target")),
        slots.dots(before, "faint", text("pictures.legends.before"), hollow=True),
        slots.stems(before, after, "model", text("pictures.legends.move"), arrow=True),
    ]
    if not view.lettered:
        marks.append(slots.dots(after, "model", text("pictures.legends.after")))
    chart = slots.chart(text("pictures.titles.move"), target_axis(view, before, after), marks)
    symbol = view.task.margin
    columns = [
        numbers(text("labels.old", symbol=symbol), view.margins),
        numbers(text("labels.adds"), added(view)),
        numbers(text("labels.new", symbol=symbol), view.margins_after, "model"),
    ]
    grid = row_grid(view, text("pictures.titles.pick"), view.all_rows, columns, focus, choosable=True)
    return narrate(f"{view.task.wording}.move", values, [THE_TREE, chart, grid], spotlight=spotlight)


def residuals(view: TreeView, focus: Focus) -> Scene:
    row, values, spotlight = follow(view, focus)
    slots = RowSlots(view, chosen=row)
    before, after = view.residuals.values, view.residuals_after.values
    marks = [
        slots.stems(before, after, "faint"),
        slots.dots(before, "faint", text("pictures.legends.before"), hollow=True),
        *slots.points(after, text("pictures.legends.after")),
    ]
    chart = slots.chart(text("pictures.titles.shrink"), residual_axis(view), marks)
    columns = [
        numbers(text("labels.before"), view.residuals),
        numbers(text("labels.after"), view.residuals_after, "strong"),
    ]
    grid = row_grid(view, text("pictures.titles.pick"), view.all_rows, columns, focus, choosable=True)
    old, new = np.abs(before).mean(), np.abs(after).mean()
    values |= {"old": show(old), "new": show(new)}
    trend = "same" if values["old"] == values["new"] else "shrink" if new < old else "grow"
    return narrate(
        "update.residuals", values, [THE_TREE, chart, grid], sentence=trend, spotlight=spotlight
    )
