"""Sampling, DART, gblinear and classic gradient boosting, each against an outside reference."""

from dataclasses import replace

import numpy as np
import pytest
import xgboost
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor

from boostscope import engine
from support.library import (
    VERSION,
    assert_matches_library,
    assert_same_trees,
    library_predict,
    library_settings,
    library_train,
    library_trees,
    marked,
    matrix_of,
    needs_3_4,
    trained,
)
from support.random_tables import METHODS, OBJECTIVES, awkward_data, plain_params, smooth_data


@pytest.mark.parametrize("method", marked(METHODS, "approx"))
def test_the_library_grows_the_same_trees_on_our_rows(method):
    objective = "reg:pseudohubererror"
    for seed in range(10):
        data = awkward_data(seed, objective, rows=90, weighted=False)
        whole = engine.Params(objective=objective, tree_method=method, base_score=0.5, max_depth=3)
        whole = replace(whole, max_bin=8) if method == "approx" else whole
        training = trained(data, replace(whole, subsample=0.6, seed=seed), 4)
        replays = (engine.Replay(training, index) for index in range(4))

        def masked(margin, _, training=training, replays=replays):
            g, h = training.objective.gradients(training.data.y, margin)
            kept = next(replays).sampled
            return g * kept, np.where(kept, h, -1 if method == "exact" else 0)

        booster = xgboost.train(library_settings(whole), matrix_of(data), 4, obj=masked)
        assert_same_trees(training, library_trees(booster))


def test_samples_are_nested_of_the_right_size_and_fair():
    params = engine.Params(
        subsample=0.3, colsample_bytree=0.5, colsample_bylevel=0.7, colsample_bynode=0.5, eta=0.01
    )
    training = trained(smooth_data(0, features=20), replace(params, max_depth=3), 400)
    by_row, by_feature = np.zeros(300), np.zeros(20)
    for index in range(400):
        replay = engine.Replay(training, index)
        by_node = [set(replay.features(node)) for node in range(len(replay.tree))]
        assert {len(features) for features in by_node} == {3}
        assert len(set().union(*by_node)) <= 10
        assert len(set().union(*by_node[7:])) <= 7
        by_row += replay.sampled
        by_feature[replay.features(0)] += 1
    assert_allclose(by_row / 400, 0.3, atol=0.09)
    assert_allclose(by_feature / 400, 3 / 20, atol=0.06)


def test_the_seed_decides_the_run():
    data, params = smooth_data(0), engine.Params(subsample=0.5, booster="dart", rate_drop=0.3)
    first, again, other = (
        trained(data, replace(params, seed=seed), 5).model.to_xgboost() for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize("objective", ["reg:squarederror", "binary:logistic", "multi:softprob"])
@pytest.mark.parametrize("normalize_type", ["tree", "forest"])
@pytest.mark.parametrize(("rate_drop", "skip_drop"), [(1, 0), (0, 0), (1, 1)])
def test_dart_where_the_library_draws_nothing(objective, normalize_type, rate_drop, skip_drop):
    if VERSION < (3, 4) and objective == "multi:softprob" and rate_drop > skip_drop:
        pytest.skip("older releases divide eta among the classes when they rescale")
    params = plain_params(objective, booster="dart", normalize_type=normalize_type, max_depth=3)
    params = replace(params, rate_drop=rate_drop, skip_drop=skip_drop)
    assert_matches_library(smooth_data(0, objective, rows=200, missing=0.1), params, 5)


@needs_3_4
@pytest.mark.parametrize(
    ("settings", "rounds", "drops"),
    [
        ({"rate_drop": 1}, 5, True),
        ({"rate_drop": 1, "normalize_type": "forest"}, 5, True),
        ({"one_drop": True}, 2, True),  # There is only one tree to pick.
        ({"one_drop": True, "sample_type": "weighted"}, 2, True),
        ({"rate_drop": 1, "one_drop": True, "skip_drop": 1}, 5, False),
        ({"skip_drop": 0.5, "sample_type": "weighted", "normalize_type": "forest"}, 5, False),
    ],
)
def test_gbtree_drops_trees_as_the_library_does(settings, rounds, drops):
    data, params = smooth_data(0, rows=200, missing=0.1), engine.Params(max_depth=3, **settings)
    training = assert_matches_library(data, params, rounds)[0]
    assert bool(len(engine.Replay(training, rounds - 1).dropped)) == drops


@pytest.mark.parametrize("sample_type", ["uniform", "weighted"])
def test_dart_drops_and_rescales(sample_type):
    data = smooth_data(0)
    params = engine.Params(booster="dart", rate_drop=0.2, one_drop=True, sample_type=sample_type)
    training, shares = trained(data, replace(params, max_depth=2), 40), []
    leaves = np.array([tree.value[tree.leaves_of(data.X)] for tree in training.model.trees])
    for index in range(1, 40):
        replay = engine.Replay(training, index)
        before, dropped, count = replay.tree_weights_before, replay.dropped, len(replay.dropped)
        assert count >= 1
        shares.append(count / index)
        hidden = before[dropped] @ leaves[dropped]
        assert_allclose(
            (replay.margins_before - replay.margins_for_gradients)[:, 0], hidden, 0, 1e-5
        )
        expected = np.append(before, 1 / (count + 0.3))
        expected[dropped] *= count / (count + 0.3)
        assert_allclose(replay.tree_weights_after, expected, 1e-6)
    assert np.mean(shares[10:]) == pytest.approx(0.2, abs=0.05)


@pytest.mark.parametrize("objective", marked(OBJECTIVES, "reg:absoluteerror"))
@pytest.mark.parametrize("penalties", [{}, {"reg_lambda": 0.1, "reg_alpha": 0.02, "eta": 0.3}])
def test_gblinear(objective, penalties):
    weighted = not objective.startswith("rank:")
    data = smooth_data(1, objective, missing=0.1, weighted=weighted)
    params = plain_params(objective, booster="gblinear", **penalties)
    model, booster = trained(data, params, 5).model, library_train(data, params, 5)
    assert_allclose(model.predict(data.X), library_predict(booster, data.X), 1e-5, 1e-5)
    assert_allclose(model.importance(), list(booster.get_score().values()), 1e-5, 1e-6)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("objective", "estimator", "loss"),
    [
        ("reg:squarederror", GradientBoostingRegressor, "squared_error"),
        ("reg:absoluteerror", GradientBoostingRegressor, "absolute_error"),
        ("binary:logistic", GradientBoostingClassifier, "log_loss"),
        ("multi:softprob", GradientBoostingClassifier, "log_loss"),
    ],
)
def test_classic_boosting_against_scikit_learn(objective, estimator, loss, weighted):
    data = smooth_data(2, objective, rows=401)
    weights = np.random.default_rng(0).uniform(0.5, 2, 401).astype("f4") if weighted else None
    params = plain_params(objective, tree_method="exact", leaf_method="line_search")
    params = replace(params, max_depth=2, eta=0.25, min_child_weight=0)
    ours = engine.train(data.X, data.y, params, 6, weights=weights).predict(data.X)
    reference = estimator(
        loss=loss, n_estimators=6, max_depth=2, learning_rate=0.25, random_state=0
    )
    reference.fit(data.X, data.y, weights)
    theirs = getattr(reference, "predict_proba", reference.predict)(data.X)
    assert_allclose(ours, theirs[:, 1] if objective == "binary:logistic" else theirs, 1e-4, 1e-5)


@pytest.mark.parametrize("objective", ["count:poisson", "reg:pseudohubererror"])
def test_a_line_search_finds_each_leafs_lowest_loss(objective):
    data = smooth_data(0, objective)
    params = engine.Params(objective=objective, leaf_method="line_search", eta=1, max_depth=2)
    training = trained(data, params, 1)
    replay = engine.Replay(training, 0)
    assert_array_equal(replay.h, 1)
    for leaf in np.flatnonzero(replay.tree.is_leaf):
        rows = replay.rows(leaf)
        margins = replay.margins_after[rows] + np.array([-1e-3, 0, 1e-3])
        assert training.objective.loss(data.y[rows, None], margins).sum(axis=0).argmin() == 1
