"""Importances, SHAP values, and reading the library's models."""

import copy
import pickle
from itertools import combinations
from math import comb

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from boostscope import engine
from boostscope.problem import Problem
from support.library import document_of, library_predict, library_train, loaded, trained
from support.random_tables import OBJECTIVES, plain_params, smooth_data


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize(
    "settings",
    [
        {"tree_method": "exact", "gamma": 1.5},
        {"grow_policy": "lossguide", "max_leaves": 20, "max_depth": 0},
        {"booster": "dart", "rate_drop": 0.4},
        {"booster": "gblinear"},
    ],
)
def test_a_library_model_is_read_and_explained(objective, settings):
    data = smooth_data(0, objective, missing=0.15)
    booster = library_train(data, plain_params(objective, **settings), 4)
    model = engine.Model.from_xgboost(document_of(booster))
    assert_allclose(model.predict(data.X), library_predict(booster, data.X), 1e-5, 1e-5)
    assert_array_equal(
        model.predict(data.X), engine.Model.from_xgboost(model.to_xgboost()).predict(data.X)
    )
    values = model.contributions(data.X)
    assert_allclose(values, library_predict(booster, data.X, pred_contribs=True), 1e-4, 2e-5)
    assert_allclose(values.sum(axis=-1), model.predict(data.X, output_margin=True), 1e-5, 1e-5)


@pytest.mark.parametrize("kind", engine.IMPORTANCES)
def test_importances_leave_out_pruned_splits(kind):
    data, params = smooth_data(0, features=9), engine.Params(tree_method="exact", gamma=6)
    model = trained(data, params, 3).model
    assert any(tree.pruned.any() for tree in model.trees)
    scores = library_train(data, params, 3).get_score(importance_type=kind)
    assert_allclose(model.importance(kind), [scores.get(f"f{i}", 0) for i in range(9)], 1e-4)


def test_contributions_are_shapley_values():
    data = smooth_data(0, features=4, missing=0.2)
    model = trained(data, engine.Params(tree_method="exact", max_depth=7, gamma=1), 2).model

    def expected(tree, row, known, node=0):
        if tree.is_leaf[node]:
            return tree.value[node]
        left, right = tree.left[node], tree.right[node]
        share, value = tree.sum_h[left] / tree.sum_h[node], row[tree.feature[node]]
        if tree.feature[node] in known:
            share = float(
                tree.missing_left[node] if np.isnan(value) else value < tree.threshold[node]
            )
        return share * expected(tree, row, known, left) + (1 - share) * expected(
            tree, row, known, right
        )

    for row, values in zip(data.X[:3], model.contributions(data.X), strict=False):
        for feature in range(4):
            shapley = sum(
                (expected(tree, row, {*known, feature}) - expected(tree, row, known))
                / (4 * comb(3, size))
                for tree in model.trees
                for size in range(4)
                for known in combinations({0, 1, 2, 3} - {feature}, size)
            )
            assert values[feature] == pytest.approx(shapley, abs=1e-6)


@pytest.mark.parametrize("settings", [{"max_depth": 9}, {"tree_method": "exact", "gamma": 2}])
def test_a_long_table_is_predicted_as_its_single_rows_are(settings):
    data = smooth_data(0, "multi:softprob", rows=5001, missing=0.2)
    model = trained(data, plain_params("multi:softprob", **settings), 3).model
    margins = model.predict(data.X, output_margin=True)
    assert_allclose(margins, library_predict(loaded(model), data.X, output_margin=True), 1e-5, 1e-6)
    assert_array_equal(margins[-9:], model.predict(data.X[-9:], output_margin=True))


def test_a_model_without_rounds_or_rows():
    data = smooth_data(0)
    model = engine.train(data.X, data.y, rounds=0)
    assert_allclose(model.predict(data.X), data.y.mean(), 1e-5)
    assert_array_equal(library_predict(loaded(model), data.X), model.predict(data.X))
    assert not model.contributions(data.X)[:, :-1].any()
    assert not model.importance("gain").any()
    assert engine.train(data.X, data.y).predict(data.X[:0]).shape == (0,)


def places(value, path=()):
    """The path of every entry of a document, taking only the first item of each list."""
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value[:1])):
            yield from places(value[key], (*path, key))


def changed(document, path, value):
    document = holder = copy.deepcopy(document)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return document


@pytest.fixture(scope="module")
def document():
    return trained(smooth_data(0), engine.Params(max_depth=2), 2).model.to_xgboost()


TREE = ("learner", "gradient_booster", "model", "trees", 1)


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ((*TREE, "left_children", 2), 0, "Tree 2 .* node 2"),
        ((*TREE, "right_children", 0), 1, "Tree 2 .* node 0"),
        ((*TREE, "right_children", 1), 7, "Tree 2 .* node 1"),
        ((*TREE, "split_indices", 0), 5, "split_indices"),
        ((*TREE, "split_type", 0), 1, "categories"),
        ((*TREE, "tree_param", "num_nodes"), "2000000000", "more than"),
        (("learner", "objective", "name"), "reg:unheard-of", "reg:unheard-of"),
        (("learner", "learner_model_param", "num_target"), "2", "several targets"),
    ],
)
def test_what_is_wrong_with_a_model_is_named(document, path, value, words):
    with pytest.raises(Problem, match=words):
        engine.Model.from_xgboost(changed(document, path, value))


@pytest.mark.parametrize("booster", ["dart", "gblinear"])
def test_a_damaged_model_is_refused_or_still_predicts(booster):
    data = smooth_data(0, "binary:logistic", rows=40)
    params = engine.Params(objective="binary:logistic", booster=booster, max_depth=1)
    document, refused = trained(data, params, 1).model.to_xgboost(), 0
    for path in list(places(document))[1:]:
        for value in (None, -5, 10**30, float("nan"), "x", "-1", "7", [], [[1]], {}):
            try:
                model = engine.Model.from_xgboost(changed(document, path, value))
                assert np.isfinite(model.predict(data.X, output_margin=True)).all(), (path, value)
            except Problem as problem:
                refused += bool(str(problem))
    assert refused > 100


def test_a_copied_model_still_leaves_out_pruned_nodes():
    data = smooth_data(0)
    model = engine.train(data.X, data.y, engine.Params(tree_method="exact", gamma=3), 3)
    assert model.trees[0].pruned.any()
    copy = pickle.loads(pickle.dumps(model))
    assert copy.predict(data.X).tolist() == model.predict(data.X).tolist()
