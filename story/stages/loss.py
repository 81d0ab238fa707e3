"""The last step of a round: the training and held-out loss so far."""

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.numbers import NumberColumn, show
from boostscope.story.panels import Cells, Chart, Grid, Line, Mark, Plot, Points
from boostscope.story.pictures.axes import number_axis
from boostscope.story.pictures.marks import spot
from boostscope.story.round_view import RoundView
from boostscope.story.scene import THE_TREE, Scene, why
from boostscope.wording import template, text

MOST_DOTTED_ROUNDS = 30


def curves_of(view: RoundView) -> dict[str, NumberColumn]:
    """The run's metric after 0, 1, 2... rounds."""
    parts = ["training", "held_out"] if view.table.held_out else ["training"]
    rounds = view.run.rounds
    return {
        part: NumberColumn(view.training.curve(held_out=part == "held_out")[: rounds + 1])
        for part in parts
    }


def held_out_tally(view: RoundView) -> dict[str, str]:
    """How many held-out rows a classifier gets right after this round."""
    if not (view.table.held_out and view.task.classifies):
        return {}
    total = len(view.table.held_out)
    wrong = view.training.curve("error", held_out=True)[view.round_index + 1]
    return {"right": str(round(total * (1 - wrong))), "total": str(total)}


def loss(view: RoundView, focus: Focus) -> Scene:
    curves = curves_of(view)
    done = view.round_index + 1
    metric = view.training.metric
    values = view.values | {"metric": text(f"metrics.{metric}.name"), "count": str(len(view.rows))}
    for part, curve in curves.items():
        values |= {part: show(curve.values[done]), f"{part}_before": show(curve.values[done - 1])}

    sentence, gloss = "sentence", template(f"metrics.{metric}.gloss")
    if "held_out" in curves:
        training, held_out = (np.diff(curve.values)[done - 1] for curve in curves.values())
        sentence = "sentence_overfit" if training < 0 < held_out else "sentence_held_out"
    if tally := held_out_tally(view):
        values |= tally
        gloss += " " + template("update.loss.right")
    name = values["metric"]
    return Scene(
        template(f"update.loss.{sentence}"),
        template(f"metrics.{metric}.formula"),
        gloss,
        values,
        [THE_TREE, loss_chart(view, curves, name), loss_grid(curves, done, name)],
        notes=[why("held_out")] if view.table.held_out else [],
    )


def loss_chart(view: RoundView, curves: dict[str, NumberColumn], metric: str) -> Chart:
    done = view.round_index + 1
    rounds = np.arange(done + 1)
    marks: list[Mark] = []
    lowest = min(curves, key=lambda part: curves[part].values[done])
    for part, curve in curves.items():
        role = "model" if part == "training" else "ink"
        so_far = curve.values[: done + 1]
        shape = "" if part == "training" else "dashed"
        marks.append(Line(rounds, so_far, role=role, shape=shape, legend=text(f"labels.{part}")))
        if len(curve.values) <= MOST_DOTTED_ROUNDS:
            marks.append(Points(rounds, so_far, radius=3, role=role))
        marks += spot(done, so_far[-1], show(so_far[-1]), role, "below" if part == lowest else "above")
    every = [curve.values for curve in curves.values()]
    return Chart(
        text("pictures.titles.loss"),
        number_axis(text("pictures.axes.trees"), [0, len(every[0]) - 1], whole=True, margins=(0.04, 0.06)),
        [Plot(number_axis(metric, *every, margins=(0.14, 0.08)), marks)],
    )


def loss_grid(curves: dict[str, NumberColumn], done: int, metric: str) -> Grid:
    rounds = list(range(done + 1))
    columns = [Cells(text(f"labels.{part}"), curve.at(rounds)) for part, curve in curves.items()]
    return Grid(
        text("pictures.titles.loss_table", metric=metric),
        [Cells(text("pictures.axes.trees"), [str(number) for number in rounds]), *columns],
        role=["chosen" if number == done else "ink" for number in rounds],
    )
