"""The ways that only small or large tables take give the same results as the plain ones."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise
from threading import Event

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from boostscope import engine
from boostscope.engine.objectives.pushes import PAIRS_AT_ONCE
from boostscope.engine.team import new_board, run_team
from support.library import assert_matches_library, needs_3_4, trained
from support.random_tables import METHODS, awkward_data, plain_params, random_params, smooth_data

SAMPLED_EVERY = {
    "subsample": 3,
    "colsample_bytree": 7,
    "colsample_bylevel": 4,
    "colsample_bynode": 5,
}


@pytest.mark.parametrize("objective", ["reg:squarederror", "binary:logistic", "multi:softprob"])
def test_rows_dealt_into_blocks_grow_the_same_trees(objective, monkeypatch):
    for seed in range(16):
        data = awkward_data(seed, objective, rows=160)
        rates = {name: 0.6 for name, every in SAMPLED_EVERY.items() if seed % every == 0}
        params = random_params(seed, objective, "hist", **rates)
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


@pytest.mark.parametrize(
    "settings", [{"max_depth": 8}, {"max_depth": 0, "grow_policy": "lossguide", "max_leaves": 40}]
)
def test_a_long_table_gives_one_model_on_any_number_of_threads(settings):
    data = smooth_data(0, "binary:logistic", rows=40_000, features=24, missing=0.1)
    params = engine.Params(objective="binary:logistic", **settings)

    def nodes_on(threads):
        return trained(data, replace(params, nthread=threads), 3).model.forest.nodes.tobytes()

    expected = nodes_on(1)
    assert nodes_on(2) == nodes_on(5) == expected
    with ThreadPoolExecutor(4) as visitors:  # They compete for the same workers.
        assert set(visitors.map(nodes_on, [2, 3] * 4)) == {expected}


@pytest.mark.parametrize("failing", [0, 1])
def test_a_team_ends_when_a_member_fails(failing):
    arrived = Event()

    def member(number):
        if number == 1:
            arrived.set()
        arrived.wait(5)
        if number == failing:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_team(member, new_board(2), (0, 0, 1))


def test_categories_share_a_column_each_and_grow_the_librarys_trees():
    random, counts = np.random.default_rng(0), (20, 13, 21, 17)
    groups = [np.eye(count)[random.integers(count, size=60_000)] for count in counts]
    levels = random.choice([0, 1, 2, np.nan], (60_000, 3))
    X = np.hstack([*groups, levels, np.zeros((60_000, 1))])
    data = engine.Data(X, np.nan_to_num(X) @ random.normal(size=X.shape[1]))
    training = assert_matches_library(data, engine.Params(max_depth=5), 2)[0]
    bins = training.booster.hist_bins
    assert bins.by_row.shape[1] <= len(counts) + 1
    for column, (first, last) in enumerate(pairwise(bins.bundles.starts)):
        count = bins.bundles.combinations[column]
        for feature in range(first, last):
            bin_of = np.empty(count, int)
            bin_of[bins.bundles.order[feature, :count]] = bins.bundles.bins[feature, :count]
            assert_array_equal(bin_of[bins.by_row[:, column]], bins.by_feature[feature])


@needs_3_4
@pytest.mark.parametrize("objective", ["rank:ndcg", "rank:pairwise"])
def test_a_query_with_more_pairs_than_are_taken_at_once(objective):
    data = smooth_data(0, objective, rows=250)
    data = engine.Data(data.X, data.y, queries=np.repeat([0, 1], [10, 240]))
    params = engine.Params(objective=objective, lambdarank_num_pair_per_sample=100, max_depth=3)
    replay = engine.Replay(assert_matches_library(data, params)[0], 2)
    found = replay.query_pairs(1)
    assert len(found.push) > 10 * PAIRS_AT_ONCE
    g = np.bincount(found.better, found.push, 250) - np.bincount(found.worse, found.push, 250)
    assert_allclose(found.factor * g[10:], replay.g[10:], 1e-4, 1e-7)


def test_stable_order_is_a_stable_argsort():
    values = [0.0, -0.0, np.nan, -np.nan, np.inf, -np.inf, 1e-45, -1e-45, 3.4e38, -2, 2]
    column = np.random.default_rng(0).choice(np.float32(values), 300)
    assert_array_equal(engine.stable_order(column), np.argsort(column, kind="stable"))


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


@pytest.mark.parametrize("first", [0, 3])
def test_staged_margins_with_and_without_dropped_trees(first):
    data = smooth_data(0, "multi:softprob")
    params = plain_params("multi:softprob", rate_drop=0.5, skip_drop=0.5, max_depth=2)
    grown = trained(data, params, 10).model
    for model in (grown, engine.Model.from_xgboost(grown.to_xgboost())):
        for rounds, margins in enumerate(model.staged_margins(data.X, first), first):
            assert_array_equal(margins, model.margins(data.X, rounds))
        assert rounds == 10
