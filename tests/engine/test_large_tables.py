"""The ways that only small or large tables take give the same results as the plain ones."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from boostscope import engine
from support.library import trained
from support.random_tables import METHODS, awkward_data, plain_params, random_params, smooth_data


@pytest.mark.parametrize("objective", ["reg:squarederror", "binary:logistic", "multi:softprob"])
def test_rows_dealt_into_blocks_grow_the_same_trees(objective, monkeypatch):
    for seed in range(16):
        data = awkward_data(seed, objective, rows=160)
        params = random_params(seed, objective, "hist", subsample=1 if seed % 3 else 0.6)
        plain = trained(data, params, 3)
        with monkeypatch.context() as patch:
            patch.setattr("boostscope.engine.threads.CELLS_PER_THREAD", 20)
            patch.setattr("boostscope.engine.blocks.FEWEST_BLOCK_ROWS", 5 if seed % 2 else 50)
            patch.setattr("boostscope.engine.blocks.ROWS_PER_SPLIT", 50)
            patch.setattr("boostscope.engine.hist_search.MOST_BYTES", 2**28 if seed % 4 else 1)
            assert engine.blocks.block_count(plain.booster.hist_bins) > 1
            dealt = trained(data, replace(params, nthread=1 + seed % 3), 3)
        assert dealt.model.to_xgboost() == plain.model.to_xgboost()
        assert_array_equal(dealt.booster.margins, plain.booster.margins)


@pytest.mark.parametrize("method", METHODS)
def test_the_compiled_loop_grows_the_same_nodes(method, monkeypatch):
    for seed in range(30):
        data = awkward_data(seed)
        rates = {"subsample": 0.7, "colsample_bytree": 0.6} if seed % 3 == 0 else {}
        params = random_params(seed, "reg:squarederror", method, **rates)
        compiled = trained(data, params, 3).model
        with monkeypatch.context() as patch:
            patch.setattr("boostscope.engine.boosters.quickest_grower", engine.grower.Grower)
            stepped = trained(data, params, 3).model
        assert compiled.forest.nodes.tobytes() == stepped.forest.nodes.tobytes()


@pytest.mark.parametrize("method", METHODS)
def test_threads_may_take_a_class_each(method, monkeypatch):
    data = smooth_data(0, "multi:softprob", missing=0.1)
    monkeypatch.setattr("boostscope.engine.threads.CELLS_PER_THREAD", data.X.size)
    params = plain_params("multi:softprob", tree_method=method, subsample=0.8)
    options = {"choices": {(1, 2): {"L": engine.HandLeaf(1)}}}
    one, three = (trained(data, replace(params, nthread=n), 3, **options) for n in (1, 3))
    assert len(three.booster._new_growers()) == 3
    assert one.model.to_xgboost() == three.model.to_xgboost()


@pytest.mark.parametrize("trees_that_fit", [7, 1000])
def test_remembered_leaves_give_darts_own_margins(trees_that_fit, monkeypatch):
    data, held_out = (smooth_data(seed, "multi:softprob", missing=0.1) for seed in (0, 1))
    params = plain_params("multi:softprob", booster="dart", rate_drop=0.3)
    results = []
    for fit in (0, trees_that_fit):
        monkeypatch.setattr("boostscope.engine.leaf_values.MOST_VALUES", fit * data.row_count)
        training = trained(data, params, 3, held_out=held_out, early_stopping_rounds=9)
        training.extend_to(8)
        curves = [training.curve(held_out=which).tolist() for which in (False, True)]
        results.append((training.model.to_xgboost(), curves))
    assert results[0] == results[1]


def test_a_long_table_gives_one_model_on_any_number_of_threads():
    data = smooth_data(0, "binary:logistic", rows=40_000, missing=0.1)
    params = engine.Params(objective="binary:logistic", max_depth=8)
    one, two = (trained(data, replace(params, nthread=count), 3).model for count in (1, 2))
    assert one.to_xgboost() == two.to_xgboost()


@pytest.mark.parametrize("method", ["exact", "hist"])
def test_sweeping_reaches_the_same_leaves(method, monkeypatch):
    extremes = np.array([0.0, -0.0, np.nan, 3.4e38, -3.4e38, 1e-45, -1e-45])
    for seed in range(20):
        data = awkward_data(seed, "multi:softprob", rows=160)
        params = random_params(seed, "multi:softprob", method, booster="dart", rate_drop=0.3)
        model = trained(data, replace(params, max_depth=1 + seed % 8), 4).model
        odd = np.random.default_rng(seed).choice(extremes, data.X.shape)
        X = np.vstack([data.X, -data.X, odd])
        walked = model.predict(X)
        assert "keyed" not in vars(model.forest)
        with monkeypatch.context() as patch:
            patch.setattr("boostscope.engine.forest.FEWEST_SWEPT", 1)
            assert_array_equal(model.predict(X), walked)
            assert "keyed" in vars(model.forest)
