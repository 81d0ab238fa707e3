"""A model from the library on the Model page: alone, with its table, and replayed."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import xgboost
from pytest import approx
from sklearn.metrics import log_loss

from boostscope.datasets import Column, Table, built_in
from boostscope.datasets.table import FOR_NUMBERS, rows_from
from boostscope.problem import Problem
from boostscope.runs import shelves
from boostscope.runs.imported import import_model
from boostscope.runs.likeness import likeliest_run
from boostscope.runs.links import run_link
from boostscope.runs.memory import FOR_BUILT_IN, FOR_UPLOADS
from boostscope.story import walkthrough
from boostscope.story.batches import batch_of
from boostscope.story.model.book import open_chapter
from boostscope.story.model.imported import imported_in
from boostscope.story.model.subject import margins_of
from support.library import needs_3_4
from support.model_page import VISITOR, check_every_stage, column, link_of, scene_of
from support.scenes import number, sentence_of

WITH_ROWS = ["file", "curves", "quality", "importance", "trees", "row", "shap", "replay"]


def imported(booster, kind="ubj"):
    return f"model={import_model(VISITOR, 'mine', bytes(booster.save_raw(kind))).name}"


def trained_on(name, rounds=4, **settings):
    table = built_in(name)
    names = [each.name.upper().replace(" ", "_") for each in table.features]
    rows = table.training
    matrix = xgboost.DMatrix(rows.X, rows.y, feature_names=names, qid=rows.queries)
    return xgboost.train({"nthread": 1, "verbosity": 0, **settings}, matrix, rounds)


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        ("pima", {"objective": "binary:logitraw", "num_parallel_tree": 2}),
        ("pima", {"objective": "binary:hinge"}),
        ("pima", {"objective": "reg:logistic", "booster": "gblinear"}),
        (
            "penguins",
            {"objective": "multi:softmax", "num_class": 3, "booster": "dart", "rate_drop": 0.5},
        ),
        ("students", {"objective": "reg:gamma"}),
        ("ranking", {"objective": "rank:ndcg"}),
    ],
)
def test_every_stage_with_its_table_and_without(data, settings):
    model = imported(trained_on(data, **settings))
    stages = [name for name in WITH_ROWS if name != "trees" or "gblinear" not in settings.values()]
    assert check_every_stage(f"data={data}&{model}") == stages
    alone = [name for name in stages if name not in ("curves", "quality", "replay")]
    assert check_every_stage(f"data=wave&{model}") == alone


@pytest.mark.parametrize("settings", [{}, {"booster": "dart", "rate_drop": 0.5}], ids=str)
@pytest.mark.parametrize(
    ("data", "task"),
    [
        ("pima", {"objective": "binary:logistic"}),
        ("penguins", {"objective": "multi:softprob", "num_class": 3, "num_parallel_tree": 2}),
    ],
)
def test_each_point_of_the_curve_is_the_loss_of_the_first_rounds(data, task, settings):
    booster, rows = trained_on(data, **task, **settings), built_in(data).training
    matrix = xgboost.DMatrix(rows.X, feature_names=booster.feature_names)
    staged = [booster.predict(matrix, iteration_range=(0, end)) for end in range(1, 5)]
    grid = scene_of(f"data={data}&zeros_missing=false&{imported(booster)}&stage=curves").panels[1]
    assert column(grid, 1)[1:] == approx([log_loss(rows.y, p) for p in staged], abs=1e-4)


def test_a_model_without_rounds_and_one_with_very_many():
    assert check_every_stage(f"data=wave&{imported(trained_on('students', 0))}") == [
        "file",
        "importance",
        "row",
        "shap",
    ]
    query = f"data=wave&{imported(trained_on('students', 501, max_depth=1))}"
    assert check_every_stage(query) == [
        "file",
        "importance",
        "trees",
        "trees",
        "row",
        "row",
        "shap",
    ]
    assert scene_of(f"{query}&stage=trees&round=501").values["number"] == "501"


def test_categories_are_matched_by_name_whatever_the_order_of_columns():
    random = np.random.default_rng(0)
    towns, size = (
        random.choice(["Bath", "Cork", "Delft", "Essen", "Faro"], 200),
        random.normal(size=200),
    )
    y = size + 3 * np.isin(towns, ["Cork", "Faro"])
    order = ["Faro", "Bath", "Essen", "Delft", "Cork"]
    frame = pd.DataFrame({"town": pd.Categorical(towns, order), "size": size})
    matrix = xgboost.DMatrix(frame, y, enable_categorical=True)
    booster = xgboost.train({"max_depth": 2, "nthread": 1}, matrix, 3)
    model = imported(booster, "json")

    columns = [
        Column("Size", ""),
        *(Column(f"town = {t}", "town", ("no", "yes")) for t in sorted(order)),
    ]
    rows = rows_from(np.column_stack([size, *(towns == t for t in sorted(order)), y]))
    table = shelves.keep(
        VISITOR, Table("", "towns", "", tuple(columns), Column("y", ""), rows, FOR_NUMBERS)
    )
    query = f"data={table.name}&{model}"
    assert check_every_stage(query) == WITH_ROWS
    assert margins_of(imported_in(link_of(query)), "training")[:, 0] == approx(
        booster.predict(matrix), abs=1e-5
    )
    rmse = float(booster.eval(matrix).split(":")[1])
    assert column(scene_of(f"{query}&stage=curves").panels[1], 1)[-1] == approx(rmse, 1e-3)
    root = scene_of(f"{query}&stage=trees").panels[0].nodes[0].title
    assert root in ("town: Faro, Cork?", "town: Bath, Essen, Delft?")
    assert "set of categories" in sentence_of(scene_of(f"{query}&stage=replay"))

    typed = pd.DataFrame({"town": pd.Categorical(["Cork"], order), "size": [np.nan]})
    shown = scene_of(f"data=pima&{model}&stage=row&values=0:4").values["p"]
    assert number(shown) == approx(booster.inplace_predict(typed)[0], 1e-3)


def test_unnamed_categories_are_numbered_as_pandas_numbers_them():
    frame = pd.DataFrame({"floor": [5, 7, 9, 10] * 5, "wing": ["a", "B", "B", "a", "a"] * 4})
    y = frame.floor % 3 + 4 * (frame.wing == "B")
    matrix = xgboost.DMatrix(frame.astype("category"), y, enable_categorical=True)
    booster = xgboost.train({"nthread": 1}, matrix, 2)
    document = json.loads(booster.save_raw("json"))
    del document["learner"]["gradient_booster"]["model"]["cats"]
    model = import_model(VISITOR, "old", json.dumps(document).encode())
    columns = Column("floor", ""), Column("wing", "", ("a", "B"))
    rows = rows_from(np.column_stack([frame.floor, frame.wing == "B", y]))
    table = shelves.keep(VISITOR, Table("", "", "", columns, Column("y", ""), rows, FOR_NUMBERS))
    query = f"data={table.name}&model={model.name}"
    margins = margins_of(imported_in(link_of(query)), "training")
    assert margins[:, 0] == approx(booster.predict(matrix), abs=1e-5)
    assert scene_of(query).panels[1].columns[2].cells[1] == "wing (0 = B, 1 = a, …)"


def test_a_nameless_model_is_paired_only_when_asked():
    rows = built_in("students").training
    query = f"data=students&{imported(xgboost.train({}, xgboost.DMatrix(rows.X, rows.y), 1))}"
    assert not imported_in(link_of(query)).parts
    assert [action.request for action in scene_of(query).actions] == ["do=own&columns=order"]
    assert imported_in(link_of(f"{query}&columns=order")).parts


@needs_3_4
@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (
            "pima",
            {
                "objective": "binary:logistic",
                "eta": 0.1,
                "max_depth": 3,
                "base_score": 0.5,
                "tree_method": "exact",
            },
        ),
        ("pima", {"objective": "binary:logistic", "eta": 0.25, "lambda": 7.5}),
        ("penguins", {"objective": "multi:softprob", "num_class": 3, "max_depth": 2}),
        ("students", {"lambda": 0, "eta": 1, "max_depth": 1}),
    ],
)
def test_the_settings_are_worked_out_and_the_walkthrough_replays(data, settings):
    model = imported(trained_on(data, **settings))
    link = link_of(f"data={data}&{model}")
    subject = imported_in(link)
    run = likeliest_run(link.run, subject.whole, subject.our_features)
    assert (run["eta"], run["reg_lambda"]) == (settings.get("eta", 0.3), settings.get("lambda", 1))
    query = f"{run_link(run)}&{model}"
    assert f"all {len(subject.whole.trees)} of" in sentence_of(scene_of(f"{query}&stage=replay"))

    def verdict(link):
        return walkthrough.open_chapter(link).scene(0).notes[0].question

    assert verdict(link_of(f"{query}&round=4")) == "The same as in your model"
    assert verdict(replace(link, run=run.changed({"eta": 0.9}))).startswith(
        "Differs from your model at node"
    )
    assert verdict(link_of(f"{run_link(run.changed({'rounds': 5}))}&{model}&round=5")).startswith(
        "Your model ends"
    )


def test_a_model_belongs_to_its_visitor():
    model = imported(trained_on("students"))
    with pytest.raises(Problem, match="not open in this browser"):
        open_chapter(link_of(model, visitor="b" * 32))
    assert model.removeprefix("model=") not in [table.name for table in shelves.uploads_of(VISITOR)]


def test_a_models_scenes_are_not_kept_among_the_shared_results():
    link = link_of(f"data=pima&{imported(trained_on('pima', objective='binary:logistic'))}")
    before = set(FOR_BUILT_IN.results)
    chapter = open_chapter(link)
    batch_of(chapter, link, ahead=8)
    assert not [key for key in set(FOR_BUILT_IN.results) - before if "ModelChapter" in repr(key[1])]
    assert [key for key in FOR_UPLOADS.results if repr(chapter.key) in repr(key[1])]
