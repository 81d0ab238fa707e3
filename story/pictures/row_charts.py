"""Charts with one slot for each row."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from boostscope.story.panels import Axis, Chart, Mark, Plot, Points, Segments
from boostscope.story.pictures.axes import number_axis, slot_axis
from boostscope.story.pictures.marks import fanned_out, level, row_points, thinned, thinning_caption
from boostscope.story.round_view import Indices, RoundView, Values
from boostscope.story.tree_view import TreeView
from boostscope.wording import text


class RowSlots:
    """Rows side by side: in the table's order if few, else by target and prediction."""

    def __init__(
        self, view: RoundView, rows: Indices | None = None, chosen: int | None = None
    ) -> None:
        self.view = view
        self.chosen = chosen
        among = view.all_rows if rows is None else rows
        shown = thinned(among)
        if chosen is not None:
            shown = np.union1d(shown, [chosen])
        if not view.lettered:
            shown = shown[np.lexsort((view.predictions.values[shown], view.targets.values[shown]))]
        self.rows = shown
        self.x = np.arange(len(shown))
        self.caption = thinning_caption(len(shown), len(among))

    @property
    def axis(self) -> Axis:
        label = "pictures.axes.rows" if self.view.lettered else "pictures.axes.sorted_rows"
        room = max(0.6, len(self.rows) / 50)
        return Axis((-room, len(self.rows) - 1 + room), [], text(label))

    def points(self, values: Values, legend: str = "") -> list[Mark]:
        return row_points(
            self.view, self.rows, self.x, values[self.rows], chosen=self.chosen, legend=legend
        )

    def dots(self, values: Values, role: str, legend: str, *, hollow: bool = False) -> Points:
        return Points(
            self.x,
            values[self.rows],
            radius=4.5 if self.view.lettered else 2,
            role=role,
            shape="hollow" if hollow and self.view.lettered else "",
            row=self.rows.tolist(),
            legend=legend,
        )

    def stems(
        self, start: Values, end: Values, role: str, legend: str = "", *, arrow: bool = False
    ) -> Segments:
        return Segments(
            self.x,
            start[self.rows],
            self.x,
            end[self.rows],
            role=role,
            shape="thin" if not self.view.lettered else "arrow" if arrow else "",
            row=self.rows.tolist(),
            legend=legend,
        )

    def chart(self, title: str, y: Axis, marks: Sequence[Mark]) -> Chart:
        return Chart(title, self.axis, [Plot(y, marks)], self.caption)


def target_axis(view: RoundView, *also: ArrayLike) -> Axis:
    if view.task.classifies:
        return number_axis(text("pictures.axes.probability"), [0, 1], most_ticks=6)
    return number_axis(view.table.target.description, view.targets.values, *also)


def stem_chart(slots: RowSlots, title: str, y: Axis, values: Values) -> Chart:
    """Each row's value, on a stem from zero."""
    return slots.chart(title, y, [slots.stems(0 * values, values, "faint"), *slots.points(values)])


def prediction_chart(slots: RowSlots) -> Chart:
    """Targets, predictions and the gaps between them."""
    targets, predictions = slots.view.targets.values, slots.view.predictions.values
    marks = [
        slots.stems(predictions, targets, "faint"),
        slots.dots(predictions, "model", prediction_legend(slots.view)),
        *slots.points(targets, text("pictures.legends.target")),
    ]
    return slots.chart(
        text("pictures.titles.predictions"), target_axis(slots.view, predictions), marks
    )


def prediction_legend(view: RoundView) -> str:
    return text("pictures.legends.prediction", symbol=view.task.prediction)


def residual_axis(view: RoundView) -> Axis:
    """As wide in every round as in the first, so that residuals are seen to shrink."""
    start = view.objective.predict(view.training.model.base_margin[np.newaxis])[0, view.class_index]
    series = (
        view.targets.values - start,
        view.residuals.values,
        view.residuals_after.values,
        view.residuals_before.values,
    )
    return number_axis(text("labels.residual"), *series, 0)


def step_label(view: RoundView) -> str:
    return text("pictures.axes.step" if view.task.margin == "ŷ" else "pictures.axes.margin_step")


def shared_weight_chart(view: RoundView, rows: Indices, weight: float, legend: str) -> Chart:
    slots = RowSlots(view, rows)
    asked = view.wishes
    marks = [
        slots.stems(np.broadcast_to(weight, asked.shape), asked, "faint"),
        level(slots.axis, weight, "model", legend),
        *slots.points(asked, text("pictures.legends.wish")),
    ]
    y = number_axis(step_label(view), asked[slots.rows], weight, 0)
    return slots.chart(text("pictures.titles.shared_weight"), y, marks)


def grouped_chart(
    view: TreeView,
    title: str,
    leaves: Sequence[int],
    leaf_of_row: Indices,
    levels: Sequence[float],
    legend: str,
    chosen: int | None = None,
) -> Chart:
    """The rows' wishes, gathered by leaf, with a level for each leaf."""
    names = [view.node_name(leaf) for leaf in leaves]
    slot_of_leaf = np.zeros(len(view.paths), dtype=np.intp)
    slot_of_leaf[list(leaves)] = np.arange(len(leaves))
    group_of_row = slot_of_leaf[leaf_of_row]
    rows = RowSlots(view, chosen=chosen).rows
    rows = rows[np.argsort(group_of_row[rows], kind="stable")]
    groups = group_of_row[rows]
    x = groups + 0.4 * fanned_out(groups)
    asked = view.wishes[rows]
    slots = np.arange(len(names))
    marks = [
        Segments(slots - 0.44, levels, slots + 0.44, levels, role="model", legend=legend),
        *row_points(view, rows, x, asked, chosen=chosen, legend=text("pictures.legends.wish")),
    ]
    return Chart(
        title,
        slot_axis(names, text("pictures.axes.leaves"), most_names=10),
        [Plot(number_axis(step_label(view), asked, levels, 0), marks)],
        thinning_caption(len(rows), len(view.rows)),
    )
