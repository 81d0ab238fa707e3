"""Objectives, metrics, early stopping, longer runs and threads."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from boostscope import engine
from boostscope.problem import Problem
from support.library import library_train, loaded, matrix_of, trained
from support.random_tables import OBJECTIVES, plain_params, smooth_data

RUNS = [
    {"tree_method": "exact", "subsample": 0.8, "colsample_bylevel": 0.7},
    {"tree_method": "hist", "colsample_bynode": 0.7},
    {"tree_method": "hist", "grow_policy": "lossguide", "max_leaves": 9, "subsample": 0.8},
    {"tree_method": "approx", "max_bin": 20},
    {"tree_method": "approx", "max_bin": 20, "proposal": "local"},
    {"booster": "dart", "rate_drop": 0.3},
    {"booster": "gblinear"},
]


@pytest.mark.parametrize(
    ("name", "inflation"),
    [
        ("reg:squarederror", 1),
        ("binary:logistic", 1),
        ("reg:pseudohubererror", 1),
        ("count:poisson", np.exp(0.7)),
        ("multi:softprob", 2),
    ],
)
def test_g_and_h_are_the_derivatives_of_the_loss(name, inflation):
    objective, y = (
        engine.OBJECTIVES[name](plain_params(name, huber_slope=2)),
        smooth_data(0, name).y,
    )
    many = objective.class_count > 1
    margin = np.random.default_rng(0).normal(size=(300, 3) if many else 300)
    g, h = (part[:, 1] if many else part for part in objective.gradients(y, margin))
    nudge = 1e-3 * np.array([0, 1, 0]) if many else 1e-3
    below, here, above = (objective.loss(y, margin + side * nudge) for side in (-1, 0, 1))
    assert_allclose(g, (above - below) / 2e-3, 1e-4, 1e-5)
    assert_allclose(h, inflation * (above - 2 * here + below) / 1e-6, 1e-4, 1e-5)


def test_absolute_error_is_smoothed_at_this_rounds_scale():
    training = trained(smooth_data(0), engine.Params(objective="reg:absoluteerror"), 2)
    replay, y = engine.Replay(training, 1), training.data.y
    margin = replay.margins_before[:, 0].astype(float)
    assert replay.scale == pytest.approx(np.sqrt(abs(margin - y)).mean() ** 2)
    below, above = (training.objective.loss(y, margin + d, replay.scale) for d in (-1e-4, 1e-4))
    assert_allclose(replay.g, (above - below) / 2e-4, 1e-4, 1e-5)


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("weighted", [False, True])
def test_metrics_agree_with_the_library(objective, weighted):
    data, held_out = (smooth_data(seed, objective, weighted=weighted) for seed in (0, 1))
    training = trained(data, plain_params(objective, max_depth=2), 3, held_out=held_out)
    for rounds in (1, 3):
        booster = loaded(training.model.up_to(rounds))
        for metric in engine.metrics_for(objective):
            booster.set_param("eval_metric", "ndcg@32" if metric == "ndcg" else metric)
            for is_held_out, rows in enumerate([data, held_out]):
                theirs = float(booster.eval(matrix_of(rows)).rpartition(":")[2])
                ours = training.curve(metric, bool(is_held_out))[rounds]
                assert ours == pytest.approx(theirs, rel=1e-5), metric


@pytest.mark.parametrize("metric", ["logloss", "error", "auc"])
def test_early_stopping_agrees_with_the_library(metric):
    objective = "binary:logistic"
    data, held_out = smooth_data(0, objective, rows=200), smooth_data(1, objective)
    params = engine.Params(objective=objective, eval_metric=metric, max_depth=3, eta=0.5)
    watch = {"evals": [(matrix_of(held_out), "held_out")], "verbose_eval": False}
    booster = library_train(data, params, 99, early_stopping_rounds=4, **watch)
    training = engine.Training(data, params, held_out=held_out, early_stopping_rounds=4)
    for rounds in (2, 3, 99, 200):
        training.extend_to(rounds)
    assert training.stopped_early
    assert training.best_round == training.model.best_iteration == booster.best_iteration
    assert training.rounds == booster.num_boosted_rounds()


@pytest.mark.parametrize("settings", RUNS)
def test_extending_gives_the_same_run(settings):
    data, held_out = (smooth_data(seed, "multi:softprob", missing=0.1) for seed in (0, 1))
    params = plain_params("multi:softprob", **settings)
    training = trained(data, params, 2, held_out=held_out)
    early, _ = training.model, training.curve()
    training.extend_to(5)
    whole = trained(data, params, 5, held_out=held_out, early_stopping_rounds=9)
    assert_array_equal(training.model.predict(data.X), whole.model.predict(data.X))
    assert_array_equal(early.predict(data.X), whole.model.predict(data.X, rounds=2))
    assert early.to_xgboost() == training.model.up_to(2).to_xgboost()
    for is_held_out in (False, True):
        assert_array_equal(training.curve(None, is_held_out), whole.curve(None, is_held_out))


@pytest.mark.parametrize("settings", RUNS)
def test_any_number_of_threads_gives_the_same_model(settings, monkeypatch):
    monkeypatch.setattr("boostscope.engine.threads.CELLS_PER_THREAD", 100)
    data = smooth_data(0, "binary:logistic", rows=2000, features=7, missing=0.1)
    X = np.column_stack([data.X, data.X[:, :2]])  # Twin columns tie across threads.
    params = engine.Params(objective="binary:logistic", **settings)
    models = [engine.train(X, data.y, replace(params, nthread=count), 4) for count in (1, 2, 5)]
    for model in models[1:]:
        assert model.to_xgboost() == models[0].to_xgboost()
        assert_array_equal(model.predict(X), models[0].predict(X))
        assert_array_equal(model.contributions(X), models[0].contributions(X))


def test_threads_share_one_table_and_one_run():
    data, params = smooth_data(0, rows=2000), engine.Params(tree_method="exact")
    training = trained(data, params, 1)

    def visit(rounds):
        training.extend_to(rounds)
        alone = trained(data, params, rounds)
        assert_array_equal(training.curve()[: rounds + 1], alone.curve())
        assert_array_equal(
            engine.Replay(training, rounds - 1).g, engine.Replay(alone, rounds - 1).g
        )

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(visit, [9, 2, 14, 5, 11, 3, 20, 7]))
    assert training.rounds == 20


def test_a_custom_loss_runs_like_the_built_in_one():
    data, params = smooth_data(0, weighted=True), engine.Params(base_score=0)
    objective = engine.CustomObjective(lambda y, m: (m - y, 1), lambda y, m: (m - y) ** 2 / 2)
    custom, built_in = trained(data, params, 3, objective=objective), trained(data, params, 3)
    assert (custom.metric, custom.params.objective) == ("loss", "custom")
    assert_allclose(custom.curve(), built_in.curve() ** 2 / 2, 1e-5)


@pytest.mark.parametrize("booster", ["gbtree", "dart", "gblinear"])
def test_a_failed_round_leaves_the_earlier_ones(booster):
    calls = []

    def fails_once(y, margin):
        calls.append(None)
        return margin - y, np.where(np.arange(300) == 6, len(calls) != 3, 1)

    data, params = (
        smooth_data(0),
        engine.Params(booster=booster, rate_drop=0.5 * (booster == "dart")),
    )
    training = engine.Training(data, params, objective=fails_once)
    with pytest.raises(Problem, match="h = 0 in row 7"):
        training.extend_to(5)
    assert training.rounds == 2
    training.extend_to(5)
    expected = trained(data, params, 5, objective=fails_once).model
    assert training.model.to_xgboost() == expected.to_xgboost()


@pytest.mark.parametrize("settings", [*RUNS, {"leaf_method": "line_search"}])
def test_a_runaway_is_reported(settings):
    training = engine.Training(smooth_data(0), engine.Params(eta=1e15, **settings))
    with pytest.raises(Problem, match="too large"):
        training.extend_to(500)
    assert np.isfinite(training.model.predict(training.data.X)).all()
