"""Feature selection: the cross-validated score against the number of features kept."""

from collections.abc import Mapping, Sequence
from functools import partial

from boostscope.experiments.plans import SelectionPlan
from boostscope.experiments.selection import KINDS, Thresholds, importances
from boostscope.experiments.validation import Outcome, best_of, metric_of, outcomes_of
from boostscope.experiments.worker import Job
from boostscope.problem import Problem
from boostscope.runs.links import Link
from boostscope.runs.position import Focus
from boostscope.story.model import scores
from boostscope.story.model.view import Page, View
from boostscope.story.numbers import count_of, show
from boostscope.story.panels import Cells, Field, Form, Grid, Submit
from boostscope.story.pictures.axes import slot_axis
from boostscope.story.scene import Scene
from boostscope.wording import text

KIND, TICKET = PARAMETERS = "by", "selected"


def kind_in(own: Mapping[str, str]) -> str:
    if (kind := own.get(KIND, KINDS[0])) not in KINDS:
        raise Problem("engine.not_a_choice", name=KIND, value=kind, choices=", ".join(KINDS))
    return kind


def plan_of(link: Link) -> SelectionPlan:
    return SelectionPlan(link.run, kind_in(link.own), scores.folds_in(link.own))


def finished_job(view: View) -> Job | None:
    if TICKET not in view.own:
        return None
    return scores.job_with_results(view.own[TICKET], plan_of(view.link).subject)


def pages(view: View) -> list[Page]:
    return [Page("thresholds", partial(scene, view))]


def form(view: View) -> Form:
    fields = [scores.folds_field(view.own)]
    if not view.subject.is_linear:
        choices = [(kind, text(f"model.words.{kind}")) for kind in KINDS]
        fields.insert(0, Field(KIND, text("model_jobs.selection.by"), kind_in(view.own), choices))
    submit = Submit(text("model_jobs.selection.start"), "do=select", fields)
    return Form(text("model_jobs.selection.form"), [submit])


def threshold_grid(
    view: View, found: Thresholds, metric: str, outcomes: Sequence[Outcome], best: int | None
) -> Grid:
    """From one feature up, so that each line names what it adds to the one before."""
    subject, sizes, added = view.subject, found.sizes[::-1], []
    for before, size in zip([0, *sizes], sizes, strict=False):
        is_one = size - before == 1
        name = subject.feature_names[found.features[before]]
        added.append(name if is_one else count_of("features", size - before))
    limits = found.importance[[size - 1 for size in sizes]]
    if kind_in(view.own) == "gain" and not subject.is_linear:
        limits[limits > 0] = subject.notation.gain(limits[limits > 0])
    means = [show(outcome.mean) for outcome in outcomes] + [""] * (len(sizes) - len(outcomes))
    columns = [
        Cells(text("model_jobs.selection.kept"), [f"{size:,}" for size in sizes]),
        Cells(text("model_jobs.selection.adds"), added),
        Cells(text("model_jobs.selection.threshold"), list(map(show, limits))),
        Cells(metric, means[::-1], "strong"),
    ]
    roles = ["chosen" if at == best else "ink" for at in range(len(sizes))]
    is_all = found.distinct == len(sizes)
    title = text(
        f"model_jobs.selection.{'table' if is_all else 'table_some'}",
        shown=len(sizes),
        total=found.distinct,
    )
    return Grid(title, columns, role=roles[::-1])


def scene(view: View, _: Focus) -> Scene:
    subject, run, job = view.subject, view.link.run, finished_job(view)
    values = scores.about_folds(view, run, job)
    outcomes: list[Outcome] = []
    if job and len(job.results) > 1:
        found, outcomes = job.results[1], outcomes_of(job.results[2:], job.results[0].folds)
    else:
        found = Thresholds.of(
            importances(subject.model, subject.table.training.X, kind_in(view.own))
        )
    # Of equal scores, the one with fewer features is the better.
    from_few = best_of(outcomes[::-1], metric_of(run))
    best = None if from_few is None else len(outcomes) - 1 - from_few
    grid = threshold_grid(view, found, values["metric"], outcomes, best)
    if best is None:
        return scores.unscored("model_jobs.selection", run, values, [form(view), grid], outcomes)

    x = slot_axis(
        [str(size) for size in found.sizes[: len(outcomes)]][::-1],
        text("model_jobs.selection.axis"),
    )
    title = text("model_jobs.selection.title", metric=values["metric"])
    chart = scores.score_chart(title, x, values["metric"], outcomes[::-1], from_few)
    values |= scores.mean_formula(outcomes[best]) | {
        "kept": count_of("features", found.sizes[best]),
        "all": f"{found.sizes[0]:,}",
        "with_all": show(outcomes[0].mean),
        "done": str(len(outcomes)),
        "total": str(len(found.sizes)),
    }
    sentence = "stopped" if len(outcomes) < len(found.sizes) else "fewer" if best else "all"
    sentence = sentence if len(found.sizes) > 1 else "equal"
    return scores.validated(f"model_jobs.selection.{sentence}", values, [form(view), chart, grid])
