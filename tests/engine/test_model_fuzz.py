"""Saved models with seeded damage to their structure: each is refused, or is safe to use.

FUZZ=30 runs more. Under NUMBA_BOUNDSCHECK=1 and a fresh cache, kernels check their indices too.
"""

import copy
import json
import os
import random
import struct

import numpy as np
import pytest
import xgboost

from boostscope.engine.model_file import read_model_file
from boostscope.problem import Problem

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

MUTANTS = 1200 * int(os.environ.get("FUZZ", 1))
NUMBERS = [-1, 0, 1, 2, 3, 7, -2, 2**24, 2**31 - 1, 2**32, 2**63 - 1, -(2**63)]
NUMBERS += [0.5, -0.0, 1e-45, 3e38, -3e38, 1e300, float("nan"), float("inf"), -float("inf")]
TEXTS = ["", "0", "1", "2", "3", "-1", "10000", "1000000", "99999999999", "nan", "3e38", "[]"]
TEXTS += ["[1,2]", "dart", "gblinear", "gbtree", "c", "multi:softmax", "count:poisson", "reg:gamma"]
ANYTHING = [*NUMBERS, *TEXTS, None, True, [], {}, [[0]], [1.5, 2.5], {"name": {}}]


@pytest.fixture(scope="module")
def documents():
    numbers = np.random.default_rng(0)
    X = np.column_stack([numbers.normal(size=80), numbers.integers(6, size=(80, 2))])
    y = (X[:, 1] + (X[:, 0] > 0)) % 3

    def saved(kinds=None, **settings):
        matrix = xgboost.DMatrix(X, y, feature_types=kinds, enable_categorical=True)
        booster = xgboost.train({"nthread": 1, "verbosity": 0} | settings, matrix, 2)
        booster.set_attr(best_iteration="1")
        return json.loads(booster.save_raw("json"))

    return [
        saved(["q", "c", "c"], max_depth=3),
        saved(max_depth=2, objective="multi:softprob", num_class=3),
        saved(max_depth=2, booster="dart", rate_drop=1),
        saved(max_depth=3, tree_method="exact", gamma=2),
        saved(max_depth=1, objective="reg:tweedie", num_parallel_tree=2),
        saved(booster="gblinear"),
    ]


def places(value):
    """Every container and key within it."""
    keys = list(value) if isinstance(value, dict) else list(range(len(value)))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def mutate(document, chance):
    holder, key = chance.choice(list(places(document)))
    old, move = holder[key], chance.random()
    if move < 0.1:
        del holder[key]
    elif move < 0.2:
        holder[key] = copy.deepcopy(chance.choice(ANYTHING))
    elif isinstance(old, list) and old:
        holder[key] = chance.choice([old[::-1], old * 2, [chance.choice(NUMBERS)] * len(old)])
    elif isinstance(old, dict):
        donor, name = chance.choice(list(places(document)))
        old[str(name)] = copy.deepcopy(donor[name])
    else:
        holder[key] = chance.choice(TEXTS if isinstance(old, str) else NUMBERS)


def as_ubjson(value):
    """Lists of one kind of number become typed arrays, as the library writes them."""

    def counted(text):
        return b"L" + struct.pack(">q", len(text.encode())) + text.encode()

    def code(number):
        return {int: (b"L", "q"), float: (b"D", "d")}.get(type(number))

    if isinstance(value, dict):
        return b"{" + b"".join(counted(key) + as_ubjson(value[key]) for key in value) + b"}"
    if isinstance(value, list):
        if len(kinds := set(map(code, value))) != 1 or None in kinds:
            return b"[" + b"".join(map(as_ubjson, value)) + b"]"
        marker, letter = kinds.pop()
        return b"[$" + marker + b"#L" + struct.pack(f">q{len(value)}{letter}", len(value), *value)
    if code(value):
        return code(value)[0] + struct.pack(">" + code(value)[1], value)
    return b"S" + counted(value) if isinstance(value, str) else b"Z" if value is None else b"T"


def margins_by_hand(model, row):
    """Python checks every index that the kernels would not."""
    margins = model.base_margin.copy()
    for tree, weight, k in zip(model.trees, model.tree_weights, model.tree_classes, strict=True):
        node = 0
        while tree.left[node] >= 0:
            assert tree.feature[node] >= 0 and tree.right[node] == tree.left[node] + 1 > node + 1
            value, codes = row[tree.feature[node]], tree.categories(node)
            left = value < tree.threshold[node] if codes is None else np.floor(value) not in codes
            left = tree.missing_left[node] if np.isnan(value) else left
            node = tree.left[node] if left else tree.right[node]
        margins[k] += weight * tree.value[node]
    return margins


def assert_usable(model):
    X = np.resize(np.float32([np.nan, 0, 1, 5, -1, 0.5, 2]), (4, model.feature_count))
    margins = model.predict(X, output_margin=True).reshape(4, -1)
    model.predict(X), model.importance()
    json.dumps(model.to_xgboost(), allow_nan=False)
    if model.trees:
        expected = [margins_by_hand(model, row) for row in X]
        np.testing.assert_allclose(margins, expected, rtol=1e-6, equal_nan=False)
        assert np.isfinite(margins).all() and np.isfinite(model.contributions(X[:1])).all()
        assert len(list(model.staged_margins(X))) == model.rounds + 1


@pytest.mark.parametrize("encode", [lambda document: json.dumps(document).encode(), as_ubjson])
def test_a_damaged_model_is_refused_or_usable(documents, encode):
    opened = 0
    for seed in range(MUTANTS):
        chance = random.Random(seed)
        document = json.loads(json.dumps(documents[seed % len(documents)]))
        for _ in range(chance.choice([1, 1, 2, 4])):
            mutate(document, chance)
        try:
            model = read_model_file(encode(document)).model
        except Problem as problem:
            assert "\n" not in str(problem)
            continue
        try:
            assert_usable(model)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
        opened += 1
    assert MUTANTS / 5 < opened < MUTANTS * 4 / 5


def test_leaves_whose_sum_overflows_are_refused(documents):
    document = copy.deepcopy(documents[3])
    for tree in document["learner"]["gradient_booster"]["model"]["trees"]:
        tree["split_conditions"] = [2e38] * len(tree["split_conditions"])
    with pytest.raises(Problem, match="leaves are too large"):
        read_model_file(json.dumps(document).encode())


def test_only_text_is_kept_of_a_foreign_objective(documents):
    document = copy.deepcopy(documents[4])
    wanted = copy.deepcopy(document["learner"]["objective"])
    document["learner"]["objective"] |= {"stray": [1.5, float("nan")]}
    assert read_model_file(as_ubjson(document)).model.to_xgboost()["learner"]["objective"] == wanted
