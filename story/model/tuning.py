"""Tuning: every combination of one or two settings, scored by cross-validation."""

from collections.abc import Mapping, Sequence
from functools import partial
from urllib.parse import urlencode

import numpy as np

from boostscope import engine
from boostscope.experiments.plans import SweepPlan
from boostscope.experiments.sweep import Range, combinations, sweepable
from boostscope.experiments.validation import Outcome, best_of, metric_of, outcomes_of
from boostscope.experiments.worker import Job
from boostscope.problem import Problem
from boostscope.runs.links import Link
from boostscope.runs.position import Focus
from boostscope.runs.run import Run
from boostscope.runs.settings import write_value
from boostscope.story.model import scores
from boostscope.story.model.panels import Matrix, Tile
from boostscope.story.model.view import Page, View
from boostscope.story.notation import scale_of
from boostscope.story.numbers import NO_NUMBER, show, show_setting
from boostscope.story.panels import Field, Form, Panel, Submit
from boostscope.story.pictures.axes import slot_axis
from boostscope.story.scene import Action, Scene
from boostscope.wording import text

# `sweep=max_depth:1,2,3 eta:0.1,0.3`, and the ticket of the job that tried it.
SWEEP, TICKET = "sweep", "swept"
PARAMETERS = (SWEEP, TICKET, scores.FOLDS)


def ranges_in(own: Mapping[str, str]) -> list[Range]:
    written = own.get(SWEEP, "").split()
    if len(written) > 2:
        raise Problem("model_jobs.problems.many_settings")
    return [Range.read(each) for each in written]


def plan_of(link: Link) -> SweepPlan:
    """What the link asks for, as far as it applies to the run, or else the usual sweep."""
    offered = sweepable(link.run)
    ranges = {each.name: each for each in ranges_in(link.own) if each.name in offered}
    usual = tuple(map(Range.of, offered[:2]))
    return SweepPlan(link.run, tuple(ranges.values()) or usual, scores.folds_in(link.own))


def finished_job(view: View) -> Job | None:
    if TICKET not in view.own:
        return None
    return scores.job_with_results(view.own[TICKET], plan_of(view.link).subject)


def pages(view: View) -> list[Page]:
    return [Page("sweep", partial(scene, view))]


def name_of(setting: str) -> str:
    return text(f"settings.{setting}.label")


def as_shown(run: Run, name: str, value: float) -> float:
    return value * scale_of(run.notation) if name == "gamma" else value


def in_words(run: Run, values: Mapping[str, float]) -> str:
    pairs = [
        f"{name_of(name)} = {show_setting(as_shown(run, name, value))}"
        for name, value in values.items()
    ]
    return ", ".join(pairs)


def adoption(values: Mapping[str, float]) -> str:
    return urlencode({"do": "adopt"} | {name: write_value(value) for name, value in values.items()})


def form(view: View, plan: SweepPlan) -> Form:
    choices, fields = [(name, name_of(name)) for name in sweepable(plan.run)], []
    for at, key in enumerate(("first", "second")):
        chosen = plan.ranges[at] if at < len(plan.ranges) else None
        options = [*choices, ("", text("labels.none"))] if at else choices
        typed = ""
        if chosen and chosen != Range.of(chosen.name):
            typed = " ".join(
                write_value(as_shown(plan.run, chosen.name, value)) for value in chosen.values
            )
        fields += [
            Field(key, text(f"model_jobs.tuning.{key}"), chosen.name if chosen else "", options),
            Field(
                f"{key}_values",
                text(f"model_jobs.tuning.{key}_values"),
                typed,
                blank=text("model_jobs.tuning.usual"),
            ),
        ]
    submit = Submit(
        text("model_jobs.tuning.start"), "do=sweep", [*fields, scores.folds_field(view.own)]
    )
    return Form(text("model_jobs.tuning.form"), [submit])


def score_matrix(plan: SweepPlan, outcomes: Sequence[Outcome], best: int | None) -> Matrix:
    run, metric = plan.run, metric_of(plan.run)
    means = np.array([outcome.mean for outcome in outcomes]) * (
        1 if engine.higher_is_better(metric) else -1
    )
    known = np.sort(means[np.isfinite(means)])
    now = {"rounds": run.rounds} | vars(run.params.effective())

    def tile(at: int, values: Mapping[str, float]) -> Tile:
        words = in_words(run, values)
        if at >= len(outcomes):
            return Tile("", spoken=words)
        if problem := outcomes[at].problem:
            return Tile(NO_NUMBER, spoken=f"{words}: {problem}")
        is_in_use = all(now[name] == value for name, value in values.items())
        notes = [text("labels.best")] * (at == best) + [
            text("model_jobs.tuning.in_use")
        ] * is_in_use
        # By rank, because one hopeless corner would make all the other tiles look alike.
        shade = float(np.searchsorted(known, means[at], side="right") / len(known)) ** 2
        mean = show(outcomes[at].mean)
        spoken = text("model_jobs.tuning.adopt_this", settings=words, mean=mean)
        return Tile(
            mean,
            " · ".join(notes),
            shade,
            "chosen" if at == best else "model",
            adoption(values),
            spoken,
        )

    tiles = [tile(at, values) for at, values in enumerate(combinations(plan.ranges))]
    *down, across = [
        (
            name_of(each.name),
            [show_setting(as_shown(run, each.name, value)) for value in each.values],
        )
        for each in plan.ranges
    ]
    width = len(across[1])
    return Matrix(
        text("model_jobs.tuning.title", metric=text(f"metrics.{metric}.name")),
        *(down[0] if down else ("", [""])),
        *across,
        [tiles[at : at + width] for at in range(0, len(tiles), width)],
        text(f"model_jobs.tuning.{'caption' if outcomes else 'caption_before'}"),
    )


def scene(view: View, _: Focus) -> Scene:
    plan, job = plan_of(view.link), finished_job(view)
    run, tried = plan.run, combinations(plan.ranges)
    outcomes = outcomes_of(job.results[1:], job.results[0].folds) if job else []
    best = best_of(outcomes, metric_of(run))
    values = scores.about_folds(view, run, job) | {
        "total": str(len(tried)),
        "done": str(len(outcomes)),
    }
    matrix = score_matrix(plan, outcomes, best)
    panels: list[Panel] = [form(view, plan), matrix]
    if best is None:
        return scores.unscored("model_jobs.tuning", run, values, panels, outcomes)

    width = len(matrix.column_names)
    first, others = best - best % width, dict(list(tried[best].items())[:-1])
    title = in_words(run, others) or text("model_jobs.tuning.along", setting=matrix.column_label)
    x = slot_axis(matrix.column_names, matrix.column_label)
    panels.append(
        scores.score_chart(
            title, x, values["metric"], outcomes[first : first + width], best % width
        )
    )
    values |= scores.mean_formula(outcomes[best]) | {"settings": in_words(run, tried[best])}
    sentence = "sentence" if len(outcomes) == len(tried) else "stopped"
    built = scores.validated(f"model_jobs.tuning.{sentence}", values, panels)
    built.actions = [
        Action(text("model_jobs.tuning.adopt"), request=adoption(tried[best]), is_main=True)
    ]
    return built
