"""Exercises on judging a model, each on a Pima run with settings of its own."""

import numpy as np

from boostscope.datasets import built_in
from boostscope.runs.run import Run
from boostscope.runs.trainings import round_count, trained
from boostscope.story.grown import tree_of
from boostscope.story.lessons.evaluation import confusion
from boostscope.story.lessons.practice import Draw, Exercise
from boostscope.story.stages.loss import curves_of, loss_chart, loss_grid

ROUNDS_SHOWN = 11


def pima_run(draw: Draw) -> Run:
    settings = {
        "rounds": ROUNDS_SHOWN,
        "eta": draw.pick([0.5, 0.6, 0.7]),
        "subsample": 0.7,
        "seed": draw.pick(range(1000)),
    }
    return Run.of(built_in("pima")).changed(settings)


def stopping(draw: Draw) -> Exercise | None:
    run, patience = pima_run(draw), draw.pick([2, 3, 4])
    watched = run.changed({"early_stopping_rounds": patience})
    if not trained(watched).stopped_early:
        return None
    last, view = round_count(watched), tree_of(run, ROUNDS_SHOWN)
    curves = curves_of(view)
    shown = curves["held_out"].at(np.arange(ROUNDS_SHOWN + 1))
    if len(set(shown)) < len(shown):
        return None
    best = last - patience
    return Exercise(
        {"patience": str(patience), "best": str(best), "best_value": shown[best]},
        [loss_chart(view, curves), loss_grid(view, curves, -1)],
        last,
        {"best_round": best, "no_patience": best + 1},
    )


def recall(draw: Draw) -> Exercise | None:
    grid, values = confusion(tree_of(pima_run(draw), draw.pick(range(2, ROUNDS_SHOWN))))
    answer = 100 * int(values["found"]) / int(values["cases"])
    slips = {name: float(values[name]) for name in ("accuracy", "precision")}
    return Exercise(values, [grid], answer, slips, slack=0.5)
