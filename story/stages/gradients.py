"""Stage 2: each row's loss, and the slope g and curvature h that stand in for it."""

from functools import partial

import numpy as np

from boostscope.engine import LEAST_H
from boostscope.engine.compiling import read_only
from boostscope.runs.position import Focus
from boostscope.story.numbers import NumberColumn, show
from boostscope.story.panels import Chart, Line, Mark, Plot
from boostscope.story.pictures.axes import extent, number_axis
from boostscope.story.pictures.grids import choosing_grid, numbers
from boostscope.story.pictures.marks import spot
from boostscope.story.pictures.row_charts import RowSlots, stem_chart
from boostscope.story.round_view import RoundView
from boostscope.story.scene import Scene, Spotlight, Step, narrate, why
from boostscope.story.stages import pairs, pull
from boostscope.wording import has_message, text


def steps(view: RoundView) -> list[Step]:
    if view.task.ranks:
        scenes = {"pair": partial(pairs.pair, view), "pushes": partial(pairs.pushes, view)}
    else:
        scenes = {
            "slope": partial(derivative, view, False),
            "parabola": partial(derivative, view, True),
        }
    if pull.is_of_interest(view):
        scenes["pull"] = partial(pull.outlier_pull, view)
    if view.is_weighted:
        scenes["weights"] = partial(weights, view)
    return [Step("gradients", name, build) for name, build in scenes.items()]


def column_chart(view: RoundView, row: int, symbol: str, column: NumberColumn) -> Chart:
    title = text(f"pictures.titles.{symbol}")
    axis = number_axis(symbol, column.values, 0)
    return stem_chart(RowSlots(view, chosen=row), title, axis, column.values)


def before_weights(view: RoundView) -> tuple[NumberColumn, NumberColumn]:
    if not view.is_weighted:
        return view.g, view.h
    g, h, weights = view.unweighted(view.g), view.unweighted(view.h), view.replay.row_weights
    if weights.all() or view.task.ranks:
        return g, h
    # A weight of 0 cannot be divided out again, so those rows are asked with a very small one.
    small = min(weights.max() * np.float32(2**-30), np.float32(1)) or weights.max()
    objective, margins = view.objective, view.replay.margins_for_gradients.T.copy()
    found = np.empty((*margins.shape, 2), np.float32)
    fill = objective.fill_first_order if view.is_first_order else objective.fill
    fill(view.training.data, read_only(np.where(weights > 0, weights, small)), margins, found)
    plain_g, plain_h = np.where(
        weights > 0, [g.values, h.values], found[view.class_index].T / np.float64(small)
    )
    return NumberColumn(plain_g), NumberColumn(plain_h)


def derivative(view: RoundView, curved: bool, focus: Focus) -> Scene:
    row = view.chosen_row(focus)
    g, h = before_weights(view)
    values = view.about_row(row) | {
        "loss": show(view.losses(row, 0).item()),
        "g": show(g.values[row]),
        "h": show(h.values[row]),
    }
    key = view.task.key("parabola" if curved else "slope")
    if view.is_first_order and curved:
        key = "line_search.parabola"
    elif view.is_first_order and has_message(f"{key}_first_order.sentence"):
        key += "_first_order"
    elif curved and view.task.classifies and h.values[row] <= np.float32(LEAST_H):
        key = "any_loss.floor"
    columns = [
        numbers("y", view.targets),
        numbers(view.task.prediction, view.predictions, "model"),
        numbers("g", g, "" if curved else "strong"),
        numbers("h", h, "strong" if curved else ""),
    ]
    return narrate(
        key,
        values,
        [
            column_chart(view, row, "h", h) if curved else column_chart(view, row, "g", g),
            loss_chart(view, row, g.values[row], h.values[row] if curved else None),
            choosing_grid(view, columns, focus),
        ],
        spotlight=Spotlight(row=row),
        notes=[why("parabola")] if curved and not view.is_first_order else [],
    )


def loss_chart(view: RoundView, row: int, g: float, h: float | None) -> Chart:
    """One row's loss against its margin, with its parabola or, without h, its tangent."""
    m = view.margins.values[row]
    if view.table.target.categories:
        low, high = m - 4, m + 4
    elif view.task.has_link:
        low, high = m - 2, m + 1.5
    else:
        low, high = extent([m, view.targets.values[row]])
        low, high = low - 0.6 * (high - low), high + 0.6 * (high - low)
    across = np.linspace(low, high, 121)
    step = across - m
    losses = view.losses(row, step)[0]
    here = view.losses(row, 0).item()
    stand_in = here + g * step + (h or 0) * step**2 / 2

    y_axis = number_axis(text("pictures.axes.loss"), losses, margins=(0.14, 0.04))
    in_view = (stand_in >= y_axis.domain[0]) & (stand_in <= y_axis.domain[1])
    legend = text("pictures.legends.tangent" if h is None else "pictures.legends.parabola")
    marks: list[Mark] = [
        Line(
            across,
            losses,
            role="ink" if h is None else "faint",
            legend=text("pictures.legends.loss"),
        ),
        Line(
            across,
            np.where(in_view, stand_in, np.nan),
            role="chosen",
            shape="dashed",
            legend=legend,
        ),
        *spot(m, here, f"{view.task.margin} = {show(m)}", "model", "after" if g < 0 else "before"),
    ]
    x_label = "pictures.axes.prediction" if view.task.margin == "ŷ" else "pictures.axes.margin"
    return Chart(
        text("pictures.titles.row_loss", row=view.row_name(row)),
        number_axis(text(x_label), across, margins=(0.02, 0.02)),
        [Plot(y_axis, marks)],
    )


def weights(view: RoundView, focus: Focus) -> Scene:
    row = view.chosen_row(focus, int(np.argmax(view.row_weights.values)))
    g, h = before_weights(view)
    values = view.about_row(row) | {
        "c": show(view.row_weights.values[row]),
        "plain_g": show(g.values[row]),
        "plain_h": show(h.values[row]),
    }
    slots = RowSlots(view, chosen=row)
    marks = [
        slots.stems(g.values, view.g.values, "faint"),
        slots.dots(g.values, "faint", text("pictures.legends.unweighted"), hollow=True),
        *slots.points(view.g.values, text("pictures.legends.weighted")),
    ]
    chart = slots.chart(
        text("pictures.titles.weighted"), number_axis("g", g.values, view.g.values, 0), marks
    )
    columns = [numbers("c", view.row_weights, "strong"), numbers("g", view.g), numbers("h", view.h)]
    return narrate(
        "any_loss.weights",
        values,
        [
            column_chart(view, row, "c", view.row_weights),
            chart,
            choosing_grid(view, columns, focus),
        ],
        spotlight=Spotlight(row=row),
    )
