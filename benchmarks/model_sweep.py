"""Times a 5 × 5 sweep in five folds on Pima, beside `xgboost.cv` over the same grid and folds.

python benchmarks/model_sweep.py [usual] [hist] [ten-times]

Ours goes through the worker process, as on the page. The library has the better of one thread
and all of them.
"""

import sys
from dataclasses import replace
from functools import partial

import numpy as np
import xgboost
from engine_shapes import best_times, duration, print_row

from boostscope.datasets import built_in
from boostscope.experiments.plans import SweepPlan
from boostscope.experiments.sweep import Range, combinations
from boostscope.experiments.validation import Recipe, folds_for, outcomes_of
from boostscope.experiments.worker import WORKER
from boostscope.runs.run import Run

GRID, FOLDS = (Range.of("max_depth"), Range.of("eta")), 5
# How many copies of the rows, and the method.
CASES = {"usual": (1, "exact"), "hist": (1, "hist"), "ten-times": (10, "exact")}


def pima_run(copies, method):
    table = built_in("pima")
    rows = table.training.take(np.tile(np.arange(len(table.training)), copies))
    if copies > 1:
        jitter = np.random.default_rng(0).normal(1, 0.02, rows.X.shape)
        rows = replace(rows, X=np.float32(rows.X * jitter))
    return Run.of(replace(table, training=rows)).changed({"tree_method": method})


def our_sweep(run, grid=GRID):
    job = WORKER.submit("benchmark", "", SweepPlan(run, grid, FOLDS).work()[0])
    job.ended.wait()
    return [outcome.mean for outcome in outcomes_of(job.results[1:], FOLDS)]


def library_sweep(run, threads):
    folds = folds_for(run, [Recipe.of(run)], FOLDS)
    is_out = [folds.fold_of_row == fold for fold in range(FOLDS)]
    parts = [(np.flatnonzero(~out), np.flatnonzero(out)) for out in is_out]
    matrix = xgboost.DMatrix(folds.rows.X, folds.rows.y, nthread=threads)
    fixed = {"objective": run["objective"], "tree_method": run["tree_method"], "nthread": threads}
    return [
        xgboost.cv(fixed | values, matrix, run.rounds, folds=parts, as_pandas=False)[
            "test-logloss-mean"
        ][-1]
        for values in combinations(GRID)
    ]


def main():
    print_row(
        "Case",
        "Rows",
        "Boostscope",
        "xgboost.cv",
        "Times as fast",
        "Largest difference",
        is_header=True,
    )
    for name in sys.argv[1:] or CASES:
        run = pima_run(*CASES[name])
        our_sweep(run, (Range.read("max_depth:3"),))
        jobs = [
            partial(our_sweep, run),
            *(partial(library_sweep, run, threads) for threads in (1, 0)),
        ]
        (ours, *theirs), (means, their_means, _) = best_times(jobs, 4)
        difference = np.abs(np.subtract(means, their_means)).max()
        ratio = f"{min(theirs) / ours:.1f}"
        print_row(
            name,
            f"{len(run.table.training):,}",
            duration(ours),
            duration(min(theirs)),
            ratio,
            f"{difference:.1g}",
        )


if __name__ == "__main__":
    main()
