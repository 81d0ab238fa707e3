"""Learning curves, and the round at which to stop."""

from functools import partial

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.grown import best_round, can_measure
from boostscope.story.model.learning import (
    learning_curve,
    measured_rows,
    metrics_of,
    watched_metric,
)
from boostscope.story.model.subject import Subject
from boostscope.story.model.view import Page, View
from boostscope.story.numbers import NumberColumn, show
from boostscope.story.panels import Boxes, Cells, Chart, Grid, Line, Mark, Plot, Segments, Tab
from boostscope.story.pictures.axes import number_axis
from boostscope.story.pictures.grids import page_of
from boostscope.story.pictures.marks import spot, thinned
from boostscope.story.round_view import Values
from boostscope.story.scene import Action, Scene, why
from boostscope.wording import template, text

USUAL_PATIENCE = 10


def pages(view: View) -> list[Page]:
    return [Page("curves", partial(scene, view))]


def verdict(subject: Subject, metric: str, held_out: Values | None) -> tuple[str, int]:
    """The sentence for these curves, and the round that it is about."""
    run, used, grown = subject.own_run, subject.model.rounds, subject.whole.rounds
    if run and run.early_stopping_rounds:
        return "stopped" if grown - used >= run.early_stopping_rounds else "patient", used
    if held_out is None:
        return "unmeasurable" if "held_out" in subject.parts else "alone", used
    best = best_round(held_out, metric)
    return "no_better" if best == 0 else "improving" if best == used == grown else "past_best", best


def stopping_actions(subject: Subject, has_held_out: bool) -> list[Action]:
    if not subject.own_run:
        return []
    if subject.own_run.early_stopping_rounds:
        return [Action(text("model.curves.no_stopping"), request="do=patience&rounds=0")]
    label = text("model.curves.stop_early", patience=USUAL_PATIENCE)
    return [Action(label, request=f"do=patience&rounds={USUAL_PATIENCE}")] * has_held_out


def scene(view: View, focus: Focus) -> Scene:
    subject, run = view.subject, view.subject.own_run
    metrics, watched = metrics_of(subject), watched_metric(subject)
    metric = next(name for name in (focus.view, watched, *metrics) if name in metrics)
    parts = [part for part, rows in subject.parts.items() if can_measure(metric, rows)]
    curves = {part: learning_curve(subject, metric, part) for part in parts}
    sentence, marked = verdict(subject, metric, curves.get("held_out"))
    patience = run.early_stopping_rounds if run else 0
    measured = {part: len(measured_rows(subject, metric, part)) for part in parts}
    values = view.values | {
        part: show(curve[subject.model.rounds]) for part, curve in curves.items()
    }
    values |= {
        "metric": text(f"metrics.{metric}.name"),
        "watched": text(f"metrics.{watched}.name"),
        "count": str(measured["training"]),
        "grown": subject.count_of_rounds(subject.whole.rounds),
        "part": text("labels.training"),
        "patience": subject.count_of_rounds(patience),
        "start": show(curves["training"][0]),
        "best": subject.count_of_rounds(marked),
        "best_value": show(curves[parts[-1]][marked]),
    }
    gloss = template("model.curves.flatters" if patience else f"metrics.{metric}.gloss")
    if watched not in metrics:
        gloss = template("model.curves.one_class")

    chart = curve_chart(subject, values["metric"], curves, marked, patience)
    total = sum(len(subject.parts[part]) for part in parts)
    if (shown := sum(measured.values())) < total:
        chart.caption = text("model.curves.some_rows", shown=shown, total=total)
    if len(metrics) > 1:
        chart.tabs = [Tab(text(f"metrics.{m}.name"), f"view={m}", m == metric) for m in metrics]
    return Scene(
        template(f"model.curves.{sentence}"),
        template("model.curves.formula_start") + template(f"metrics.{metric}.formula"),
        gloss,
        values,
        [chart, curve_grid(subject, values["metric"], curves, marked, focus)],
        notes=[why("early_stopping" if patience else "held_out")],
        actions=stopping_actions(subject, "held_out" in curves),
    )


def curve_chart(
    subject: Subject, name: str, curves: dict[str, Values], marked: int, patience: int
) -> Chart:
    grown = subject.whole.rounds
    rounds = np.union1d(thinned(np.arange(grown + 1)), [marked])
    y = number_axis(name, *curves.values(), margins=(0.14, 0.08))
    (low, high), marks = y.domain, list[Mark]()
    if patience and marked < grown:
        legend = text("model.curves.waited")
        marks.append(Boxes(marked, low, grown, high, role="chosen", shape="band", legend=legend))
    for part, curve in curves.items():
        is_training = part == "training"
        line = Line(rounds, curve[rounds], legend=text(f"labels.{part}"))
        line.role, line.shape = ("model", "") if is_training else ("ink", "dashed")
        marks.append(line)
    if "held_out" in curves and np.isfinite(best := curves["held_out"][marked]):
        label = text(f"model.curves.{'kept' if patience else 'best_at'}", count=marked)
        marks.append(Segments(marked, low, marked, best, role="chosen", shape="thin"))
        marks += spot(marked, best, label, "chosen")
    x = number_axis(
        text(f"labels.{subject.unit}.heading"), [0, grown], whole=True, margins=(0.02, 0.04)
    )
    title = text("pictures.titles.loss", metric=name, unit=text(f"labels.{subject.unit}.one"))
    return Chart(title, x, [Plot(y, marks)])


def curve_grid(
    subject: Subject, name: str, curves: dict[str, Values], marked: int, focus: Focus
) -> Grid:
    rounds, tabs = page_of(np.arange(subject.whole.rounds + 1), focus)
    columns = [Cells(text(f"labels.{subject.unit}.heading"), [str(number) for number in rounds])]
    for part, curve in curves.items():
        is_known = np.isfinite(curve).all()
        cells = NumberColumn(curve).at(rounds) if is_known else list(map(show, curve[rounds]))
        columns.append(Cells(text(f"labels.{part}"), cells))
    roles = ["chosen" if number == marked else "ink" for number in rounds]
    return Grid(name, columns, tabs=tabs, role=roles)
