"""The script is run as written, and the model file is loaded, by the real library."""

import ast
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import xgboost

from boostscope.exports.model_file import model_file, model_of
from boostscope.exports.script import python_script
from boostscope.runs.run import Run
from boostscope.runs.trainings import trained
from boostscope.wording import speaking, text
from support.awkward import awkward_table
from support.library import assert_same_trees, library_predict, library_trees, needs_3_4
from support.scenes import run_of

pytestmark = pytest.mark.filterwarnings("ignore:.*is deprecated:UserWarning")

FOLLOWED = [
    "data=students",
    "data=students&gamma=300&reg_alpha=2&notation=paper",
    "data=students&edits=cell:A:2:3,remove:B,add:1:0::61",
    "data=students&objective=custom&loss_formula=(y-m)^2/2%2Blog(cosh(y-m))%2Babs(m)",
    "data=students&booster=dart&rate_drop=1",
    "data=pima&rounds=4",
    "data=pima&rounds=4&tree_method=hist&max_bin=16&grow_policy=lossguide&max_leaves=5",
    "data=pima&rounds=4&tree_method=hist&sample_weights=balanced",
    "data=pima&rounds=4&tree_method=approx&max_bin=16",
    "data=pima&rounds=40&early_stopping_rounds=2&eval_metric=auc",
    "data=pima&rounds=40&early_stopping_rounds=2&objective=custom",
    "data=penguins&rounds=3",
    "data=outliers&objective=reg:pseudohubererror",
    "data=outliers&objective=reg:absoluteerror",
    "data=counts",
    "data=ranking",
    "data=ranking&objective=rank:pairwise&tree_method=hist",
    "data=moons&rounds=3&missing_share=0.2",
]
LINEAR = ["data=students&booster=gblinear", "data=penguins&booster=gblinear&rounds=3"]
NOT_FOLLOWED = {
    "data=students&edits=stop:1:1:L": "edits",
    "data=students&subsample=0.5": "draws",
    "data=students&booster=dart": "draws",
    "data=students&leaf_method=line_search": "line_search",
    "data=pima&rounds=2&tree_method=approx&proposal=local": "local",
}


def results_of(script):
    names = {}
    with xgboost.config_context(nthread=1):
        exec(script, names)
    return names


@needs_3_4
@pytest.mark.parametrize("query", FOLLOWED + LINEAR)
def test_the_script_grows_the_same_model(query):
    run = run_of(query)
    script = python_script(run)
    assert text("exports.script.differs") not in script
    booster, X = results_of(script)["booster"], run.prepared_table.training.X
    if query not in LINEAR:
        ours = SimpleNamespace(model=model_of(run), params=trained(run).params)
        assert_same_trees(ours, library_trees(booster))
    margins = library_predict(booster, X, output_margin=True)
    np.testing.assert_allclose(model_of(run).predict(X, True), margins, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize(("query", "reason"), NOT_FOLLOWED.items())
def test_a_script_that_cannot_follow_says_so_first_and_still_runs(query, reason):
    run = run_of(query)
    script = python_script(run)
    heading = [f"# {text(f'exports.script.{name}')}" for name in ("differs", reason)]
    assert script.splitlines()[:2] == heading
    assert results_of(script)["booster"].num_boosted_rounds() == run.rounds


def test_names_stay_text_in_a_script_run_from_its_file(tmp_path):
    table = awkward_table()
    with speaking("zh"):
        script = python_script(Run.of(table).changed({"max_depth": 6}))
    names = [column.name for column in table.features]
    assigned = {
        node.targets[0].id: node.value
        for node in ast.parse(script).body
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    }
    assert ast.literal_eval(assigned["FEATURES"]) == names
    assert ast.literal_eval(assigned["TARGET"]) == table.target.name
    (path := tmp_path / "train.py").write_text(script, encoding="utf-8")
    printed = subprocess.check_output([sys.executable, path], encoding="utf-8", cwd=tmp_path)
    used = Run.of(table).changed({"max_depth": 6})
    for tree in model_of(used).trees:
        assert all(f"{names[feature]} < " in printed for feature in tree.feature[tree.is_split])
    assert printed.startswith("树 1")
    assert float(printed.split()[-1]) < 1e-5


@pytest.mark.parametrize("query", FOLLOWED + LINEAR + list(NOT_FOLLOWED))
def test_the_library_predicts_the_same_from_the_model_file(query):
    run = run_of(query)
    booster = xgboost.Booster({"verbosity": 0}, model_file=bytearray(model_file(run)))
    X = run.prepared_table.training.X
    expected = model_of(run).predict(X)
    np.testing.assert_allclose(library_predict(booster, X), expected, rtol=1e-5, atol=1e-5)
