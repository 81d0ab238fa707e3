"""The Model page on every kind of run, with its numbers beside the library's and scikit-learn's."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

from boostscope.datasets import Column, Table
from boostscope.datasets.table import FOR_NUMBERS, rows_from
from boostscope.problem import Problem
from boostscope.runs import shelves
from boostscope.story.model.book import open_chapter
from boostscope.story.model.subject import trained_subject
from boostscope.wording import speaking
from support.library import library_predict, loaded
from support.model_page import VISITOR, check_every_stage, column, link_of, scene_of
from support.scenes import number, sentence_of

ALL = ["curves", "quality", "importance", "selection", "tuning", "trees", "row", "shap"]
ROUNDING = 6e-4


def subject_of(query):
    return trained_subject(link_of(query).run)


@pytest.mark.parametrize(
    "query",
    [
        "data=pima&early_stopping_rounds=2&notation=paper&gamma=2",
        "data=pima&objective=custom&rounds=3",
        "data=pima&max_depth=9&min_child_weight=0&rounds=2&tree_method=hist&subsample=0.7",
        "data=penguins&booster=dart&rounds=3",
        "data=penguins&booster=gblinear",
        "data=students&gamma=1e9",
        "data=students&booster=gblinear",
        "data=three-students",
        "data=counts",
        "data=ranking",
        "data=outliers&objective=reg:absoluteerror",
        "data=wave&missing_share=0.5&rounds=3",
    ],
)
def test_every_stage_can_be_drawn(query):
    stages = check_every_stage(query, class_number=2)
    assert stages == [name for name in ALL if name != "trees" or "gblinear" not in query]


def test_in_chinese():
    with speaking("zh"):
        assert check_every_stage("data=pima&rounds=2") == ALL
        assert "判对了" in sentence_of(scene_of("data=pima&stage=quality"))


def test_a_long_and_wide_table_keeps_its_scenes_small():
    cells = np.random.default_rng(0).normal(size=(6000, 401))
    cells[:, -1] += 3 * cells[:, 399]
    columns = tuple(Column(f"**x{at}**", "") for at in range(401))
    rows, settings = rows_from(cells), {"max_depth": 8, "rounds": 1, "max_bin": 8}
    table = Table("", "wide", "", columns[:-1], columns[-1], rows, FOR_NUMBERS, settings=settings)
    query = f"data={shelves.keep(VISITOR, table).name}"
    assert check_every_stage(query) == ALL
    assert scene_of(f"{query}&stage=importance").values["feature"] == "**x399**"
    nodes = scene_of(f"{query}&stage=trees").panels[0].nodes
    assert len(nodes) <= 127 and nodes[0].note.startswith("6,000 rows")
    folded = next(node for node in nodes if node.focus)
    assert scene_of(f"{query}&stage=trees&{folded.focus}").panels[0].nodes[0].path == folded.path


def test_early_stopping_keeps_the_best_round_and_owns_up():
    query = "data=pima&rounds=60&early_stopping_rounds=5"
    scene, subject = scene_of(query), subject_of(query)
    held_out, booster = subject.table.held_out, loaded(subject.whole)
    losses = [
        metrics.log_loss(held_out.y, library_predict(booster, held_out.X, iteration_range=(0, n)))
        for n in range(1, subject.whole.rounds + 1)
    ]
    assert column(scene.panels[1], 2)[1:] == approx(losses, abs=1e-4)
    assert subject.model.rounds == 1 + np.argmin(losses) == subject.whole.rounds - 5
    assert "flatters" in scene.gloss and "flatters" in scene_of(f"{query}&stage=quality").gloss


@pytest.mark.parametrize(
    ("data", "code"), [("pima", 1), ("penguins&class=3&max_depth=1&rounds=1", 2)]
)
def test_confusion_and_roc(data, code):
    scene, subject = scene_of(f"data={data}&stage=quality"), subject_of(f"data={data}")
    rows = subject.table.held_out
    p = library_predict(loaded(subject.model), rows.X)
    p = p if p.ndim == 2 else np.column_stack([1 - p, p])
    counts = [[int(tile.text) for tile in line] for line in scene.panels[0].tiles]
    assert counts == metrics.confusion_matrix(rows.y, p.argmax(axis=1)).tolist()
    auc = metrics.roc_auc_score(rows.y == code, p[:, code])
    assert number(scene.values["auc"]) == approx(auc, ROUNDING)


def test_regression_scores():
    values, subject = scene_of("data=students&stage=quality").values, subject_of("data=students")
    y, predicted = subject.table.training.y, subject.model.predict(subject.table.training.X)
    assert number(values["r2"]) == approx(metrics.r2_score(y, predicted), ROUNDING)
    assert number(values["mae"]) == approx(metrics.mean_absolute_error(y, predicted), ROUNDING)


@pytest.mark.parametrize("data", ["pima&gamma=3", "penguins"])
def test_importances_are_the_librarys_and_trace_to_their_splits(data):
    link = link_of(f"data={data}&stage=importance")
    chapter, booster = open_chapter(link), loaded(subject_of(f"data={data}").model)
    for index, step in enumerate(chapter.steps):
        scene, name = chapter.scene(index), f"f{int(step.name.split('-')[1]) - 1}"
        grid = scene.panels[3]
        traced = len(grid.place), np.mean(column(grid, 2)), np.mean(column(grid, 3))
        for kind, from_splits in zip(("weight", "gain", "cover"), traced, strict=True):
            theirs = booster.get_score(importance_type=kind)[name]
            assert [number(scene.values[kind]), from_splits] == approx([theirs] * 2, ROUNDING)
        tree = scene_of(f"data={data}&{grid.place[-1]}")
        node = next(node for node in tree.panels[0].nodes if node.path == tree.spotlight.node)
        assert scene.values["feature"] in node.title and node.note.endswith(
            grid.columns[2].cells[-1]
        )


def test_the_papers_gain_is_half_the_librarys_less_its_gamma():
    library, paper = (
        number(scene_of(f"data=pima&gamma=2&stage=importance&notation={name}").values["gain"])
        for name in ("library", "paper")
    )
    assert paper == approx(library / 2 - 1, 2 * ROUNDING)


@pytest.mark.parametrize(
    "query",
    ["data=pima&rounds=35", "data=penguins&booster=dart&class=2", "data=counts&booster=gblinear"],
)
@pytest.mark.parametrize("stage", ["row", "shap"])
def test_a_typed_rows_waterfall_adds_up_to_the_librarys_margin(query, stage):
    subject, class_index = subject_of(query), int("class=2" in query)
    X = subject.table.training.X[[2]]
    X[0, :2] = np.nan, 1
    case = f"case={subject.table.training.names[2]}&values=0:,1:1"
    place = "&round=14" if "35" in query and stage == "row" else ""
    scene, booster = scene_of(f"{query}&stage={stage}&{case}{place}"), loaded(subject.model)
    margin = library_predict(booster, X, output_margin=True).ravel()[class_index]
    _, bars, ends, labels = scene.panels[-2].plots[0].marks
    assert bars.x0[0] == ends.x[0] and (bars.x0[1:] == bars.x1[:-1]).all()
    assert bars.x1[-1] == approx(margin, abs=2e-6)
    assert sum(map(number, labels.text[:-1])) == approx(margin, abs=2e-3)
    assert number(scene.values["p"]) == approx(
        library_predict(booster, X).ravel()[class_index], ROUNDING
    )
    if stage == "shap":
        theirs = library_predict(booster, X, pred_contribs=True).reshape(-1, X.shape[1] + 1)[
            class_index
        ]
        assert sorted(column(scene.panels[1], 2)) == approx(sorted(theirs[:-1]), ROUNDING, 1e-6)


def test_shap_for_the_table():
    subject, scene = subject_of("data=pima"), scene_of("data=pima&stage=shap&step=table")
    theirs = library_predict(loaded(subject.model), subject.table.training.X, pred_contribs=True)
    sizes = np.sort(np.abs(theirs[:, :-1]).mean(axis=0))[::-1]
    assert scene.panels[0].plots[0].marks[1].x1 == approx(sizes, 1e-4)


def test_each_nodes_histogram_holds_its_rows_on_their_own_sides():
    query = "data=pima&max_depth=6&tree_method=hist&gamma=1"
    subject, scene = subject_of(query), scene_of(f"{query}&stage=trees&round=2")
    nodes = {node.path: node for node in scene.panels[0].nodes}
    rows, tree = subject.table.training, subject.model.trees[1]

    def visit(at, path, among):
        node = nodes.pop(path)
        assert node.note.startswith(f"{among.sum()} row")
        bars, roles = node.histogram, np.array(node.histogram.roles)
        scale = among.sum() / sum(bars.heights)
        assert sum(bars.solid) * scale == approx(rows.y[among].sum(), abs=0.6)
        if not node.is_leaf:
            values = rows.X[:, tree.feature[at]]
            sides = {"left": values < tree.threshold[at], "right": values >= tree.threshold[at]}
            sides["missing"] = np.isnan(values)
            for role, side in sides.items():
                drawn = np.array(bars.heights)[roles == role].sum() * scale
                assert drawn == approx((among & side).sum(), abs=0.6)
            left = sides["left"] | (sides["missing"] & tree.missing_left[at])
            visit(tree.left[at], path + "L", among & left)
            visit(tree.right[at], path + "R", among & ~left)

    visit(0, "", np.ones(len(rows), bool))
    assert not nodes


def test_a_value_beyond_a_presence_split_is_not_called_missing():
    edits = "rounds=1&max_depth=1&edits=split:1:1::2:99:right"
    query = f"data=students&{edits}&stage=row"
    usual, beyond = (scene_of(f"{query}&values=2:{hours}").panels[0].nodes[0] for hours in (5, 500))
    assert (usual.faces[0].title, beyond.faces[0].title) == ("is hours missing?", "hours < 99")


@pytest.mark.parametrize(
    "own",
    [
        "values=9:1",
        "values=1:inf",
        "values=0:2",
        "folds=1000",
        "by=x",
        "sweep=seed:1",
        "sweep=rounds:9999",
    ],
)
def test_a_bad_link_is_refused_at_once(own):
    with pytest.raises(Problem):
        open_chapter(link_of(f"data=students&{own}"))
