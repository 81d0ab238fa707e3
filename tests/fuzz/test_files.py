"""A damaged saved run or model opens and can be shown, or is refused in one line."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost

from boostscope.datasets import built_in
from boostscope.exports.downloads import DOWNLOADS
from boostscope.problem import Problem
from boostscope.runs.imported import import_model
from boostscope.runs.links import read_link
from boostscope.runs.saved import open_saved_run
from boostscope.story.books import own_parameters
from support.fuzzing import check_wording, damage_bytes, damage_document, fuzz
from support.visits import wander

EDITS = "add:1:1:1:50,remove:A,cell:B:2:,split:1:1::2:3:left,weight:2:1:L:1"
LINKS = [{"data": "students", "edits": EDITS}, {"data": "ranking"}, {"data": "three-students"}]
VISITOR = "fuzz"


def damaged(content, chance):
    if chance.random() < 0.1 or not content.startswith(b'{"'):
        return damage_bytes(content, chance)
    return json.dumps(damage_document(json.loads(content), chance)).encode()


@cache
def saved_runs():
    first = json.loads((Path(__file__).parents[1] / "cases/saved-run-version-1.json").read_bytes())
    made = [DOWNLOADS["run"](read_link(query | {"rounds": "2"})) for query in LINKS]
    return [json.dumps(first).encode(), *made]


@fuzz(150)
def test_a_damaged_saved_run(chance):
    try:
        link = open_saved_run(damaged(chance.choice(saved_runs()), chance))
        wander(chance.choice(["walkthrough", "model"]), link, chance, moves=3)
        assert DOWNLOADS[chance.choice(["run", "model", "script"])](link)
    except Problem as problem:
        check_wording(problem)


@cache
def model_files():
    table = built_in("students")
    X, y = table.training.X, np.arange(len(table.training)) % 3
    frame = pd.DataFrame(X, columns=[column.name for column in table.features])
    with_categories = frame.assign(town=pd.Categorical.from_codes(y, ["a", "b", "c"]))
    runs = [
        (frame, {}),
        (frame, {"booster": "dart", "rate_drop": 0.5}),
        (frame, {"booster": "gblinear"}),
        (frame, {"objective": "multi:softprob", "num_class": 3, "num_parallel_tree": 2}),
        (with_categories, {"objective": "count:poisson"}),
    ]
    boosters = [
        xgboost.train(
            {"max_depth": 2, "min_child_weight": 0, "verbosity": 0, "nthread": 1} | settings,
            xgboost.DMatrix(rows, y, enable_categorical=True),
            2,
        )
        for rows, settings in runs
    ]
    return [bytes(each.save_raw(kind)) for each in boosters for kind in ("json", "json", "ubj")]


@fuzz(150)
def test_a_damaged_model(chance):
    try:
        model = import_model(VISITOR, "model", damaged(chance.choice(model_files()), chance))
        query = {"data": "students", "model": model.name}
        query |= chance.choice([{}, {"columns": "order"}, {"upto": "best"}])
        page = chance.choice(["model", "model", "model", "walkthrough"])
        wander(page, read_link(query, own_parameters(page), VISITOR), chance, moves=5)
    except Problem as problem:
        check_wording(problem)
