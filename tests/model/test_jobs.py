"""Sweeps and selections: the library's scores on the same folds, and never the held-out rows."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
import xgboost
from pytest import approx

from boostscope.datasets import built_in
from boostscope.experiments.plans import SelectionPlan, SweepPlan
from boostscope.experiments.selection import Thresholds
from boostscope.experiments.sweep import Range
from boostscope.experiments.validation import Recipe, folds_for, outcomes_of
from boostscope.problem import Problem
from boostscope.runs.run import Run
from support.library import library_settings, needs_3_4
from support.scenes import run_of

GRID = Range.read("max_depth:1,3"), Range.read("eta:0.1,0.5")


def results_of(plan):
    work, total = plan.work()
    results = list(pickle.loads(pickle.dumps(work))())
    assert len(results) - 1 <= total
    return results


@needs_3_4
def test_a_sweep_scores_as_xgboost_cv_does():
    run = run_of("data=pima&rounds=5")
    folds = folds_for(run, [Recipe.of(run)], 3)
    parts = [
        tuple(np.flatnonzero((folds.fold_of_row == k) == out) for out in (0, 1)) for k in range(3)
    ]
    assert np.ptp([folds.rows.y[out].sum() for _, out in parts]) <= 1
    outcomes = outcomes_of(results_of(SweepPlan(run, GRID, 3))[1:], 3)
    for outcome, (depth, eta) in zip(
        outcomes, [(1, 0.1), (1, 0.5), (3, 0.1), (3, 0.5)], strict=True
    ):
        settings = library_settings(replace(run.params, max_depth=depth, eta=eta))
        theirs = xgboost.cv(
            settings, xgboost.DMatrix(folds.rows.X, folds.rows.y), 5, folds=parts
        ).iloc[-1]
        assert (outcome.mean, outcome.spread) == approx(tuple(theirs[2:]), 1e-4)


@needs_3_4
def test_selection_retrains_each_fold_on_its_own_best_features():
    run = run_of("data=pima&rounds=4")
    _, thresholds, *scores = results_of(SelectionPlan(run, "gain", 3))
    assert thresholds.sizes == [8, 7, 6, 5, 4, 3, 2, 1]
    settings = library_settings(run.params)
    for fold, (rows, out) in enumerate(folds_for(run, [Recipe.of(run)], 3)):
        gains = xgboost.train(settings, xgboost.DMatrix(rows.X, rows.y), 4).get_score(
            importance_type="gain"
        )
        kept = sorted(int(name[1:]) for name in sorted(gains, key=gains.get)[-2:])
        booster = xgboost.train(settings, xgboost.DMatrix(rows.X[:, kept], rows.y), 4)
        theirs = float(booster.eval(xgboost.DMatrix(out.X[:, kept], out.y)).split(":")[1])
        assert outcomes_of(scores, 3)[6].scores[fold] == approx(theirs, 1e-5)


def test_the_held_out_rows_play_no_part():
    table = built_in("pima")
    spoilt = replace(table, held_out=replace(table.held_out, y=1 - table.held_out.y))
    runs = [
        Run.of(each).changed({"rounds": 3, "early_stopping_rounds": 1}) for each in (table, spoilt)
    ]
    assert results_of(SweepPlan(runs[0], GRID, 3)) == results_of(SweepPlan(runs[1], GRID, 3))
    first, second = (results_of(SelectionPlan(run, "cover", 3))[2:] for run in runs)
    assert first == second


@pytest.mark.parametrize(
    "query",
    [
        "data=ranking",
        "data=penguins&booster=gblinear",
        "data=three-students",
        "data=counts&booster=dart",
    ],
)
def test_any_run_can_be_swept_and_selected(query):
    run = run_of(f"{query}&rounds=2")
    setup, *scores = results_of(SweepPlan(run, GRID[1:], 5))
    assert np.isfinite(scores).all() and len(scores) == 2 * setup.folds
    assert np.isfinite(results_of(SelectionPlan(run, "weight", 3))[2:]).all()


def test_a_querys_rows_stay_together():
    run = run_of("data=ranking")
    for rows, left_out in folds_for(run, [Recipe.of(run)], 3):
        assert not set(rows.queries) & set(left_out.queries)


def test_results_outlive_their_adoption_but_no_other_change():
    def subject(query):
        return SweepPlan(run_of(f"data=pima&{query}"), GRID, 5).subject

    assert subject("") == subject("max_depth=1&eta=0.5&notation=paper") != subject("reg_lambda=2")


def test_too_much_work_is_refused():
    with pytest.raises(Problem, match="times the work"):
        SweepPlan(
            run_of("data=penguins&rounds=500&booster=dart"),
            (Range.of("eta"), Range.of("gamma")),
            10,
        ).work()


def test_many_thresholds_are_thinned_and_ties_stay_together():
    assert Thresholds.of(np.array([0, 3, 0, 3, 1.0])).sizes == [5, 3, 2]
    sizes = Thresholds.of(np.arange(1000.0)).sizes
    assert (len(set(sizes)), sizes[0], sizes[-1]) == (16, 1000, 1)
