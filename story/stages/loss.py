"""The last steps of a round: the training and held-out metric so far, and early stopping."""

import numpy as np

from boostscope import engine
from boostscope.runs.position import Focus
from boostscope.story.grown import best_round
from boostscope.story.numbers import NumberColumn, count_of, show
from boostscope.story.panels import Boxes, Cells, Chart, Grid, Labels, Line, Mark, Plot, Points
from boostscope.story.pictures.axes import number_axis
from boostscope.story.pictures.marks import spot
from boostscope.story.round_view import RoundView
from boostscope.story.scene import THE_MODEL, Scene, narrate, why
from boostscope.story.stages.costs import both_curves, untouched
from boostscope.wording import template, text

MOST_DOTTED_ROUNDS = 30


def curves_of(view: RoundView) -> dict[str, NumberColumn]:
    """The run's metric after 0, 1, 2... rounds."""
    parts = ["training", "held_out"] if view.table.held_out else ["training"]
    return {
        part: NumberColumn(view.training.curve(held_out=part == "held_out")[: view.round_count + 1])
        for part in parts
    }


def held_out_tally(view: RoundView) -> dict[str, str]:
    """How many held-out rows a classifier gets right after this round."""
    if not (view.table.held_out and view.task.classifies):
        return {}
    total = len(view.table.held_out)
    metric = "merror" if view.class_count > 1 else "error"
    wrong = view.training.curve(metric, held_out=True)[view.round_index + 1]
    return {"right": str(round(total * (1 - wrong))), "total": str(total)}


def metric_name(view: RoundView) -> str:
    return text(f"metrics.{view.training.metric}.name")


def loss(view: RoundView, focus: Focus) -> Scene:
    curves = curves_of(view)
    done = view.round_index + 1
    metric = view.training.metric
    values = view.values | {"metric": metric_name(view), "count": str(len(view.rows))}
    for part, curve in curves.items():
        values |= {part: show(curve.values[done]), f"{part}_before": show(curve.values[done - 1])}

    sentence, gloss = "sentence", template(f"metrics.{metric}.gloss")
    if values["training"] == values["training_before"]:
        sentence = "sentence_same"
    if "held_out" in curves:
        worse = -1 if engine.higher_is_better(metric) else 1
        training, held_out = (worse * np.diff(curve.values)[done - 1] for curve in curves.values())
        sentence = "sentence_overfit" if training < 0 < held_out else "sentence_held_out"
    if tally := held_out_tally(view):
        values |= tally
        gloss += " " + template("update.loss.right")
    return Scene(
        template(f"update.loss.{sentence}"),
        template(f"metrics.{metric}.formula"),
        gloss,
        values,
        [THE_MODEL, loss_chart(view, curves), loss_grid(view, curves, done)],
        notes=[why("held_out")] if view.table.held_out else [],
    )


def patience(view: RoundView, focus: Focus) -> Scene:
    curves = {"held_out": curves_of(view)["held_out"]}
    done, allowed = view.round_index + 1, view.run.early_stopping_rounds
    scores = curves["held_out"].values
    best = best_round(scores[: done + 1], view.training.metric, first=1)
    left = allowed - (done - best)
    values = view.values | {
        "metric": metric_name(view),
        "best": str(best),
        "best_index": str(best - 1),
        "best_name": text(f"labels.{view.unit}.lower", number=best),
        "best_value": show(scores[best]),
        "patience": str(allowed),
        "left": str(left),
        "rounds_left": count_of("rounds", left),
    }
    chart = loss_chart(view, curves)
    plot = chart.plots[0]
    end = min(best + allowed, chart.x.domain[1])
    plot.marks = [
        Boxes(
            best,
            plot.y.domain[0],
            end,
            plot.y.domain[1],
            role="chosen",
            shape="band",
            legend=text("update.patience.legend"),
        ),
        *plot.marks,
        *spot(best, scores[best], text("labels.best"), "chosen", "below"),
    ]
    return narrate(
        "update.patience",
        values,
        [THE_MODEL, chart, loss_grid(view, curves, best)],
        sentence="best_yet" if best == done else "waiting" if left else "stop",
        notes=[why("early_stopping")],
    )


def loss_chart(view: RoundView, curves: dict[str, NumberColumn]) -> Chart:
    done = view.round_index + 1
    rounds = np.arange(done + 1)
    y = number_axis(
        metric_name(view), *(curve.values for curve in curves.values()), margins=(0.12, 0.08)
    )
    marks: list[Mark] = []
    if view.run.node_edits and "training" in curves:
        rival = both_curves(view.run, untouched(view.run))["untouched"].values[: done + 1]
        marks.append(
            Line(
                np.arange(len(rival)), rival, role="faint", legend=text("what_if.curves.untouched")
            )
        )
        y = number_axis(
            y.label, rival, *(curve.values for curve in curves.values()), margins=(0.12, 0.08)
        )
    lowest_label = -np.inf
    for part, curve in sorted(curves.items(), key=lambda entry: entry[1].values[done]):
        role = "model" if part == "training" else "ink"
        so_far = curve.values[: done + 1]
        # Labels of curves that end close together are moved apart.
        height = max(so_far[-1], lowest_label)
        lowest_label = height + 0.05 * (y.domain[1] - y.domain[0])
        marks += [
            Line(
                rounds,
                so_far,
                role=role,
                shape="" if part == "training" else "dashed",
                legend=text(f"labels.{part}"),
            ),
            Points(done, so_far[-1], radius=5.5, role=role),
            Labels(done, height, [show(so_far[-1])], "after", role=role),
        ]
        if view.round_count <= MOST_DOTTED_ROUNDS:
            marks.append(Points(rounds, so_far, radius=3, role=role))
    x = number_axis(
        text(f"labels.{view.unit}.heading"), [0, view.round_count], whole=True, margins=(0.04, 0.16)
    )
    return Chart(
        text("pictures.titles.loss", metric=metric_name(view), unit=view.values["unit"]),
        x,
        [Plot(y, marks)],
    )


def loss_grid(view: RoundView, curves: dict[str, NumberColumn], chosen: int) -> Grid:
    rounds = list(range(view.round_index + 2))
    columns = [Cells(text(f"labels.{part}"), curve.at(rounds)) for part, curve in curves.items()]
    return Grid(
        text("pictures.titles.loss_table", metric=metric_name(view)),
        [Cells(text(f"labels.{view.unit}.heading"), [str(number) for number in rounds]), *columns],
        role=["chosen" if number == chosen else "ink" for number in rounds],
    )
