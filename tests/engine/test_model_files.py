"""Models that the library saved, as bytes: every format and objective, categories, and damage."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
import xgboost
from numpy.testing import assert_allclose

from boostscope.engine.model_file import read_model_file
from boostscope.engine.objectives.foreign import NEAREST
from boostscope.engine.ubjson import read_ubjson
from boostscope.problem import Problem
from support.library import VERSION, loaded

TOWNS = ["Århus", "Bath", "Cork", "Delft", "Essen", "Faro", "北京"]


def frame(rows=300):
    random = np.random.default_rng(0)
    towns = pd.Categorical.from_codes(random.integers(-1, 7, rows), TOWNS)
    floors = pd.Categorical(random.choice([5, 7, 9], rows))
    size = np.where(random.random(rows) < 0.2, np.nan, random.normal(size=rows))
    y = towns.codes % 3 + (floors.codes == 1) + np.nan_to_num(size)
    codes = np.column_stack([size, np.where(towns.codes < 0, np.nan, towns.codes), floors.codes])
    return pd.DataFrame({"size": size, "town": towns, "floor": floors}), codes, y


def with_categories(rounds=4, **settings):
    table, _, y = frame()
    matrix = xgboost.DMatrix(table, y, enable_categorical=True)
    return xgboost.train({"nthread": 1, "max_depth": 4, **settings}, matrix, rounds), matrix


@pytest.mark.parametrize("kind", ["json", "ubj"])
@pytest.mark.parametrize("settings", [{}, {"booster": "dart", "rate_drop": 0.5}])
def test_category_splits_predict_and_explain_as_in_the_library(kind, settings):
    booster, matrix = with_categories(**settings)
    saved, X = read_model_file(bytes(booster.save_raw(kind))), frame()[1]
    assert saved.feature_names == ("size", "town", "floor")
    towns, floors = tuple(TOWNS) * (VERSION >= (3, 4)), ("5", "7", "9") * (VERSION >= (3, 1))
    assert saved.categories == {1: towns, 2: floors}
    model = saved.model
    assert any(np.isnan(tree.threshold).any() for tree in model.trees)
    assert_allclose(model.predict(X), booster.predict(matrix), 1e-5, 1e-6)
    assert_allclose(model.contributions(X), booster.predict(matrix, pred_contribs=True), 1e-4, 1e-5)
    assert_allclose(list(model.staged_margins(np.float32(X)))[-1][0], model.predict(X), 1e-6, 1e-6)
    gains = booster.get_score(importance_type="gain")
    assert_allclose(model.importance("gain"), [gains[name] for name in saved.feature_names], 1e-5)

    # Unseen, negative and broken codes, given to the library as plain numbers.
    odd = np.array([[0, town, 1] for town in (-1, -0.5, 2.7, 7, 40, 2**24, 1e30)], np.float32)
    assert_allclose(model.predict(odd), booster.inplace_predict(odd), 1e-5, 1e-6)
    assert_allclose(loaded(model).inplace_predict(X), model.predict(X), 1e-5, 1e-6)


def test_names_that_an_older_release_cut_off_are_not_used():
    document = json.loads(with_categories(1)[0].save_raw("json")) | {"version": [3, 3, 0]}
    assert read_model_file(json.dumps(document).encode()).categories[1] == ()


def test_the_layout_of_release_2_1():
    booster, matrix = with_categories()
    document = json.loads(booster.save_raw("json"))
    shape, body = (
        document["learner"]["learner_model_param"],
        document["learner"]["gradient_booster"],
    )
    shape["base_score"] = shape["base_score"].strip("[]")
    del body["model"]["cats"]
    for tree in body["model"]["trees"]:
        for node in tree["categories_nodes"]:
            tree["split_conditions"][node] = float("nan")
    saved = read_model_file(json.dumps(document, indent=1).encode("utf-16"))
    assert saved.categories == {1: (), 2: ()}
    assert_allclose(saved.model.predict(frame()[1]), booster.predict(matrix), 1e-5, 1e-6)


@pytest.mark.parametrize("objective", sorted(NEAREST))
def test_objectives_that_we_cannot_train_predict_as_in_the_library(objective):
    _, X, y = frame()
    settings = {"objective": objective, "nthread": 1, "num_parallel_tree": 2}
    settings |= {
        "multi:softmax": {"num_class": 2},
        "reg:quantileerror": {"quantile_alpha": 0.8},
    }.get(objective, {})
    is_positive = objective.startswith("survival") or objective == "reg:gamma"
    y = np.exp(y / 3) if is_positive else y > 1
    matrix = xgboost.DMatrix(X, y, label_lower_bound=y, label_upper_bound=y)
    booster = xgboost.train(settings, matrix, 3)
    model = read_model_file(bytes(booster.save_raw())).model
    assert_allclose(model.predict(X), booster.predict(matrix), 1e-5, 1e-6)
    assert_allclose(model.predict(X, True), booster.predict(matrix, output_margin=True), 1e-5, 1e-6)


def test_ubjson_in_its_other_spellings():
    content = b"{i\x01a[$d#U\x01?\x80\0\0I\0\x01b[i\xffU\xffTZCxSi\x02ok]i\x01c{$i#i\x01i\x01k\x07}"
    document = read_ubjson(content)
    assert document.pop("a").tolist() == [1.0]
    assert document == {"b": [-1, 255, True, None, "x", "ok"], "c": {"k": 7}}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b" \n", "empty"),
        (pickle.dumps({"learner": 1}), r'pickle.*model\.save_model\("model\.json"\)'),
        (b"a,b\n1,2\n", "not an XGBoost model"),
        (b'[{"nodeid": 0, "leaf": 0.1}]', "not an XGBoost model.*save_model"),
        (b"\x89PNG\r\n\x1a\n\xff", "not an XGBoost model"),
        (b"[" * 100_000, "not an XGBoost model"),
        (b'{"learner": {"attributes": {}', "ends in the middle"),
        (b"{i\x01a[$d#l\x01\x31\x2d\x00", "ends in the middle"),
        (b"{i\x01a[$Z#l\x01\x31\x2d\x00", "damaged"),
        (b"{i\x01a" + b"[" * 100_000, "damaged"),
    ],
    ids=range(10),
)
def test_what_is_no_model_gets_one_sentence(content, words):
    with pytest.raises(Problem, match=words):
        read_model_file(content)


@pytest.mark.parametrize("kind", ["json", "ubj"])
def test_fuzzed_files_are_refused_or_still_predict(kind):
    whole, random = (
        bytes(with_categories(1, max_depth=2)[0].save_raw(kind)),
        np.random.default_rng(1),
    )
    replacements = list(b'0123456789-.,"[]{}' if kind == "json" else range(256))
    refused = opened = 0
    for _ in range(1500):
        content, at = bytearray(whole), random.integers(len(whole))
        if random.random() < 0.8:
            content[at] = random.choice(replacements)
        else:
            del content[at : at + random.choice([1, 8, len(whole)])]
        try:
            model = read_model_file(bytes(content)).model
        except Problem as problem:
            refused += "\n" not in str(problem)
        else:
            X = np.resize([np.nan, 0, 1, 5], (5, model.feature_count))
            assert np.isfinite(model.predict(X, output_margin=True)).all()
            opened += 1
    assert opened > 100 and refused == 1500 - opened
