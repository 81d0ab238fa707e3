"""Bad settings and bad tables get a sentence that names the cause."""

import copy
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from boostscope import engine
from boostscope.problem import Problem
from boostscope.wording import messages_in
from support.library import trained
from support.random_tables import plain_params, smooth_data

X, Y = [[1.0], [2.0], [3.0]], [0, 1, 1]
NAN, INF = float("nan"), float("inf")


@pytest.mark.parametrize(
    "settings",
    [
        {"depth": 3},
        {"learning_rate": 0.1},
        {"eta": "0.1"},
        {"eta": NAN},
        {"eta": -0.1},
        {"gamma": INF},
        {"gamma": None},
        {"reg_lambda": 1e39},
        {"max_depth": 2.5},
        {"max_depth": True},
        {"max_depth": 10**400},
        {"max_bin": 1},
        {"subsample": 0},
        {"subsample": 1.1},
        {"one_drop": "yes"},
        {"tree_method": "gpu_hist"},
        {"objective": ["reg:squarederror"]},
        {"max_depth": 0, "tree_method": "exact"},
        {"colsample_bynode": 0.5, "tree_method": "exact"},
        {"base_score": 1, "objective": "binary:logistic"},
        {"base_score": 0, "objective": "count:poisson"},
        {"num_class": 1, "objective": "multi:softprob"},
        {"num_class": 3},
        {"leaf_method": "line_search", "booster": "gblinear"},
        {"leaf_method": "line_search", "objective": "rank:ndcg"},
    ],
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(Problem, match=next(iter(settings))):
        engine.Params(**settings)


def test_settings_are_plain_values():
    params = engine.Params(max_depth=np.float64(3), gamma=np.int8(2), one_drop=1)
    assert [repr(v) for v in (params.max_depth, params.gamma, params.one_drop)] == [
        "3",
        "2.0",
        "True",
    ]
    assert len({params, copy.copy(params), pickle.loads(pickle.dumps(params))}) == 1


@pytest.mark.parametrize(
    "context",
    [
        {"tree_method": "exact"},
        {"objective": "binary:logistic"},
        {"booster": "gblinear"},
        {"objective": "rank:ndcg", "tree_method": "approx"},
    ],
)
def test_a_setting_that_does_not_apply_changes_nothing(context):
    data = smooth_data(0, context.get("objective", "reg:squarederror"))
    expected = trained(data, engine.Params(**context), 3).model.predict(data.X)
    idle = [s for s in engine.SETTINGS.values() if not s.applies(engine.Params(**context))]
    assert idle
    for setting in idle:
        values = {float: 0.5, int: 2, bool: not setting.default, str: (None, *setting.choices)[-1]}
        try:
            params = engine.Params(**context | {setting.name: values[setting.kind]})
        except Problem:
            continue
        assert (trained(data, params, 3).model.predict(data.X) == expected).all(), setting.name


@pytest.mark.parametrize(
    ("objective", "arguments", "words"),
    [
        (None, {"X": [[1, 2], [3, -INF], [5, 6]]}, "row 2, column 2"),
        (None, {"X": [[1], [NAN], [1e39]]}, "row 3, column 1"),
        (None, {"X": [1, 2, 3]}, "rows and columns"),
        (None, {"X": [[1], [2, 3], [4]]}, "X must hold numbers"),
        (None, {"X": [["a"], ["b"], ["c"]]}, "X must hold numbers"),
        (None, {"X": np.empty((0, 2)), "y": []}, "0 rows"),
        (None, {"y": [0, None, 1]}, "Row 2 has no label"),
        (None, {"y": [0, 1, INF]}, "row 3"),
        (None, {"y": [0, 1]}, "3 rows"),
        (None, {"y": [0, 1e30, -1e30], "weights": [1e30] * 3}, "too large"),
        (None, {"weights": [1, -1, 1]}, "row 2"),
        (None, {"weights": [0, 0, 0]}, "Every weight"),
        (None, {"queries": [7, 8, 7]}, "query 7 .* row 3"),
        (None, {"queries": [7, NAN, 8]}, "Row 2"),
        (None, {"rounds": -1}, "rounds"),
        (None, {"params": {"eta": 1}}, "Params"),
        (None, {"early_stopping_rounds": 2}, "held-out"),
        (None, {"held_out": ([[1, 2]], [1])}, "held-out rows: .* 1 features"),
        (None, {"objective": lambda y, m: (m, y - 1)}, "h = -1 in row 1"),
        (None, {"objective": lambda y, m: (1 / (y - 1), 1)}, "g = inf in row 2"),
        (None, {"objective": lambda y, m: (m, np.log(-y))}, "h = -inf in row 1"),
        (None, {"objective": lambda y, m: m}, "g and h"),
        ("custom", {}, "function"),
        ("count:poisson", {"objective": lambda y, m: (m, 1)}, "choose one"),
        ("binary:logistic", {"y": [0, 1, 2]}, "row 3 is 2"),
        ("multi:softprob", {"y": [0, 1.5, 2]}, "row 2 is 1.5"),
        ("multi:softprob", {"held_out": (X, [0, 1, 3])}, "held-out rows: .* row 3"),
        ("count:poisson", {"y": [0, -1, 2]}, "row 2"),
        ("count:poisson", {"y": [0, 0, 0]}, "base_score"),
        ("rank:ndcg", {}, "query"),
        ("rank:ndcg", {"queries": [1, 1, 1], "y": [0, 1, 40]}, "row 3"),
        ("rank:ndcg", {"queries": [1, 1, 1], "weights": [1, 2, 1]}, "row 2"),
    ],
)
def test_bad_input_is_named(objective, arguments, words):
    params = plain_params(objective or "reg:squarederror")
    with pytest.raises(Problem, match=words):
        engine.train(**{"X": X, "y": Y, "params": params} | arguments)


def test_predictions_check_their_input_too():
    model = engine.train(X, Y, rounds=2)
    for call in (model.predict, model.contributions, model.trees[0].leaves_of):
        with pytest.raises(Problem, match="have 2"):
            call([[1, 2]])
        for rows in (1, 5000):
            with pytest.raises(Problem, match=f"row {rows}, column 1"):
                call([[0]] * (rows - 1) + [[INF]])
    with pytest.raises(Problem, match="rounds"):
        model.predict(X, rounds=3)


def test_messages_and_their_uses_match():
    sources = "".join(f.read_text("utf-8") for f in Path(engine.__file__).parent.rglob("*.py"))
    assert set(re.findall(r'"engine\.(\w+)"', sources)) == set(messages_in("engine"))


def run_with_cache(folder, code):
    environment = os.environ | {"XDG_CACHE_HOME": str(folder)}
    command = [sys.executable, "-c", f"from boostscope import engine; import sys; {code}"]
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, check=True
    ).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache by XDG_CACHE_HOME")
class TestCache:
    def test_old_folders_are_cleared(self, tmp_path):
        kernels = tmp_path / "boostscope" / "kernels"
        for age in range(20):
            (kernels / f"old{age}").mkdir(parents=True)
            os.utime(kernels / f"old{age}", (0, 1000 - age))
        code = "engine.leaf_weight(1, 1, engine.Params()); print(engine.is_compiled())"
        assert run_with_cache(tmp_path, code).strip() == "False"
        assert {path.name for path in kernels.glob("old*")} == {f"old{n}" for n in range(15)}
        assert list(kernels.rglob("gain.*.nbc"))

    def test_no_writable_folder_and_no_heavy_imports(self, tmp_path):
        (tmp_path / "file").touch()
        heavy = "{'pandas', 'xgboost', 'lightgbm', 'sklearn'} & set(sys.modules)"
        code = f"print(engine.leaf_weight(6, 2, engine.Params()), {heavy})"
        assert run_with_cache(tmp_path / "file", code).strip() == "-2.0 set()"

    def test_a_first_tree_warms_it(self):
        engine.train(X, Y, engine.Params(tree_method="exact"))
        assert engine.is_compiled()
