"""The linear booster's round: the bias moves, and then each feature's coefficient."""

from functools import partial

import numpy as np

from boostscope import engine
from boostscope.runs.position import Focus
from boostscope.runs.run import Run
from boostscope.story.cells import in_words_of
from boostscope.story.numbers import NumberColumn, show, without_noise
from boostscope.story.panels import Chart, FooterLine, Line, Plot
from boostscope.story.pictures.axes import extent, number_axis
from boostscope.story.pictures.grids import numbers, row_grid
from boostscope.story.pictures.marks import (
    MOST_BARS,
    bar_chart,
    row_points,
    thinned,
    thinning_caption,
)
from boostscope.story.round_view import RoundView
from boostscope.story.scene import Scene, Step, narrate, why
from boostscope.wording import text


class LinearView(RoundView):
    def __init__(self, run: Run, replay: engine.LinearReplay) -> None:
        super().__init__(run, replay)
        self.moves = replay.steps

    def tidy(self, move: engine.CoordinateStep, amount: float) -> float:
        """From the best starting prediction, the bias moves only by rounding noise."""
        size = float(np.abs(self.margins.values).max()) + 1 if move.feature is None else 0
        return float(without_noise(amount, size))

    def name_of(self, move: engine.CoordinateStep) -> str:
        is_bias = move.feature is None
        return (
            text("linear.labels.bias") if is_bias else self.table.features[move.feature or 0].name
        )


def steps(view: LinearView) -> list[Step]:
    return [
        Step(
            "coordinates",
            "bias" if move.feature is None else f"feature-{move.feature}",
            partial(coordinate, view, at),
        )
        for at, move in enumerate(view.moves)
    ]


def coefficient_bars(view: LinearView, current: int | None = None) -> Chart:
    """The coefficients just after one move or, by default, after the whole round."""
    done = len(view.moves) if current is None else current + 1
    first = max(0, (current or 0) - MOST_BARS + 1)
    near = list(enumerate(view.moves))[first : first + MOST_BARS]
    chart = bar_chart(
        text("linear.titles.coefficients"),
        text("linear.labels.coefficient"),
        [view.name_of(move) for _, move in near],
        [
            view.tidy(move, move.weight_after if at < done else move.weight_before)
            for at, move in near
        ],
        ["chosen" if at == current else "model" if at < done else "faint" for at, _ in near],
    )
    chart.caption = thinning_caption(len(near), len(view.moves), "coefficients")
    return chart


def coordinate(view: LinearView, at: int, focus: Focus) -> Scene:
    move = view.moves[at]
    is_bias = move.feature is None
    x = (
        np.ones(len(view.rows))
        if is_bias
        else np.nan_to_num(view.rows.X[:, move.feature].astype(np.float64))
    )
    g, h = move.g_before.astype(np.float64), view.h.values
    sum_gx = float(without_noise(move.sum_gx, float(np.abs(g * x).sum())))
    values = view.values | {
        "name": view.name_of(move),
        "sum_gx": show(sum_gx),
        "sum_hxx": show(move.sum_hxx),
        "lambda": show(move.reg_lambda),
        "alpha": show(move.reg_alpha),
        "before": show(move.weight_before),
        "step": show(view.tidy(move, move.step)),
        "after": show(view.tidy(move, move.weight_after)),
    }
    variant = "_bias" if is_bias else ""
    if move.reg_alpha:
        # L1 pulls against the side on which the coefficient would land, and can stop it at zero.
        slope, curvature = (
            move.sum_gx + move.reg_lambda * move.weight_before,
            move.sum_hxx + move.reg_lambda,
        )
        is_held = abs(move.weight_before * curvature - slope) <= move.reg_alpha
        values["sign"] = "+" if move.weight_before * curvature >= slope else "-"
        variant = "_held" if is_held else "_alpha"
    if not is_bias and move.sum_hxx < engine.LEAST_CURVATURE:
        variant = "_idle"

    rows = thinned(view.all_rows)
    asked = np.divide(-g, h, out=np.zeros_like(g), where=h > 0)
    across = np.arange(len(rows)) if is_bias else x[rows]
    ends = np.array(extent(across))
    marks = [
        *row_points(view, rows, across, asked[rows], legend=text("pictures.legends.wish")),
        Line(
            ends,
            move.step * (1 + 0 * ends if is_bias else ends),
            role="model",
            legend=text("linear.labels.move"),
        ),
    ]
    label = (
        text("pictures.axes.rows")
        if is_bias
        else view.table.features[move.feature or 0].description
    )
    x_axis = number_axis(label, across, most_ticks=0 if is_bias else 8)
    if not is_bias and view.table.features[move.feature or 0].time_unit:
        x_axis = in_words_of(view.table.features[move.feature or 0], x_axis)
    chart = Chart(
        text("linear.titles.move", name=view.name_of(move)),
        x_axis,
        [
            Plot(
                number_axis(text("pictures.axes.margin_step"), asked[rows], move.step * x, 0), marks
            )
        ],
        thinning_caption(len(rows), len(x)),
    )
    columns = [
        numbers("x", NumberColumn(x)),
        numbers("g", NumberColumn(g)),
        numbers("g·x", NumberColumn(g * x)),
        numbers("h·x²", NumberColumn(h * x * x)),
    ]
    footer = [FooterLine([text("labels.sum"), "", "", "{sum_gx}", "{sum_hxx}"])]
    grid = row_grid(
        view, text("pictures.titles.rows"), view.all_rows, columns, focus, footer=footer
    )
    return narrate(
        "linear.coordinate",
        values,
        [coefficient_bars(view, at), chart, grid],
        sentence=f"sentence{variant}",
        formula=f"formula{variant}",
        gloss=f"gloss{variant}",
        notes=[why("linear")],
    )
