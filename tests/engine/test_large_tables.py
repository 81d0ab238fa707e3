"""The ways that only large tables take give the same results as the plain ones."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from boostscope import engine
from support.library import trained
from support.random_tables import awkward_data, random_params, smooth_data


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
            patch.setattr("boostscope.engine.hist.MOST_BYTES", 2**28 if seed % 4 else 1)
            assert engine.blocks.block_count(plain.booster.hist_bins) > 1
            dealt = trained(data, replace(params, nthread=1 + seed % 3), 3)
        assert dealt.model.to_xgboost() == plain.model.to_xgboost()
        assert_array_equal(dealt.booster.margins, plain.booster.margins)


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
