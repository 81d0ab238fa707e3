"""A run with nothing to learn, or with extreme numbers, says truly why nothing happens."""

import re
from dataclasses import replace

import numpy as np
import pytest

from boostscope.cli import main
from boostscope.datasets.table import FOR_QUERIES, rows_from
from boostscope.exports.allowance import Allowance
from boostscope.exports.binding import Binding
from boostscope.exports.script import python_script
from boostscope.runs.links import Link
from boostscope.runs.position import Position
from boostscope.runs.run import Run
from boostscope.runs.saved import open_saved_run, saved_run
from boostscope.story.printout import printout
from boostscope.story.walkthrough import chapter_at
from boostscope.wording import speaking
from support.library import VERSION
from support.scenes import check_chapter, sentence_of
from support.tables import plain_table

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def run_on(x, y, classes="", weights=None, **settings):
    table = plain_table(x, y, classes, row_names=list("ABC"[: len(y)]))
    table = replace(
        table, training=replace(table.training, weights=weights and np.float32(weights))
    )
    usual = {"rounds": 2, "max_depth": 1, "sample_weights": "table" if weights else "equal"}
    return Run.of(table).changed(usual | settings)


X, Y = np.array([1, 2, 3]), np.array([1, 2, 9])
FREE = {"reg_lambda": 0, "min_child_weight": 0}
# Each run, and what its steps must say.
CASES = {
    "one row": (
        run_on([1], [5]),
        {
            "stop": "it has 1 row, so there is nothing to split",
            "weight": "The only leaf gets the weight 0",
            "lambda": "every weight is 0 already",
            "eta": "this tree adds nothing",
            "route": "The tree is a single leaf",
            "loss": "RMSE stays at 0",
        },
    ),
    "constant target": (
        run_on(X, [5, 5, 5]),
        {"stop": "the g of all its 3 rows is 0", "residuals": "Every residual is 0"},
    ),
    "only ones": (run_on(X, [1, 1, 1], "ab"), {"prediction": "exactly 1 has no finite margin"}),
    "only zeros": (run_on(X, [0, 0, 0], "ab"), {"prediction": "exactly 0 has no finite margin"}),
    "one class of three": (run_on(X, [1, 1, 1], "abc"), {"prediction": "a among the rows is 0."}),
    "all missing": (
        run_on(X * np.nan, Y),
        {
            "stop": "missing in all of its 3 rows",
            "weight": "The G of its 3 rows is zero",
            "residuals": "adds 0 to every row. Their mean size stays at 3.333",
        },
    ),
    "never splits": (
        run_on(X, Y, gamma=1000, base_score=0),
        {"lambda": "That of the only leaf is 3 instead of 4", "route": "It adds +0.9"},
    ),
    "eta of 0": (run_on(X, Y, eta=0), {"eta": "Learning needs an η above 0"}),
    "eta of 9": (run_on(X, Y, eta=9), {"eta": "overshoots", "residuals": "steps past"}),
    "no row drawn": (
        run_on(X, Y, subsample=0.001, **FREE),
        {"leaf": "an H of 0", "stop": "no row to learn from", "weight": "Its H is 0"},
    ),
    "rows of weight 0": (
        run_on(X, Y, weights=[0, 0, 1], base_score=0, tree_method="exact", **FREE),
        {"slope": "A has g = −1.", "stop": "one side with an H of 0"},
    ),
    "no curvature": (run_on(X, [1, 0, 1], "ab", base_score=0.5, eta=100, **FREE), {}),
    "huge features": (run_on(X * 1e30, Y), {"winner": "×10³⁰” wins with a gain of 20.83"}),
    "tiny features": (run_on(X * 1e-30, Y), {"winner": "×10⁻³⁰” wins with a gain of 20.83"}),
    "huge targets": (run_on(X, Y * 1e30), {"stop": "too large for XGBoost’s 32-bit numbers"}),
    "large targets": (run_on(X, Y * 5e18), {"winner": "only because larger gains overflow"}),
    "only a penalty of α": (
        run_on(X, [5, 5, 5], base_score=0, reg_lambda=0, reg_alpha=1),
        {"stop": "paying α twice"},
    ),
    "tiny targets": (run_on(X, Y * 1e-30), {"stop": "no split improves it by more than 1×10⁻⁶"}),
    "small targets": (run_on(X, Y * 1e-4), {"stop": "no split improves it by more than 1×10⁻⁶"}),
    "huge weights": (run_on(X, Y, weights=[1e30] * 3), {"winner": "a gain of 3.75×10³¹"}),
    "tiny weights": (run_on(X, Y, weights=[1e-30] * 3), {"stop": "H below 1 (min_child_weight)"}),
}
ONE_BIN = [("rows of weight 0", "hist"), ("rows of weight 0", "approx"), ("tiny weights", "approx")]


def sentences(run, round_number=1):
    chapter = chapter_at(run, Position(round_number))
    return {step.name: sentence_of(chapter.scene(at)) for at, step in enumerate(chapter.steps)}


@pytest.mark.parametrize("method", ["exact", "hist", "approx"])
@pytest.mark.parametrize("name", CASES)
def test_every_step_is_whole_and_says_why(name, method):
    run, expected = CASES[name]
    run = run.changed({"tree_method": method})
    check_chapter(run, 1)
    with speaking("zh"):
        check_chapter(run, 1 if method == "exact" else 2, 3)
    # Bins are made by weight, and so little of it makes only one.
    if (name, method) in ONE_BIN:
        expected = {"stop": "its 3 rows differ, but share one bin"}
    said = sentences(run)
    assert {step: said[step] for step in expected if expected[step] not in said[step]} == {}


def test_the_linear_booster_says_why_a_missing_feature_gets_no_coefficient():
    said = sentences(run_on(X * np.nan, Y, booster="gblinear"))["feature-0"]
    assert said.startswith("The coefficient of x stays at 0. Its rows give it next to no curvature")


def test_a_query_whose_rows_are_all_as_relevant_has_no_pairs():
    table = run_on(X, [1, 1, 1]).table
    rows = replace(table.training, queries=np.zeros(3, np.intp))
    said = sentences(Run.of(replace(table, training=rows, objectives=FOR_QUERIES)).changed(FREE))
    assert "A is in none" in said["pair"] and "Its H is 0" in said["weight"]
    assert said["resort"].startswith("No margin of query 1 moves")


def test_a_tree_a_thousand_levels_deep_is_printed():
    rows = rows_from(np.column_stack([np.arange(1024), np.arange(1024) % 2]))
    table = replace(run_on(X, Y).table, training=rows)
    run = Run.of(table).changed({"rounds": 1, "max_depth": 0, "max_bin": 1024, **FREE})
    assert sum("gain" in line for line in printout(run)) == 1023


def test_a_vanishing_h_is_shown_as_the_floor_that_it_is():
    assert "uses a floor: h = 1×10⁻¹⁶" in sentences(CASES["no curvature"][0], 2)["parabola"]


@pytest.mark.parametrize("name", CASES)
def test_the_printout_and_the_files_agree_with_the_steps(name, capsys):
    run, expected = CASES[name]
    assert expected.get("stop", " 1 of 2") in "\n".join(printout(run))
    assert Binding(run, for_clicks=Allowance(1, 0, 0)).has_every_step
    assert sentences(open_saved_run(saved_run(Link(run))).run) == sentences(run)
    script = python_script(run)
    if VERSION >= (3, 4) and "CANNOT GROW THE SAME TREES" not in script:
        exec(script, scope := {})
        np.testing.assert_allclose(scope["margins"], scope["EXPECTED"], rtol=1e-5)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x,y\n1,5\n", "fewer than two different values"),
        ("x,label\n1,yes\n2,yes\n", "nothing to predict"),
        ("x,y\nNA,1\nNA,2\nNA,9\n", "No column is left to predict “y” from"),
    ],
)
def test_a_file_with_nothing_to_learn_is_refused_with_the_cause(content, cause, tmp_path):
    (path := tmp_path / "table.csv").write_text(content)
    with pytest.raises(SystemExit, match=re.escape(cause)):
        main(["train", str(path)])
