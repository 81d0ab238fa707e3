"""Stage 1: what the model predicts so far, and what is left."""

from functools import partial

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.numbers import show
from boostscope.story.panels import Chart, Line, Plot, Points
from boostscope.story.pictures.axes import extent, number_axis
from boostscope.story.pictures.grids import choosing_grid, numbers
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
from boostscope.story.stages import ranking, softmax
from boostscope.wording import text


def steps(view: RoundView) -> list[Step]:
    if view.task.ranks:
        return [Step("residuals", "list", partial(ranking.query_list, view))]
    found = [Step("residuals", "residuals", partial(residuals, view))]
    if view.task.has_link:
        build = softmax.link if view.class_count > 1 else link
        found.insert(0, Step("residuals", "link", partial(build, view)))
    return found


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
        view.task.key("link"),
        view.about_row(row),
        [
            stem_chart(slots, text("pictures.titles.margins"), margin_axis, margins),
            link_chart(slots, row),
            choosing_grid(view, columns, focus),
        ],
        spotlight=Spotlight(row=row),
    )


def link_chart(slots: RowSlots, row: int) -> Chart:
    """The curve that turns a margin into a prediction, with the rows on it."""
    view = slots.view
    margins, predictions = view.margins.values, view.predictions.values
    reach = [-4, 4] if view.task.classifies else [-1, margins.max() + 1]
    across = np.linspace(*extent(margins, reach), 81)
    curve = view.objective.predict(across)
    x = number_axis(text("pictures.axes.margin"), across, margins=(0.02, 0.02))
    y = target_axis(view, curve)
    m, p = margins[row], predictions[row]
    rows, key = slots.rows, view.task.key("link")
    marks = [
        Line(across, curve, legend=text(f"{key}.curve")),
        Line([m, m, x.domain[0]], [y.domain[0], p, p], role="chosen", shape="dashed"),
        Points(margins[rows], predictions[rows], role="model", row=rows.tolist()),
        *spot(m, p, f"{view.row_name(row)}: {show(p)}", "chosen", "after"),
    ]
    return Chart(text(f"{key}.title"), x, [Plot(y, marks)], slots.caption)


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
        view.task.key("residuals"),
        view.about_row(row),
        [
            prediction_chart(slots),
            stem_chart(slots, title, residual_axis(view), view.residuals.values),
            choosing_grid(view, columns, focus),
        ],
        spotlight=Spotlight(row=row),
    )
