"""Stage 1: what the model predicts so far, and what is left."""

from functools import partial

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.numbers import show
from boostscope.story.panels import Chart, Line, Plot, Points
from boostscope.story.pictures.axes import extent, number_axis
from boostscope.story.pictures.grids import numbers, row_grid
from boostscope.story.pictures.marks import spot
from boostscope.story.pictures.row_charts import (
    RowSlots,
    prediction_chart,
    residual_axis,
    stem_chart,
    target_axis,
)
from boostscope.story.round_view import RoundView
from boostscope.story.scene import Scene, Spotlight, Step, narrate
from boostscope.wording import text


def steps(view: RoundView) -> list[Step]:
    linked = [Step("residuals", "link", partial(link, view))] if view.task.has_link else []
    return [*linked, Step("residuals", "residuals", partial(residuals, view))]


def link(view: RoundView, focus: Focus) -> Scene:
    row = view.chosen_row(focus)
    slots = RowSlots(view, chosen=row)
    margins = view.margins.values
    margin_axis = number_axis(text("pictures.axes.margin"), margins, [-1, 1])
    columns = [
        numbers("y", view.targets),
        numbers(view.task.margin, view.margins),
        numbers(view.task.prediction, view.predictions, "model"),
    ]
    return narrate(
        f"{view.task.wording}.link",
        view.about_row(row),
        [
            stem_chart(slots, text("pictures.titles.margins"), margin_axis, margins),
            link_chart(slots, row),
            row_grid(
                view, text("pictures.titles.pick"), view.all_rows, columns, focus, choosable=True
            ),
        ],
        spotlight=Spotlight(row=row),
    )


def link_chart(slots: RowSlots, row: int) -> Chart:
    """The curve that turns a margin into a prediction, with the rows on it."""
    view = slots.view
    margins, predictions = view.margins.values, view.predictions.values
    across = np.linspace(*extent(margins, [-4, 4]), 81)
    curve = view.objective.predict(across.astype(np.float32)[:, np.newaxis])[:, 0]
    x = number_axis(text("pictures.axes.margin"), across, margins=(0.02, 0.02))
    y = target_axis(view, curve)
    m, p = margins[row], predictions[row]
    rows = slots.rows
    marks = [
        Line(across, curve, legend=text(f"{view.task.wording}.link.curve")),
        Line([m, m, x.domain[0]], [y.domain[0], p, p], role="chosen", shape="dashed"),
        Points(margins[rows], predictions[rows], role="model", row=rows.tolist()),
        *spot(m, p, f"{view.row_name(row)}: {show(p)}", "chosen"),
    ]
    return Chart(text(f"{view.task.wording}.link.title"), x, [Plot(y, marks)], slots.caption)


def residuals(view: RoundView, focus: Focus) -> Scene:
    row = view.chosen_row(focus)
    slots = RowSlots(view, chosen=row)
    columns = [
        numbers("y", view.targets),
        numbers(view.task.prediction, view.predictions, "model"),
        numbers(text("labels.residual"), view.residuals, "strong"),
    ]
    title = text("pictures.titles.residuals")
    return narrate(
        f"{view.task.wording}.residuals",
        view.about_row(row) | class_names(view),
        [
            prediction_chart(slots),
            stem_chart(slots, title, residual_axis(view), view.residuals.values),
            row_grid(
                view, text("pictures.titles.pick"), view.all_rows, columns, focus, choosable=True
            ),
        ],
        spotlight=Spotlight(row=row),
    )


def class_names(view: RoundView) -> dict[str, str]:
    names = view.table.target.categories or ("0", "1")
    return {"negative": names[0], "positive": names[1]}
