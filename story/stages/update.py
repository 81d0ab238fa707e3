"""The last stage: rows go down the tree, predictions move, and the loss gains a point."""

from functools import partial

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.numbers import NumberColumn, show, show_signed
from boostscope.story.panels import Panel
from boostscope.story.pictures.axes import number_axis
from boostscope.story.pictures.grids import choosing_grid, numbers
from boostscope.story.pictures.row_charts import RowSlots, residual_axis, target_axis
from boostscope.story.round_view import RoundView
from boostscope.story.scene import THE_MODEL, Scene, Spotlight, Step, narrate
from boostscope.story.stages import dart, line_search, loss, ranking, route, softmax
from boostscope.story.tree_view import TreeView
from boostscope.wording import text


def steps(view: RoundView) -> list[Step]:
    scenes = {}
    if isinstance(view, TreeView):
        scenes["route"] = lambda focus: route.route(view, *follow(view, focus), focus)
    if view.params.booster == "dart":
        scenes["rescale"] = partial(dart.rescale, view)
    if view.task.ranks:
        scenes["resort"] = lambda focus: ranking.resort(view, *follow(view, focus), focus)
    else:
        scenes["move"] = partial(move, view)

    # Probabilities and the loss change only once every class has its tree.
    if view.class_index == view.class_count - 1:
        if view.class_count > 1:
            scenes["softmax"] = lambda focus: softmax.join(view, followed_row(view, focus), focus)
        if not view.task.ranks:
            scenes["residuals"] = partial(residuals, view)
        if view.is_first_order and isinstance(view, TreeView):
            scenes["compare"] = partial(line_search.compare, view)
        scenes["loss"] = partial(loss.loss, view)
        if view.run.early_stopping_rounds:
            scenes["patience"] = partial(loss.patience, view)
    return [Step("update", name, build) for name, build in scenes.items()]


def followed_row(view: RoundView, focus: Focus) -> int:
    return view.chosen_row(
        focus, route.first_row_with_a_gap(view) if isinstance(view, TreeView) else 0
    )


def added(view: RoundView) -> NumberColumn:
    """How far each margin moves in this round."""
    if isinstance(view, TreeView) and view.params.booster != "dart":
        return view.row_leaf_values
    return NumberColumn(view.margins_after.values - view.margins_before.values)


def follow(view: RoundView, focus: Focus) -> tuple[dict[str, str], Spotlight]:
    """What is said of the row that this stage follows, and its trail through the tree."""
    row = followed_row(view, focus)
    values = view.about_row(row) | {
        "m_before": show(view.margins_before.values[row]),
        "p_before": show(view.predictions_before.values[row]),
        "residual_before": show(view.residuals_before.values[row]),
        "added": show(added(view).values[row]),
        "m_after": show(view.margins_after.values[row]),
        "p_after": show(view.predictions_after.values[row]),
        "residual_after": show(view.residuals_after.values[row]),
    }
    if not isinstance(view, TreeView):
        return values, Spotlight(row=row)
    leaf = int(view.leaf_of_row[row])
    value, tree_weight = view.leaf_value(leaf), float(view.replay.tree_weights_after[-1])
    returned = view.margins_after.values[row] - view.margins.values[row] - tree_weight * value
    values |= {
        "leaf": view.node_name(leaf),
        "value": show(value),
        "signed": show_signed(value),
        "tree_weight": show(tree_weight),
        "returned": show(
            returned if view.margins.values[row] != view.margins_before.values[row] else 0
        ),
    }
    return values, Spotlight(row=row, trail=view.paths[leaf])


def move(view: RoundView, focus: Focus) -> Scene:
    values, spotlight = follow(view, focus)
    slots = RowSlots(view, chosen=spotlight.row)
    if view.class_count > 1:
        before, after = view.margins_before.values, view.margins_after.values
        marks, title = [], text("softmax.titles.move", name=view.values["class"])
        y_axis = number_axis(text("pictures.axes.margin"), before, after)
    else:
        before, after = view.predictions_before.values, view.predictions_after.values
        marks, title = (
            slots.points(view.targets.values, text("pictures.legends.target")),
            text("pictures.titles.move"),
        )
        y_axis = target_axis(view, before, after)
    marks[:0] = [
        slots.dots(before, "faint", text("labels.before"), hollow=True),
        slots.stems(before, after, "model", text("pictures.legends.move"), arrow=True),
    ]
    if not view.lettered:
        marks.append(slots.dots(after, "model", text("labels.after")))
    symbol = view.task.margin
    columns = [
        numbers(text("labels.old", symbol=symbol), view.margins_before),
        numbers(text("labels.change"), added(view)),
        numbers(text("labels.new", symbol=symbol), view.margins_after, "model"),
    ]
    key = {"dart": "dart.move", "gblinear": "linear.move"}.get(
        view.params.booster, view.task.key("move")
    )
    panels: list[Panel] = [slots.chart(title, y_axis, marks), choosing_grid(view, columns, focus)]
    return narrate(key, values, [THE_MODEL, *panels], spotlight=spotlight)


def residuals(view: RoundView, focus: Focus) -> Scene:
    values, spotlight = follow(view, focus)
    slots = RowSlots(view, chosen=spotlight.row)
    before, after = view.residuals_before.values, view.residuals_after.values
    marks = [
        slots.stems(before, after, "faint"),
        slots.dots(before, "faint", text("labels.before"), hollow=True),
        *slots.points(after, text("labels.after")),
    ]
    chart = slots.chart(
        text("pictures.titles.shrink", unit=values["unit"]), residual_axis(view), marks
    )
    columns = [
        numbers(text("labels.before"), view.residuals_before),
        numbers(text("labels.after"), view.residuals_after, "strong"),
    ]
    old, new = np.abs(before).mean(), np.abs(after).mean()
    values |= {"old": show(old), "new": show(new)}
    return narrate(
        "update.residuals",
        values,
        [THE_MODEL, chart, choosing_grid(view, columns, focus)],
        sentence=trend(view, old, new),
        gloss="gloss_class" if view.class_count > 1 else "gloss",
        spotlight=spotlight,
    )


def trend(view: RoundView, old: float, new: float) -> str:
    """What became of the residuals' mean size."""
    if old == new == 0:
        return "none_left"
    if view.class_count == 1 and not added(view).values.any():
        return "still"
    if show(old) == show(new):
        return "same"
    return "shrink" if new < old else "overshoot" if (view.params.eta or 0) > 1 else "grow"
