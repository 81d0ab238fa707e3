"""The engine grows the library's trees."""

from dataclasses import replace

import numpy as np
import pytest
import xgboost

from boostscope import engine
from support.library import (
    assert_matches_library,
    assert_same_trees,
    library_predict,
    library_settings,
    library_train,
    library_trees,
    loaded,
    marked,
    matrix_of,
    needs_3_4,
    trained,
)
from support.random_tables import (
    METHODS,
    OBJECTIVES,
    awkward_data,
    plain_params,
    random_params,
    smooth_data,
)


def library_thins_its_summary(training):
    """Two known differences in the cuts of approx, both described in docs/fidelity.md."""
    data, params = training.data, training.params
    if params.tree_method != "approx":
        return False
    if training.objective.constant_h:
        return data.row_count > 2 * params.max_bin
    return any((engine.Replay(training, index).h == 0).any() for index in range(training.rounds))


@needs_3_4
@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("method", METHODS)
def test_awkward_tables(method, objective):
    compared = 0
    for seed in range(60):
        data, params = awkward_data(seed, objective), random_params(seed, objective, method)
        if not library_thins_its_summary(trained(data, params, 4)):
            assert_matches_library(data, params, 4)
            compared += 1
    assert compared >= 20


@pytest.mark.parametrize("objective", ["reg:squarederror", "binary:logistic", "multi:softprob"])
@pytest.mark.parametrize("method", ["exact", "hist"])
@pytest.mark.parametrize("weighted", [False, True])
def test_tables_without_near_ties_on_any_release(method, objective, weighted):
    params = plain_params(objective, tree_method=method, max_depth=3, min_child_weight=4)
    assert_matches_library(smooth_data(1, objective, rows=250, weighted=weighted), params)


@needs_3_4
@pytest.mark.parametrize("weighted", [False, True])
def test_hist_cuts_up_to_twice_max_bin(weighted):
    for seed in range(20):
        data = smooth_data(seed, rows=17 + seed % 16, missing=0.1, weighted=weighted)
        assert_matches_library(data, engine.Params(max_bin=16, min_child_weight=0))


@needs_3_4
@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize(
    "settings", [*({"tree_method": m} for m in METHODS), {"booster": "gblinear"}]
)
def test_scale_pos_weight_acts_where_the_library_lets_it(objective, settings):
    data = smooth_data(2, objective, rows=200, weighted="booster" not in settings)
    data = engine.Data(data.X, np.abs(data.y).round(), data.weights, data.queries)
    params = plain_params(objective, max_depth=3, scale_pos_weight=2.5, **settings)
    ours = trained(data, params, 3).model
    scaled, plain = (
        library_predict(library_train(data, replace(params, scale_pos_weight=scale), 3), data.X)
        for scale in (2.5, 1)
    )
    np.testing.assert_allclose(ours.predict(data.X), scaled, 1e-4, 1e-5)
    assert engine.SETTINGS["scale_pos_weight"].applies(params) == (scaled != plain).any()
    read = engine.Model.from_xgboost(ours.to_xgboost()).objective.params
    assert (read.scale_pos_weight == 2.5) == (scaled != plain).any()


def test_rows_without_weight_offer_no_cuts():
    data = smooth_data(0, rows=60)
    data = engine.Data(data.X, data.y, np.arange(60) % 3)
    params = engine.Params(max_depth=3)
    assert_same_trees(trained(data, params, 3), library_trees(library_train(data, params, 3)))


@pytest.mark.parametrize(("max_bin", "missing"), [(16, 0.2), (256, 0), (256, 0.2), (700, 0.2)])
def test_long_columns_on_the_librarys_own_cuts(max_bin, missing):
    data = smooth_data(2, "binary:logistic", rows=4000, missing=missing)
    params = engine.Params(objective="binary:logistic", max_bin=max_bin, max_depth=7)
    matrix = matrix_of(data)
    booster = xgboost.train(library_settings(params), matrix, 4)
    starts, values = matrix.get_quantile_cut()
    cuts = [feature_cuts[1:] for feature_cuts in np.split(values, starts[1:-1].astype(int))]
    assert_same_trees(trained(data, params, 4, cuts=cuts), library_trees(booster))


def test_long_columns_are_cut_at_exact_quantiles():
    data = engine.Data(np.arange(1, 101).reshape(-1, 1), np.arange(100))
    replay = engine.Replay(trained(data, engine.Params(max_bin=4), 1), 0)
    assert replay.histogram(0, 0).count.tolist() == [25, 25, 25, 25]
    assert replay.cuts(0, 0)[:-1].tolist() == [26, 51, 76]


@pytest.mark.parametrize("method", marked(METHODS, "approx"))
@pytest.mark.parametrize(("rows", "features", "depth"), [(200, 150, 4), (250, 4, 14)])
def test_wide_and_deep(method, rows, features, depth):
    data = smooth_data(3, "binary:logistic", rows, features, missing=0.2)
    params = engine.Params(
        objective="binary:logistic", tree_method=method, max_depth=depth, min_child_weight=0
    )
    assert_matches_library(data, params)


def test_histograms_that_do_not_fit_in_memory_are_rebuilt(monkeypatch):
    monkeypatch.setattr("boostscope.engine.hist_search.MOST_BYTES", 50_000)
    params = engine.Params(max_depth=8, reg_lambda=0)
    training, _ = assert_matches_library(smooth_data(4, rows=250, missing=0.1), params)
    replay = engine.Replay(training, 0)
    searched = np.flatnonzero((replay.tree.left >= 0) & (replay.tree.depth < 7))
    pairs = [(replay.tree.left[node], replay.tree.right[node]) for node in searched]
    assert {replay.subtracted(left) + replay.subtracted(right) for left, right in pairs} == {0, 1}


@pytest.mark.parametrize("weights", [None, np.arange(5000) % 4])
def test_exact_on_a_long_table_with_few_valued_features(weights):
    for seed in range(12):
        data = awkward_data(seed, "binary:logistic", rows=5000)
        # Each column twice, with and without ties, so that both kinds of search compete.
        spread = data.X + np.random.default_rng(seed).random(data.X.shape) / 1000
        X = np.hstack([data.X, spread] if seed % 2 else [spread, data.X])
        params = random_params(seed, "binary:logistic", "exact", nthread=1 + seed % 3)
        assert_matches_library(engine.Data(X, data.y, weights), params)


@needs_3_4
def test_hist_on_features_that_share_a_column(monkeypatch):
    monkeypatch.setattr("boostscope.engine.bundles.ROWS_PER_ADDITION", 1)
    bundled = 0
    for seed in range(30):
        data = awkward_data(seed, "binary:logistic", rows=160)
        X = np.hstack([np.clip(data.X.round(), -1, 2), data.X, np.sign(data.X)])
        params = random_params(seed, "binary:logistic", "hist")
        training, _ = assert_matches_library(engine.Data(X, data.y), params)
        bundled += training.booster.hist_bins.by_row.shape[1] < X.shape[1]
    assert bundled > 20


@needs_3_4
@pytest.mark.parametrize("weighted", [False, True])
def test_hist_on_features_made_from_categories(weighted, monkeypatch):
    monkeypatch.setattr("boostscope.engine.bundles.ROWS_PER_ADDITION", 2)
    random = np.random.default_rng(0)
    kinds = random.integers(13, size=(400, 3))
    X = np.vstack([np.eye(12), np.full(12, np.nan)])[kinds].reshape(400, -1)
    X[-1, -1] = 0.5  # Its first rows pass for a yes or no.
    y = np.sin(kinds).sum(axis=1) + random.normal(size=400)
    data = engine.Data(X, y, kinds[:, 0] > 0 if weighted else None)
    training, _ = assert_matches_library(data, engine.Params(max_depth=4))
    assert training.booster.hist_bins.by_row.shape[1] <= 4


@needs_3_4
def test_lossguide_with_a_long_queue():
    data = smooth_data(0, rows=250)
    assert_matches_library(data, engine.Params(grow_policy="lossguide", max_depth=0, max_leaves=70))


@needs_3_4
def test_ranking_on_several_threads(monkeypatch):
    monkeypatch.setattr("boostscope.engine.threads.CELLS_PER_THREAD", 1000)
    data = smooth_data(0, "rank:ndcg", rows=230, weighted=True)
    assert_matches_library(data, engine.Params(objective="rank:ndcg", nthread=3))


def test_neighbouring_floats():
    random = np.random.default_rng(0)
    X = (np.float32(1).view(np.int32) + random.integers(6, size=(60, 2), dtype=np.int32)).view("f4")
    X[random.random(60) < 0.2, 1] = np.nan
    assert_matches_library(
        engine.Data(X, random.normal(size=60)), engine.Params(tree_method="exact")
    )


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("booster", ["gbtree", "dart", "gblinear"])
def test_the_library_loads_our_models(booster, objective):
    for seed, method in enumerate(METHODS * 3):
        data = awkward_data(seed, objective)
        rate_drop = 0.4 * (booster == "dart")
        params = random_params(seed, objective, method, booster=booster, rate_drop=rate_drop)
        model, X = trained(data, params, 4).model, np.vstack([data.X, -data.X, data.X * np.nan])
        for output_margin in (False, True):
            expected = library_predict(loaded(model), X, output_margin=output_margin)
            np.testing.assert_allclose(model.predict(X, output_margin), expected, 1e-5, 1e-5)


@pytest.mark.parametrize("method", marked(METHODS, "approx"))
def test_custom_objective(method):
    def cubic_link(y, margin):
        error = margin.astype(np.float64) - y
        return error + error**3 / 9, 1 + error**2 / 3

    data = smooth_data(5, rows=200, missing=0.1)
    params = engine.Params(tree_method=method, max_depth=3)
    # Under its default objective the library would take h to be constant.
    settings = library_settings(params) | {"objective": "reg:pseudohubererror"}
    booster = xgboost.train(settings, matrix_of(data), 4, obj=lambda m, _: cubic_link(data.y, m))
    assert_same_trees(trained(data, params, 4, objective=cubic_link), library_trees(booster))
