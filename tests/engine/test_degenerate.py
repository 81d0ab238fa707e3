"""Tables with nothing to learn, or with extreme numbers, give the library's finite results."""

from dataclasses import replace

import numpy as np
import pytest

from boostscope import engine
from boostscope.problem import Problem
from support.library import VERSION, assert_matches_library, marked, needs_3_4, trained
from support.random_tables import METHODS, OBJECTIVES, plain_params, smooth_data

pytestmark = pytest.mark.filterwarnings("error")


def degenerate_tables(objective):
    usual = smooth_data(0, objective, rows=40, features=3, missing=0.1)
    X, y, ones = usual.X, usual.y, np.ones(40)
    tables = [(X[:1], ones[:1]), (X, ones), (X * np.nan, y)]
    tables += [(X * scale, y) for scale in (1e30, 1e-30)]
    if VERSION >= (3, 4):  # Midpoints overflow here, which can leave a leaf too light to split.
        tables += [(X * scale, y) for scale in (1e38, 1e-42)]
    if objective != "count:poisson":
        tables += [(X, 0 * ones)]
    if objective.startswith(("reg:", "count:")):
        tables += [(X, y * 1e-30), (X, y * 1e17), (X, ones * 1e30)]
    if objective.startswith(("reg:", "count:")) and VERSION >= (3, 4):
        tables += [(X, y * scale) for scale in (1e19, 1e20, 1e30, 1e36)]
    for X, y in tables:
        yield engine.Data(X, y, None, None if usual.queries is None else usual.queries[: len(y)])


def assert_finite_and_as_the_library(data, params):
    training, _ = assert_matches_library(data, params, 3)
    model = training.model
    for numbers in (model.predict(data.X), model.contributions(data.X), training.curve()):
        assert np.isfinite(numbers).all()
    return model


@pytest.mark.parametrize("objective", marked(OBJECTIVES, "reg:absoluteerror"))
@pytest.mark.parametrize("method", marked(METHODS, "approx"))
def test_degenerate_tables(method, objective):
    for data in degenerate_tables(objective):
        params = plain_params(objective, tree_method=method, max_depth=2)
        if VERSION < (3, 4) and np.ptp(data.y) == 0:  # Then a root too light to split weighs 0.
            params = replace(params, min_child_weight=0)
        assert_finite_and_as_the_library(data, params)


@pytest.mark.parametrize("method", METHODS)
def test_no_curvature_and_no_lambda_give_a_leaf_of_zero(method):
    """A query whose labels are all equal has no pairs, so G and H are both 0."""
    data = engine.Data([[1], [2], [3]], [1, 1, 1], queries=[0, 0, 0])
    settings = {"tree_method": method, "reg_lambda": 0, "min_child_weight": 0}
    model = assert_finite_and_as_the_library(data, engine.Params(objective="rank:ndcg", **settings))
    assert [(tree.sum_h.tolist(), tree.value.tolist()) for tree in model.trees] == [([0], [0])] * 3


@pytest.mark.parametrize("method", marked(METHODS, "exact", "approx"))
def test_without_lambda_no_side_may_lack_curvature(method):
    usual = smooth_data(0, rows=40, features=3)
    data = engine.Data(usual.X, usual.y, usual.X[:, 0] > 0)
    params = engine.Params(tree_method=method, reg_lambda=0, min_child_weight=0, max_depth=2)
    model = assert_finite_and_as_the_library(data, params)
    assert all(len(tree) > 1 and (tree.sum_h > 0).all() for tree in model.trees)


@needs_3_4
@pytest.mark.parametrize("objective", ["reg:squarederror", "binary:logistic", "multi:softprob"])
@pytest.mark.parametrize("method", METHODS)
def test_huge_weights(method, objective):
    """Beside them λ is nothing, so pure nodes split on the last bits of the starting prediction."""
    for seed, weight in enumerate([1e10, 1e17] if method == "approx" else [1e10, 1e20, 1e30]):
        usual = smooth_data(seed, objective, rows=40, features=3, missing=0.1)
        data = engine.Data(usual.X, usual.y, np.full(40, weight))
        assert_finite_and_as_the_library(data, plain_params(objective, tree_method=method))


@pytest.mark.parametrize("nthread", [1, 3])
@pytest.mark.parametrize("method", METHODS)
def test_gains_that_overflow_are_passed_over_and_still_shown(method, nthread, monkeypatch):
    monkeypatch.setattr("boostscope.engine.threads.CELLS_PER_THREAD", 20)
    usual = smooth_data(0, rows=40, features=3)
    params = engine.Params(tree_method=method, max_depth=2, nthread=nthread)

    def first_tree(scale):
        return engine.Replay(trained(engine.Data(usual.X, usual.y * scale), params, 1), 0)

    small, large, huge = first_tree(1), first_tree(2.0**63), first_tree(2.0**100)
    assert not small.tree.overflowed.any()
    assert large.tree.overflowed[0] and large.tree.feature[0] != small.tree.feature[0]
    assert huge.tree.overflowed.tolist() == [True]
    plain, found = small.candidates(0, 0), huge.candidates(0, 0)
    assert found.best is None and found.overflows.all() and not found.allowed.any()
    np.testing.assert_allclose(found.gain / 4.0**100, plain.gain, atol=1e-4)
    assert engine.node_score(6e30, 2, params) == pytest.approx(12e60)


def test_a_split_by_hand_whose_gain_overflows_is_not_made():
    data = engine.Data([[1], [2]], [-1e30, 1e30])
    choices = {(0, 0): {"": engine.HandSplit(0, 1.5, True)}}
    assert len(trained(data, engine.Params(), 1, choices=choices).model.trees[0]) == 1


def test_a_penalty_beyond_float32_holds_every_coefficient_at_zero():
    data, params = smooth_data(0), engine.Params(booster="gblinear", reg_lambda=3e38)
    assert np.abs(trained(data, params, 2).model.coefficients[0, :-1]).max() < 1e-30


@pytest.mark.parametrize("objective", ["reg:squarederror", "reg:absoluteerror"])
def test_huge_weights_on_huge_targets_are_refused(objective):
    data, params = smooth_data(0), engine.Params(objective=objective)
    with pytest.raises(Problem, match="too large"):
        engine.train(data.X, data.y * 1e30, params, weights=np.full(len(data.y), 1e30))


def test_what_overflows_is_refused_or_stays_a_number():
    data, heavy = smooth_data(0, "binary:logistic", rows=40), np.full(40, 1e30)
    lopsided = engine.Params(objective="binary:logistic", scale_pos_weight=3e38)
    absolute = engine.Params(objective="reg:absoluteerror")
    for y, params in ((data.y, lopsided), (np.sign(data.y - 0.5) * 1e15, absolute)):
        with pytest.raises(Problem, match="too large"):
            engine.train(data.X, y, params, weights=heavy)
    sampled = engine.Params(objective="binary:logistic", tree_method="approx", subsample=0.5)
    model = engine.train(data.X, data.y, sampled, weights=heavy)
    assert np.isfinite(model.predict(data.X)).all()

    softmax = engine.OBJECTIVES["multi:softprob"](plain_params("multi:softprob"))
    margins = np.float32([[np.inf, 0, -np.inf], [-3e38, 3e38, 0]])
    assert softmax.predict(margins).tolist() == [[1, 0, 0], [0, 1, 0]]
    poisson = engine.OBJECTIVES["count:poisson"](engine.Params(objective="count:poisson"))
    assert engine.evaluate("poisson-nloglik", poisson, data, np.full(40, 99, "f4")) == np.inf
