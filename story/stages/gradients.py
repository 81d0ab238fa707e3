"""Stage 2: each row's loss, and the slope g and curvature h that stand in for it."""

from functools import partial

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.numbers import show
from boostscope.story.panels import Chart, Grid, Line, Mark, Plot
from boostscope.story.pictures.axes import extent, number_axis
from boostscope.story.pictures.grids import numbers, row_grid
from boostscope.story.pictures.marks import spot
from boostscope.story.pictures.row_charts import RowSlots, stem_chart
from boostscope.story.round_view import RoundView
from boostscope.story.scene import Scene, Spotlight, Step, narrate, why
from boostscope.wording import text


def steps(view: RoundView) -> list[Step]:
    return [
        Step("gradients", "slope", partial(derivative, view, False)),
        Step("gradients", "parabola", partial(derivative, view, True)),
    ]


def derivative(view: RoundView, curved: bool, focus: Focus) -> Scene:
    row = view.chosen_row(focus)
    symbol, column = ("h", view.h) if curved else ("g", view.g)
    loss = view.objective.loss(view.targets.values[row], view.margins.values[row])
    by_row = stem_chart(
        RowSlots(view, chosen=row),
        text(f"pictures.titles.{symbol}"),
        number_axis(symbol, column.values, 0),
        column.values,
    )
    return narrate(
        f"{view.task.wording}.{'parabola' if curved else 'slope'}",
        view.about_row(row) | {"loss": show(loss)},
        [by_row, loss_chart(view, row, curved), gradient_grid(view, curved, focus)],
        spotlight=Spotlight(row=row),
        notes=[why("parabola")] if curved else [],
    )


def gradient_grid(view: RoundView, curved: bool, focus: Focus) -> Grid:
    columns = [
        numbers("y", view.targets),
        numbers(view.task.prediction, view.predictions, "model"),
        numbers("g", view.g, "" if curved else "strong"),
        numbers("h", view.h, "strong" if curved else ""),
    ]
    return row_grid(view, text("pictures.titles.pick"), view.all_rows, columns, focus, choosable=True)


def loss_chart(view: RoundView, row: int, curved: bool) -> Chart:
    """One row's loss against its margin, with the tangent or the parabola at the present one."""
    y, m = view.targets.values[row], view.margins.values[row]
    g, h = view.g.values[row], view.h.values[row]
    if view.task.has_link:
        low, high = m - 4, m + 4
    else:
        low, high = extent([m, y])
        low, high = low - 0.6 * (high - low), high + 0.6 * (high - low)
    across = np.linspace(low, high, 121)
    losses = view.objective.loss(y, across)
    here = float(view.objective.loss(y, m))
    step = across - m
    stand_in = here + g * step + (h * step**2 / 2 if curved else 0)

    y_axis = number_axis(text("pictures.axes.loss"), losses, 0, margins=(0.12, 0.04))
    in_view = (stand_in >= y_axis.domain[0]) & (stand_in <= y_axis.domain[1])
    marks: list[Mark] = [
        Line(across, losses, role="faint" if curved else "ink", legend=text("pictures.legends.loss")),
        Line(
            across,
            np.where(in_view, stand_in, np.nan),
            role="chosen",
            shape="dashed",
            legend=text("pictures.legends.parabola" if curved else "pictures.legends.tangent"),
        ),
        *spot(m, here, f"{view.task.margin} = {show(m)}", "model", "after" if g < 0 else "before"),
    ]
    x_label = "pictures.axes.margin" if view.task.has_link else "pictures.axes.prediction"
    return Chart(
        text("pictures.titles.row_loss", row=view.row_name(row)),
        number_axis(text(x_label), across, margins=(0.02, 0.02)),
        [Plot(y_axis, marks)],
    )
