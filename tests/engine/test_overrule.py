import numpy as np
import pytest

from boostscope import engine
from boostscope.engine import HandLeaf, HandSplit

METHODS = [
    {"tree_method": "exact"},
    {"tree_method": "hist", "max_bin": 8},
    {"tree_method": "hist", "grow_policy": "lossguide", "max_leaves": 7},
    {"tree_method": "approx", "max_bin": 8, "objective": "binary:logistic"},
    {"tree_method": "approx", "proposal": "local", "max_bin": 8},
]


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 4))
    y = X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=300) > 0
    X[rng.random(X.shape) < 0.1] = np.nan
    return engine.Data(X, y)


def training(data, settings, choices):
    run = engine.Training(data, engine.Params(**{"max_depth": 3, **settings}), choices=choices)
    run.extend_to(3)
    return run


@pytest.mark.parametrize("settings", METHODS, ids=str)
def test_choosing_what_the_engine_chose_changes_nothing(data, settings):
    plain = training(data, settings, None).model
    tree = plain.trees[1]
    same = HandSplit(int(tree.feature[0]), float(tree.threshold[0]), bool(tree.missing_left[0]))
    overruled = training(data, settings, {(1, 0): {"": same}}).model
    assert np.array_equal(overruled.predict(data.X), plain.predict(data.X))
    assert overruled.trees[1].gain == pytest.approx(tree.gain, rel=1e-5)


@pytest.mark.parametrize("settings", METHODS, ids=str)
def test_any_threshold_is_made_past_gamma_and_the_search_goes_on_below_it(data, settings):
    run = training(data, {**settings, "gamma": 1.5}, {(0, 0): {"": HandSplit(3, 0.123, True)}})
    replay = engine.Replay(run, 0)
    tree, g, h = replay.tree, replay.g.astype(float), replay.h.astype(float)
    left = ~(data.X[:, 3] >= np.float32(0.123))
    scores = [g[rows].sum() ** 2 / (h[rows].sum() + 1) for rows in (left, ~left, left | ~left)]
    assert tree.is_split[0] and tree.gain[0] < 1.5
    assert tree.gain[0] == pytest.approx(scores[0] + scores[1] - scores[2], abs=1e-4)
    for child in (1, 2):
        scans = [replay.candidates(child, feature) for feature in range(4)]
        assert tree.gain[child] == pytest.approx(max(scan.gain[scan.best] for scan in scans))
    # The next round starts from what this tree really predicts.
    after = run.model.predict(data.X, output_margin=True, rounds=1)
    assert engine.Replay(run, 1).tree.sum_g[0] == pytest.approx(
        run.objective.gradients(data.y, after)[0].sum(), abs=1e-3
    )


@pytest.mark.parametrize("settings", METHODS, ids=str)
def test_a_stop_and_a_typed_weight(data, settings):
    choices = {(0, 0): {"L": HandLeaf(), "R": HandLeaf(2.0)}}
    tree = training(data, settings, choices).model.trees[0]
    assert len(tree) == 3 and tree.stop[1] == engine.Stop.BY_HAND
    assert tree.value[1:] == pytest.approx([-0.3 * tree.sum_g[1] / (tree.sum_h[1] + 1), 0.6])


@pytest.mark.parametrize("settings", METHODS, ids=str)
def test_a_leaf_at_the_depth_limit_can_be_split_but_the_rest_stay(data, settings):
    choices = {(0, 0): {"L": HandSplit(1, 0, False)}}
    trees = training(data, {**settings, "max_depth": 1}, choices).model.trees
    assert trees[0].left.tolist() == [1, 3, -1, -1, -1]
    assert set(trees[0].stop[2:]) == {engine.Stop.MAX_DEPTH} and len(trees[1]) == 3


def test_a_split_with_an_empty_side_or_an_unknown_feature_is_not_made(data):
    plain = training(data, METHODS[0], None).model.predict(data.X)
    for split in (HandSplit(0, 99, True), HandSplit(4, 0, True), HandSplit(-1, 0, True)):
        model = training(data, METHODS[0], {(0, 0): {"": split}}).model
        assert np.array_equal(model.predict(data.X), plain)
