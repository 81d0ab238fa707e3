"""Every case in tests/cases, and the figures of the well-known Pima tutorial."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from boostscope import engine
from boostscope.datasets import built_in
from boostscope.problem import Problem
from support.library import assert_same_trees, trained

CASES = {
    case["id"]: case
    for name in ("confusions.json", "worked-examples.json")
    for case in json.loads((Path(__file__).parents[1] / "cases" / name).read_text("utf-8"))
}


def data_of(rows):
    cells = np.array(rows, dtype=float)
    return engine.Data(cells[:, :-1], cells[:, -1])


def observations(case, training):
    """How to work out each thing that a case may expect."""
    model, data, expect, names = training.model, training.data, case["expect"], case["columns"]
    tree, replay = model.trees[0], engine.Replay(training, 0)
    sides = [tree.left[0], tree.right[0]]

    def gain_with(missing_left):
        found = replay.candidates(0, tree.feature[0])
        return found.gain[
            (found.threshold == tree.threshold[0]) & (found.missing_left == missing_left)
        ].item()

    def squared_error(rounds):
        return ((model.predict(data.X, rounds=rounds) - data.y) ** 2).sum()

    def stopped():
        held_out, patience = data_of(expect["validation_rows"]), expect["early_stopping_rounds"]
        return trained(data, training.params, 50, held_out=held_out, early_stopping_rounds=patience)

    def row_at_threshold():
        return next(row[:1] for row in case["rows"] if np.float32(row[0]) == tree.threshold[0])

    return {
        "base_score": lambda: model.base_score,
        "margins": lambda: model.predict(data.X, output_margin=True),
        "predictions": lambda: model.predict(data.X),
        "probe_predictions": lambda: model.predict(np.array(expect["probe_rows"], dtype=float)),
        "G_left": lambda: tree.sum_g[sides[0]],
        "G_right": lambda: tree.sum_g[sides[1]],
        "H_left": lambda: tree.sum_h[sides[0]],
        "H_right": lambda: tree.sum_h[sides[1]],
        "paper_gain": lambda: tree.gain[0] / 2,
        "raw_weights": lambda: tree.weight[sides],
        "gain_rebuilt_from_leaves": lambda: (
            tree.value[sides] ** 2 @ (tree.sum_h[sides] + training.params.reg_lambda)
        ),
        "gain_missing_left": lambda: gain_with(True),
        "gain_missing_right": lambda: gain_with(False),
        "float64_comparison_goes_left": lambda: row_at_threshold()[0] < float(tree.threshold[0]),
        "xgboost_goes_left": lambda: tree.leaves_of([row_at_threshold()])[0] == sides[0],
        "importance": lambda: [model.importance(kind) for kind in expect["importance"]],
        "sklearn_feature_importances": lambda: (
            model.importance("gain") / model.importance("gain").sum()
        ),
        "total_gain": lambda: model.importance("total_gain").sum(),
        "sse_before": lambda: squared_error(0),
        "sse_after": lambda: squared_error(model.rounds),
        "h_per_row": lambda: replay.h,
        "textbook_h": lambda: replay.h / 2,
        "mean_target_per_leaf": lambda: [data.y[replay.rows(side)].mean() for side in sides],
        "validation_rmse": lambda: stopped().curve(held_out=True)[1:],
        "best_iteration": lambda: stopped().best_round,
        "trees_built": lambda: stopped().rounds,
        "sklearn_predictions": lambda: model.predict(data.X, rounds=stopped().best_round + 1),
    }, names[:-1]


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "rows" in case])
def test_case(name):
    case = CASES[name]
    assert case["columns"][-1] == case["target"]
    inputs = {"change", "variants", "probe_rows", "validation_rows", "early_stopping_rounds"}
    for expect in [case["expect"], *case["expect"].get("variants", [])]:
        params = engine.Params(**case["params"] | expect.get("change", {}))
        training = trained(data_of(case["rows"]), params, case["rounds"])
        observe, names = observations(case, training)
        assert_same_trees(training, expect["trees"], names)
        for key in expect.keys() - inputs - {"trees"}:
            wanted = expect[key]
            if key == "importance":
                wanted = [[by_name[name] for name in names] for by_name in wanted.values()]
            np.testing.assert_allclose(float_array(observe[key]()), wanted, 1e-6, 1e-6, err_msg=key)


def float_array(values):
    return np.asarray(values, dtype=float)


@pytest.mark.parametrize("name", ["non-ascii-names", "punctuation-in-names"])
def test_column_names_never_reach_the_model(name):
    pandas = pytest.importorskip("pandas")
    case = CASES[name]
    table = pandas.DataFrame({column: [1.0, 2, 3, 4] for column in case["columns"]})
    X, y = table.drop(columns=case["target"]), table[case["target"]]
    params = engine.Params(**case["params"])
    assert engine.train(X, y, params).to_xgboost() == engine.train(X.values, y, params).to_xgboost()


@pytest.mark.parametrize("labels", [[1, 2], [-1, 1], ["pass", "fail"]])
def test_labels_not_zero_based(labels):
    params = engine.Params(**CASES["labels-not-zero-based"]["params"])
    with pytest.raises(Problem, match=r"labels from 0 to 1|y must hold numbers"):
        engine.train([[1], [2]], labels, params)


class TestPimaTutorial:
    params = engine.Params(
        objective="binary:logistic", tree_method="exact", max_depth=3, eta=0.1, base_score=0.5
    )

    @pytest.fixture
    def parts(self):
        table = built_in("pima")
        return [engine.Data(rows.X, rows.y) for rows in (table.training, table.held_out)]

    def test_accuracy(self, parts):
        data, held_out = parts
        model = trained(data, self.params, 100).model
        assert (((model.predict(held_out.X) > 0.5) == held_out.y).sum(), held_out.row_count) == (
            198,
            254,
        )

    def test_early_stopping(self, parts):
        params = replace(self.params, eval_metric="logloss")
        training = trained(parts[0], params, 100, held_out=parts[1], early_stopping_rounds=10)
        assert (training.best_round, training.rounds, training.stopped_early) == (32, 43, True)
        assert training.curve(held_out=True)[33] == approx(0.487297, abs=5e-7)

    def test_importance(self, parts):
        X, y = np.vstack([part.X for part in parts]), np.hstack([part.y for part in parts])
        model, glucose, bmi = engine.train(X, y, self.params, 100), 1, 5
        assert model.importance("weight")[[bmi, glucose]].tolist() == [122, 103]
        assert model.importance("gain").argmax() == glucose
