"""A replay shows what training did."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from boostscope import engine
from boostscope.engine import Stop
from boostscope.problem import Problem
from support.library import trained
from support.random_tables import OBJECTIVES, awkward_data, plain_params, random_params, smooth_data

SEARCHES = [("exact", "global"), ("hist", "global"), ("approx", "global"), ("approx", "local")]
EXTRAS = [
    {},
    {"subsample": 0.7, "colsample_bytree": 0.8, "colsample_bylevel": 0.7},
    {"booster": "dart", "rate_drop": 0.5},
    {"leaf_method": "line_search"},
    {"colsample_bynode": 0.5, "max_bin": 6},
]


def replays(method, proposal, seeds=80):
    for seed in range(seeds):
        objective, extra = OBJECTIVES[seed % len(OBJECTIVES)], EXTRAS[seed % len(EXTRAS)]
        try:
            params = random_params(seed, objective, method, proposal=proposal, seed=seed, **extra)
        except Problem:
            continue
        training = trained(awkward_data(seed, objective), params, 3)
        yield engine.Replay(training, seed % 3, seed % training.model.class_count)


def sampled_rows(replay, node):
    rows = replay.rows(node)
    return rows[replay.sampled[rows]]


@pytest.mark.parametrize(("method", "proposal"), SEARCHES)
def test_the_best_candidate_is_the_trees_split(method, proposal):
    splits = 0
    for replay in replays(method, proposal):
        tree = replay.tree
        for node in range(len(tree)):
            best = None
            for feature in replay.features(node):
                found = replay.candidates(node, feature)
                if found.best is not None:
                    assert found.best == np.where(found.allowed, found.gain, -np.inf).argmax()
                    if best is None or found.gain[found.best] > best[0]:
                        fields = found.gain, found.threshold, found.missing_left, found.presence
                        best = (*(field[found.best] for field in fields), feature)
                else:
                    assert not found.allowed.any()
            if tree.stop[node] in (Stop.NONE, Stop.BELOW_GAMMA):
                fields = tree.gain, tree.threshold, tree.missing_left, tree.presence, tree.feature
                assert best == tuple(field[node] for field in fields)
                splits += 1
            elif tree.stop[node] == Stop.NO_GAIN:
                assert tree.gain[node] == (0 if best is None else best[0]) <= 1e-6
    assert splits > 100


@pytest.mark.parametrize(("method", "proposal"), SEARCHES)
def test_sums_come_from_the_rows(method, proposal):
    for replay in replays(method, proposal, seeds=40):
        tree, pairs = replay.tree, np.array([replay.g, replay.h], dtype=float)
        for node in range(min(len(tree), 7)):
            rows = sampled_rows(replay, node)
            total = pairs[:, rows].sum(axis=1)
            assert_allclose([tree.sum_g[node], tree.sum_h[node]], total, 1e-9, 1e-9)
            found, values = replay.candidates(node, 0), replay.data.X[rows, :1]
            left = np.where(np.isnan(values), found.missing_left, values < found.threshold)
            assert_allclose([found.left_g, found.left_h], pairs[:, rows] @ left, 1e-9, 1e-9)
            assert_allclose([found.right_g, found.right_h], pairs[:, rows] @ ~left, 1e-9, 1e-9)


@pytest.mark.parametrize(("method", "proposal"), SEARCHES)
def test_margins_move_by_the_leaves_and_leaves_say_why_they_stopped(method, proposal):
    for replay in replays(method, proposal, seeds=40):
        tree, params, k = replay.tree, replay.params, replay.class_index
        leaves = tree.leaves_of(replay.data.X)
        for leaf in np.flatnonzero(tree.is_leaf):
            assert_array_equal(replay.rows(leaf), np.flatnonzero(leaves == leaf))
        if params.booster == "gbtree":
            moved = replay.margins_before[:, k] + tree.value[leaves]
            assert_array_equal(replay.margins_after[:, k], moved)
        assert_array_equal(tree.stop == Stop.NONE, tree.left >= 0)
        assert_array_equal(tree.stop == Stop.MAX_DEPTH, tree.depth == (params.max_depth or -1))
        assert (tree.gain[tree.pruned | (tree.stop == Stop.BELOW_GAMMA)] < params.gamma).all()
        assert (tree.stop != Stop.MAX_LEAVES).all() or tree.is_leaf.sum() == params.max_leaves
        for node in range(len(tree)):
            assert tree.weight[node] == engine.leaf_weight(
                tree.sum_g[node], tree.sum_h[node], params
            )


def test_candidates_come_in_the_order_of_the_scans():
    data = engine.Data([[1], [2], [4], [np.nan]], [1, 2, 3, 9])
    params = engine.Params(tree_method="exact", min_child_weight=2, reg_lambda=0, base_score=0)
    found = engine.Replay(trained(data, params, 1), 0).candidates(0, 0)
    assert_allclose(found.threshold, [1.5, 3, 8, 3, 1.5, 0], atol=2e-6)
    assert found.missing_left.tolist() == [False] * 3 + [True] * 3
    assert found.presence.tolist() == [False, False, True] * 2
    assert found.allowed.tolist() == [False, True, False, False, True, False]
    assert found.gain[2] == pytest.approx(6**2 / 3 + 9**2 / 1 - 15**2 / 4)


def test_the_exact_curve_behind_a_binned_one():
    data, params = smooth_data(0, missing=0.1), engine.Params(max_bin=4)
    binned = engine.Replay(trained(data, params, 1), 0)
    exact = engine.Replay(trained(data, replace(params, tree_method="exact"), 1), 0)
    assert_array_equal(binned.candidates(0, 0, "exact").gain, exact.candidates(0, 0).gain)
    assert_array_equal(exact.candidates(0, 0, "hist").gain, binned.candidates(0, 0).gain)
    assert binned.candidates(0, 0).gain.max() < exact.candidates(0, 0).gain.max()


def test_a_histogram_is_the_sum_of_its_childrens():
    replay = engine.Replay(trained(smooth_data(0, missing=0.2), engine.Params(max_bin=8), 2), 1)
    parent, left, right = (replay.histogram(node, 1) for node in range(3))
    for field in ("g", "h", "count", "missing_g", "missing_h", "missing_count"):
        assert_allclose(getattr(left, field) + getattr(right, field), getattr(parent, field))
    values = replay.data.X[:, 1]
    assert_array_equal(parent.count, np.histogram(values, [-99, *parent.cuts])[0])
    assert parent.missing_count == np.isnan(values).sum()
    heavier = 1 + (replay.tree.sum_h[2] >= replay.tree.sum_h[1])
    assert [node for node in range(3) if replay.subtracted(node)] == [heavier]


def naive_cuts(values, weights, max_bin):
    """The first value at which the running weight exceeds each share of the total."""
    distinct = np.unique(values)
    running = np.array([weights[values <= value].sum() for value in distinct])
    chosen = [0]
    for share in range(1, max_bin):
        first = np.argmax(running > share * running[-1] / max_bin)
        chosen.append(share if len(distinct) <= max_bin else max(first, chosen[-1] + 1))
    return distinct[[index for index in chosen[1:] if index < len(distinct)]]


def test_the_local_proposal_against_a_naive_search():
    data = smooth_data(3, weighted=True)
    params = engine.Params(tree_method="approx", proposal="local", max_bin=5, max_depth=4)
    replay = engine.Replay(trained(data, params, 2), 1)
    tree, g, h = replay.tree, replay.g.astype(float), replay.h.astype(float)
    for node in np.flatnonzero(tree.is_split):
        rows, options = replay.rows(node), []
        for feature, values in enumerate(data.X[rows].T):
            for cut in naive_cuts(values, (h * data.weights)[rows], 5):
                sides = rows[values < cut], rows[values >= cut]
                if min(h[side].sum() for side in sides) >= 1:
                    scores = sum(g[side].sum() ** 2 / (h[side].sum() + 1) for side in sides)
                    options.append((-round(scores, 6), feature, cut))
        assert min(options)[1:] == (tree.feature[node], tree.threshold[node])


def test_a_local_proposal_is_the_global_one_of_the_nodes_own_rows():
    objective = "binary:logistic"
    params = engine.Params(objective=objective, tree_method="approx", proposal="local", max_bin=6)
    replay = engine.Replay(trained(smooth_data(1, objective, missing=0.1), params, 3), 2)
    assert_array_equal(replay.cuts(0, 0), replay.cuts(0, 0, "global"))
    assert not np.array_equal(replay.cuts(1, 0), replay.cuts(1, 0, "global"))
    for node in np.flatnonzero(replay.tree.is_split):
        rows = replay.rows(node)
        alone = trained(
            engine.Data(replay.data.X[rows], replay.data.y[rows]),
            engine.Params(tree_method="approx", max_bin=6),
            1,
            objective=lambda y, margin, rows=rows: (replay.g[rows], replay.h[rows]),
        )
        assert_array_equal(replay.cuts(node, 0), engine.Replay(alone, 0).cuts(0, 0))


@pytest.mark.parametrize("objective", ["rank:pairwise", "rank:ndcg"])
def test_a_querys_pairs_add_up_to_g_and_h(objective):
    data = smooth_data(0, objective, weighted=True)
    replay = engine.Replay(trained(data, plain_params(objective), 3), 2)
    pairs, rows = replay.query_pairs(2), slice(*data.query_starts[2:4])
    assert (data.y[pairs.better] > data.y[pairs.worse]).all()
    assert_allclose(pairs.push, (pairs.s - 1) * pairs.delta, 1e-6)

    def summed(sign, amounts):
        up, down = (np.bincount(side, amounts, 300)[rows] for side in (pairs.better, pairs.worse))
        return (up + sign * down) * pairs.factor * pairs.weight

    assert_allclose(replay.g[rows], summed(-1, pairs.push), 1e-5, 1e-6)
    assert_allclose(replay.h[rows], summed(1, pairs.curvature), 1e-5, 1e-6)


def test_coordinate_steps_lead_from_one_round_to_the_next():
    data = smooth_data(0, "multi:softprob", missing=0.1, weighted=True)
    params = plain_params("multi:softprob", booster="gblinear", reg_lambda=0.1, reg_alpha=0.01)
    training = trained(data, params, 3)
    replay = engine.LinearReplay(training, 2, 1)
    steps, inputs = replay.steps, np.column_stack([np.ones(300), np.nan_to_num(data.X)])
    assert [step.feature for step in steps] == [None, 0, 1, 2, 3, 4]
    assert [step.weight_after for step in steps] == np.roll(
        training.model.coefficients[1], 1
    ).tolist()
    assert_array_equal(steps[0].margins_before, replay.margins_before[:, 1])
    assert_array_equal(steps[-1].margins_after, replay.margins_after[:, 1])
    assert steps[1].reg_lambda == pytest.approx(0.1 * data.weights.sum())
    for step, x in reversed(list(zip(steps, inputs.T, strict=True))):
        assert_allclose(
            [step.sum_gx, step.sum_hxx], [step.g_before @ x, replay.h @ x**2], 1e-4, 1e-5
        )
        assert_allclose(step.g_after - step.g_before, replay.h * x * step.step, atol=1e-6)
        assert_allclose(step.margins_after - step.margins_before, x * step.step, atol=1e-6)


def test_questions_about_what_does_not_exist():
    training = trained(smooth_data(0), engine.Params(max_depth=1), 1)
    linear = trained(smooth_data(0), engine.Params(booster="gblinear"), 1)
    replay = engine.Replay(training, 0)
    for ask, words in [
        (lambda: engine.Replay(training, 1), "round 1"),
        (lambda: engine.Replay(training, 0, 1), "class 1"),
        (lambda: replay.rows(3), "node 3"),
        (lambda: replay.candidates(0, -1), "feature -1"),
        (lambda: replay.histogram(0, 5), "feature 5"),
        (lambda: replay.cuts(0, 0, "both"), "proposal"),
        (lambda: replay.query_pairs(0), "does not rank"),
        (lambda: engine.Replay(linear, 0), "no trees"),
        (lambda: engine.LinearReplay(training, 0), "grows trees"),
    ]:
        with pytest.raises(Problem, match=words):
            ask()


@pytest.mark.parametrize("settings", [{}, {"booster": "dart", "rate_drop": 0.5}])
def test_margins_are_the_same_in_whatever_order_rounds_are_replayed(settings):
    rng = np.random.default_rng(0)
    data = engine.Data(rng.normal(size=(300, 4)), rng.integers(0, 3, 300))
    params = engine.Params(objective="multi:softprob", num_class=3, **settings)
    training = engine.Training(data, params)
    training.extend_to(8)
    for number in (0, 1, 1, 5, 7, 2, 3):
        replay = engine.Replay(training, number)
        for margins, rounds in [
            (replay.margins_before, number),
            (replay.margins_after, number + 1),
        ]:
            assert np.array_equal(margins.T, training.model.margins(data.X, rounds))
