"""Trains the installed XGBoost beside the engine, and compares their trees."""

import json
from dataclasses import asdict

import numpy as np
import pytest
import xgboost

from boostscope import engine

VERSION = tuple(int(part) for part in xgboost.__version__.split(".")[:2])
OURS_ONLY = ("proposal", "leaf_method")

needs_3_4 = pytest.mark.skipif(
    VERSION < (3, 4), reason="near-ties and some rules differ before XGBoost 3.4"
)


def marked(values, *since_3_4):
    """Values for `parametrize`, of which some need XGBoost 3.4."""
    return [pytest.param(v, marks=needs_3_4) if v in since_3_4 else v for v in values]


def library_settings(params):
    """What was changed from the defaults, so that the library's own defaults are tested too."""
    settings = {
        name: value
        for name, value in asdict(params).items()
        if value != engine.SETTINGS[name].default and name not in OURS_ONLY
    }
    if params.booster == "gblinear":
        settings["updater"] = "coord_descent"
    return settings | {"nthread": 1, "verbosity": 0}


def matrix_of(data):
    weights = data.weights
    if data.queries is None:
        return xgboost.DMatrix(data.X, data.y, weight=weights, nthread=1)
    weights = None if weights is None else weights[data.query_starts[:-1]]
    return xgboost.DMatrix(data.X, data.y, weight=weights, qid=data.queries, nthread=1)


def library_train(data, params, rounds, **options):
    return xgboost.train(library_settings(params), matrix_of(data), rounds, **options)


def trained(data, params, rounds, **options):
    training = engine.Training(data, params, **options)
    training.extend_to(rounds)
    return training


def document_of(booster):
    return json.loads(booster.save_raw("json"))


def loaded(model):
    """The library's reading of one of our models."""
    text = json.dumps(model.to_xgboost(), allow_nan=False)
    return xgboost.Booster({"nthread": 1, "verbosity": 0}, model_file=bytearray(text, "ascii"))


def library_predict(booster, X, **options):
    return booster.predict(xgboost.DMatrix(X, nthread=1), **options)


def library_trees(booster):
    """Each tree as nested dicts, in the form of the case files."""
    body = document_of(booster)["learner"]["gradient_booster"]

    def nested(tree, node):
        cover, condition = tree["sum_hessian"][node], tree["split_conditions"][node]
        if tree["left_children"][node] == -1:
            return {"leaf": condition, "cover": cover}
        return {
            "feature": tree["split_indices"][node],
            "threshold": condition,
            "missing": "left" if tree["default_left"][node] else "right",
            "gain": tree["loss_changes"][node],
            "cover": cover,
            "left": nested(tree, tree["left_children"][node]),
            "right": nested(tree, tree["right_children"][node]),
        }

    return [nested(tree, 0) for tree in body.get("gbtree", body)["model"]["trees"]]


def assert_same_trees(training, expected, names=None):
    """Splits are identical; covers and leaves within 1e-5 relative plus 1e-6; gains within 1e-5
    of the two children's scores."""

    def compare(tree, node, theirs, where):
        assert tree.sum_h[node] == pytest.approx(theirs["cover"], rel=1e-5, abs=1e-6), where
        assert tree.is_leaf[node] == ("leaf" in theirs), where
        if "leaf" in theirs:
            assert tree.value[node] == pytest.approx(theirs["leaf"], rel=1e-5, abs=1e-6), where
            return
        feature = tree.feature[node]
        assert (names[feature] if names else feature) == theirs["feature"], where
        assert tree.threshold[node] == np.float32(theirs["threshold"]), where
        assert tree.missing_left[node] == (theirs["missing"] == "left"), where
        children = tree.left[node], tree.right[node]
        scores = sum(
            engine.node_score(tree.sum_g[child], tree.sum_h[child], training.params)
            for child in children
        )
        assert abs(tree.gain[node] - np.float32(theirs["gain"])) <= 1e-5 * scores, where
        compare(tree, children[0], theirs["left"], where + "L")
        compare(tree, children[1], theirs["right"], where + "R")

    for index, (tree, theirs) in enumerate(zip(training.model.trees, expected, strict=True)):
        compare(tree, 0, theirs, f"tree {index}, node /")


def assert_matches_library(data, params, rounds=4):
    training, booster = trained(data, params, rounds), library_train(data, params, rounds)
    assert_same_trees(training, library_trees(booster))
    expected = library_predict(booster, data.X)
    np.testing.assert_allclose(training.model.predict(data.X), expected, rtol=1e-5, atol=1e-5)
    return training, booster
