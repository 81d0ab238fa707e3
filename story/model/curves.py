"""Learning curves, and the round at which to stop."""

from functools import partial

import numpy as np

from boostscope.runs.position import Focus
from boostscope.runs.trainings import trained
from boostscope.story.model.subject import Subject, best_round, learning_curve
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


def watched_metric(subject: Subject) -> str:
    run = subject.own_run
    return trained(run).metric if run else subject.model.objective.default_metric


def scene(view: View, focus: Focus) -> Scene:
    subject, run = view.subject, view.subject.own_run
    metrics, watched = subject.model.objective.metrics, watched_metric(subject)
    metric = focus.view if focus.view in metrics else watched
    curves = {part: learning_curve(subject, metric, part) for part in subject.parts}
    used, grown = subject.model.rounds, subject.whole.rounds
    patience = run.early_stopping_rounds if run else 0
    values = view.values | {part: show(curve[used]) for part, curve in curves.items()}
    values |= {
        "metric": text(f"metrics.{metric}.name"),
        "watched": text(f"metrics.{watched}.name"),
        "count": str(len(subject.table.training)),
        "grown": subject.count_of_rounds(grown),
        "part": text("labels.training"),
        "patience": str(patience),
        "start": show(curves["training"][0]),
    }
    marked, sentence, gloss = used, "alone", template(f"metrics.{metric}.gloss")
    actions = []
    if patience:
        has_stopped = grown - used >= patience
        sentence, gloss = "stopped" if has_stopped else "patient", template("model.curves.flatters")
        actions.append(Action(text("model.curves.no_stopping"), request="do=patience&rounds=0"))
    elif "held_out" in curves and not np.isnan(curves["held_out"]).all():
        marked = best_round(curves["held_out"], metric)
        values["best"] = subject.count_of_rounds(marked)
        values["best_value"] = show(curves["held_out"][marked])
        sentence = "improving" if marked == grown else "past_best"
        if run:
            label = text("model.curves.stop_early", patience=USUAL_PATIENCE)
            actions.append(Action(label, request=f"do=patience&rounds={USUAL_PATIENCE}"))
    elif "held_out" in curves:
        sentence = "unmeasurable"

    chart = curve_chart(subject, values["metric"], curves, marked, patience)
    if len(metrics) > 1:
        chart.tabs = [Tab(text(f"metrics.{m}.name"), f"view={m}", m == metric) for m in metrics]
    return Scene(
        template(f"model.curves.{sentence}"),
        template("model.curves.formula_start") + template(f"metrics.{metric}.formula"),
        gloss,
        values,
        [chart, curve_grid(subject, values["metric"], curves, marked, focus)],
        notes=[why("early_stopping" if patience else "held_out")],
        actions=actions,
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
        text(f"labels.{subject.unit}.many"), [0, grown], whole=True, margins=(0.02, 0.04)
    )
    title = text("pictures.titles.loss", metric=name, unit=text(f"labels.{subject.unit}.one"))
    return Chart(title, x, [Plot(y, marks)])


def curve_grid(
    subject: Subject, name: str, curves: dict[str, Values], marked: int, focus: Focus
) -> Grid:
    rounds, tabs = page_of(np.arange(subject.whole.rounds + 1), focus)
    columns = [Cells(text(f"labels.{subject.unit}.many"), [str(number) for number in rounds])]
    for part, curve in curves.items():
        is_known = np.isfinite(curve).all()
        cells = NumberColumn(curve).at(rounds) if is_known else list(map(show, curve[rounds]))
        columns.append(Cells(text(f"labels.{part}"), cells))
    roles = ["chosen" if number == marked else "ink" for number in rounds]
    return Grid(name, columns, tabs=tabs, role=roles)
