"""Before the first tree: the table, and the prediction that every row starts from."""

from functools import partial

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.numbers import count_of, show
from boostscope.story.panels import Chart, Line, Plot
from boostscope.story.pictures.axes import extent, number_axis
from boostscope.story.pictures.grids import data_grid, numbers, row_grid
from boostscope.story.pictures.marks import spot, thinned
from boostscope.story.pictures.row_charts import RowSlots, prediction_chart, target_axis
from boostscope.story.round_view import RoundView
from boostscope.story.scene import Scene, Step, narrate, why
from boostscope.wording import text

MOST_WRITTEN_TREES = 5


def steps(view: RoundView) -> list[Step]:
    if view.round_index or view.class_index:
        return []
    return [
        Step("start", "goal", partial(goal, view)),
        Step("start", "prediction", partial(starting_prediction, view)),
    ]


def goal(view: RoundView, focus: Focus) -> Scene:
    table, rounds = view.table, view.run.rounds
    terms = [rf"\learner{{{number}}}" for number in range(1, rounds + 1)]
    if rounds > MOST_WRITTEN_TREES:
        terms[2:-1] = [r"\dots"]
    values = view.values | {
        "rows": count_of("rows", len(view.rows)),
        "features": count_of("features", len(table.features)),
        "held_out": count_of("rows", len(table.held_out or ())),
        "about": table.about,
        "terms": " + ".join(terms),
    }
    slots = RowSlots(view)
    targets = slots.chart(
        text("pictures.titles.targets"), target_axis(view), slots.points(view.targets.values)
    )
    return narrate(
        "start.goal",
        values,
        [targets, data_grid(view, focus)],
        sentence="sentence_held_out" if table.held_out else "sentence",
    )


def starting_prediction(view: RoundView, focus: Focus) -> Scene:
    targets = view.targets.values
    mean = float(targets.mean())
    start = float(view.predictions.values[0])
    values = view.about_row(0) | {
        "total": show(targets.sum()),
        "count": str(len(targets)),
        "mean": show(mean),
    }
    reason = "sentence" if show(start) == show(mean) else "sentence_set"
    columns = [
        numbers("y", view.targets),
        *([numbers(view.task.margin, view.margins)] if view.task.has_link else []),
        numbers(view.task.prediction, view.predictions, "model"),
    ]
    return narrate(
        f"{view.task.wording}.start",
        values,
        [
            constant_loss_chart(view),
            prediction_chart(RowSlots(view)),
            row_grid(view, text("pictures.titles.rows"), view.all_rows, columns, focus),
        ],
        sentence=reason,
        formula=reason.replace("sentence", "formula"),
        notes=[why("starting_prediction")],
    )


def constant_loss_chart(view: RoundView) -> Chart:
    """The loss that the table would have under each possible starting prediction."""
    start = float(view.margins.values[0])
    span = (start - 3, start + 3) if view.task.has_link else (view.targets.values, start)
    margins = np.linspace(*extent(*span), 81)
    targets = view.targets.values[thinned(view.all_rows, 5000)]
    losses = view.objective.loss(targets[:, np.newaxis], margins).mean(axis=0)
    here = float(view.objective.loss(view.targets.values, np.float64(start)).mean())
    x_label = "pictures.axes.starting_margin" if view.task.has_link else "pictures.axes.start"
    marks = [Line(margins, losses), *spot(start, here, show(start), "model", "below")]
    return Chart(
        text("pictures.titles.constant_loss"),
        number_axis(text(x_label), margins),
        [Plot(number_axis(text("pictures.axes.mean_loss"), losses, 0, margins=(0, 0.08)), marks)],
    )
