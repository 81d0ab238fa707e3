"""What selection and tuning share: folds, finished jobs, and scores with their spread."""

from collections.abc import Mapping, Sequence

import numpy as np

from boostscope.experiments.plans import Setup
from boostscope.experiments.validation import FOLD_COUNTS, USUAL_FOLDS, Outcome, metric_of
from boostscope.experiments.worker import WORKER, Job
from boostscope.problem import Problem
from boostscope.runs.run import Run
from boostscope.story.model.view import View, explained
from boostscope.story.numbers import show
from boostscope.story.panels import Axis, Chart, Field, Line, Mark, Panel, Plot, Points, Segments
from boostscope.story.pictures.axes import number_axis
from boostscope.story.pictures.marks import spot
from boostscope.story.scene import Scene
from boostscope.wording import template, text

FOLDS = "folds"


def folds_in(own: Mapping[str, str]) -> int:
    written = own.get(FOLDS, str(USUAL_FOLDS))
    if written not in map(str, FOLD_COUNTS):
        choices = ", ".join(map(str, FOLD_COUNTS))
        raise Problem("engine.not_a_choice", name=FOLDS, value=written, choices=choices)
    return int(written)


def folds_field(own: Mapping[str, str]) -> Field:
    choices = [(str(count), str(count)) for count in FOLD_COUNTS]
    return Field(FOLDS, text("model_jobs.folds"), str(folds_in(own)), choices)


def job_with_results(ticket: str, subject: str) -> Job | None:
    job = WORKER.find(ticket, subject)
    return job if job and job.ended.is_set() and job.results else None


def about_folds(view: View, run: Run, job: Job | None) -> dict[str, str]:
    total = len(run.prepared_table.training)
    setup = job.results[0] if job else Setup(min(folds_in(view.own), total), total)
    key = "all_rows" if setup.rows == total else "some_rows"
    return view.values | {
        "metric": text(f"metrics.{metric_of(run)}.name"),
        "folds": str(setup.folds),
        "rows": text(f"model_jobs.{key}", shown=setup.rows, total=total),
    }


def validated(
    sentence: str, values: dict[str, str], panels: list[Panel], formula: str = "formula"
) -> Scene:
    return Scene(
        template(sentence),
        template(f"model_jobs.validation.{formula}"),
        template("model_jobs.validation.gloss"),
        values,
        panels,
        notes=[explained("model_jobs.validation")],
    )


def unscored(
    key: str, run: Run, values: dict[str, str], panels: list[Panel], outcomes: Sequence[Outcome]
) -> Scene:
    """The step before its job has run, or when the job could score nothing."""
    if len(run.prepared_table.training) < 2:
        return Scene(template("model_jobs.problems.one_row"), "", "", values, panels)
    if outcomes:
        values = values | {"problem": str(outcomes[0].problem)}
    sentence = f"{key}.{'failed' if outcomes else 'before'}"
    return validated(sentence, values, panels, "formula_before")


def mean_formula(outcome: Outcome) -> dict[str, str]:
    """The values for the formula that averages the folds."""
    scores = [show(score) for score in outcome.scores if not isinstance(score, Problem)]
    listed = scores if len(scores) <= 5 else [*scores[:3], "…", scores[-1]]
    return {"terms": " + ".join(listed), "mean": show(outcome.mean), "spread": show(outcome.spread)}


def score_chart(
    title: str, x: Axis, metric: str, outcomes: Sequence[Outcome], best: int | None
) -> Chart:
    """Each outcome in a slot of its own, with a bar for how much its folds differ."""
    means, spreads = np.array([(each.mean, each.spread) for each in outcomes]).reshape(-1, 2).T
    slots = np.flatnonzero(np.isfinite(means))
    low, high = (means - spreads)[slots], (means + spreads)[slots]
    marks: list[Mark] = [
        Segments(slots, low, slots, high, role="faint", legend=text("model_jobs.spread")),
        Line(np.arange(len(means)), means, role="model"),
        Points(slots, means[slots], role="model", legend=text("model_jobs.mean")),
    ]
    if best is not None:
        marks += spot(best, means[best], show(means[best]), "chosen")
    return Chart(title, x, [Plot(number_axis(metric, low, high), marks)])
