"""Runs with little or nothing to tell, and runs too large to tell in full, on the Model page."""

import re
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from boostscope.runs import shelves
from boostscope.runs.trainings import trained
from boostscope.story.model import importance, learning, shap
from boostscope.story.model.book import open_chapter
from boostscope.story.model.subject import size_of_subject, trained_subject
from boostscope.story.numbers import NO_NUMBER
from boostscope.wording import LANGUAGES, speaking
from support.model_page import VISITOR, check_every_stage, column, link_of, scene_of
from support.scenes import TEX_SLOT, TEXT_SLOT, sentence_of
from support.tables import plain_table

X = np.random.default_rng(0).integers(0, 9, (24, 2)).astype(float)
Y, IS_TRAINING, TWO = X.sum(axis=1), np.arange(24) < 18, ("no", "yes")
# Features, target, classes and settings. Rows after the eighteenth are held out.
RUNS = {
    "one row": (X[:1], Y[:1], (), ""),
    "one class": (X, 0 * Y, TWO, "eval_metric=auc"),
    "constant": (X, 0 * Y + 2.8, (), ""),
    "all missing": (X * np.nan, Y, (), ""),
    "line on nothing": (X * np.nan, Y, (), "booster=gblinear"),
    "no split": (X, Y > 8, TWO, "gamma=1e9"),
    "no curvature": (X, X[:, 0] > 4, TWO, "reg_lambda=0&min_child_weight=0&eta=1&rounds=120"),
    "huge": (X * 1e30, Y * 1e16, (), ""),
    "huge target": (X, Y * 1e30, (), ""),
    "tiny features": (X * 1e-30, Y, (), ""),
    "tiny target": (X, Y * 1e-30, (), ""),
    "class lacking": (X, (Y > 8) * IS_TRAINING, TWO, "eval_metric=auc"),
    "class lacking, own loss": (X, (Y > 8) * IS_TRAINING, TWO, "objective=custom"),
    "two of three lacking": (X, np.where(IS_TRAINING, X[:, 0] // 3, 1), ("p", "q", "r"), ""),
    "one held out": (X[:19], Y[:19], (), ""),
}


def uploaded(X, y, classes, query):
    table, order = plain_table(X, y, classes, "ab"), np.arange(len(y))
    training, held_out = table.training.take(order[:18]), table.training.take(order[18:]) or None
    table = replace(
        table, training=training, held_out=held_out, settings={"rounds": 3, "max_depth": 2}
    )
    return f"data={shelves.keep(VISITOR, table).name}&{query}"


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", RUNS)
def test_every_stage_has_a_panel_and_only_real_numbers(name, language):
    query = uploaded(*RUNS[name])
    with speaking(language):
        for stage in check_every_stage(query):
            chapter = open_chapter(link_of(f"{query}&stage={stage}"))
            for scene in map(chapter.scene, {0, len(chapter.steps) - 1}):
                slots = TEXT_SLOT.findall(scene.sentence + scene.gloss)
                shown = [scene.values[slot] for slot in slots + TEX_SLOT.findall(scene.formula)]
                assert scene.panels and NO_NUMBER not in shown, stage
                assert not re.search(r"\b(nan|inf|None)\b", " ".join(shown)), stage


@pytest.mark.parametrize(
    ("name", "place", "words"),
    [
        ("one row", "quality", "On the 1 training row, a"),
        ("one row", "tuning", "needs at least two training rows"),
        ("one row", "row", "Tree 1 has no split"),
        ("one class", "curves", "the log loss is"),
        ("constant", "curves", "best before any training, at 0."),
        ("all missing", "shap&step=table", "every SHAP value is 0"),
        ("line on nothing", "importance", "Every coefficient is 0"),
        ("huge target", "importance", "No tree has a split"),
        ("no split", "importance", "No tree has a split"),
        ("class lacking", "curves", "held-out rows are all of one class"),
        ("class lacking, own loss", "quality", "Only one class occurs in the 6 held-out rows"),
    ],
)
def test_it_says_what_is_the_matter(name, place, words):
    assert words in sentence_of(scene_of(f"{uploaded(*RUNS[name])}&stage={place}"))


@pytest.mark.parametrize(
    ("ranks", "verdict"),
    [
        ((1, 1, 1), "agree"),
        ((2, 1, 1), "close"),
        ((1, 1, 5), "cover_low"),
        ((6, 2, 5), "gain_high"),
    ],
)
def test_the_measure_that_stands_apart_is_the_one_named(ranks, verdict):
    assert importance.verdict(dict(zip(importance.KINDS, ranks, strict=True))) == verdict


def test_another_metric_is_weighted_as_the_runs_own_would_be():
    query = "data=pima&sample_weights=balanced&booster=dart&rounds=5"
    grid, training = scene_of(f"{query}&view=auc").panels[1], trained(link_of(query).run)
    for at, held_out in ((1, False), (2, True)):
        assert column(grid, at) == approx(training.curve("auc", held_out)[:6], abs=1e-4)


def test_work_past_a_limit_is_cut_visibly(monkeypatch):
    monkeypatch.setattr(learning, "MOST_MEASUREMENTS", 800)
    monkeypatch.setattr(importance, "MOST_LISTED_SPLITS", 3)
    monkeypatch.setattr(shap, "MOST_VISITS", 1000)
    query = "data=pima&rounds=7&seed=71"
    assert scene_of(query).panels[0].caption == ""
    assert "200 evenly spaced rows of 768" in scene_of(f"{query}&view=auc").panels[0].caption
    grid = scene_of(f"{query}&stage=importance&page=all").panels[3]
    assert grid.title.startswith("The first 3 splits") and len(grid.place) == 3
    assert [step.name for step in open_chapter(link_of(f"{query}&stage=shap")).steps] == ["row"]
    assert len(scene_of(f"{query}&stage=row&view=pick&page=all").dialog.request) < 768


def test_a_cached_model_is_charged_for_its_trees():
    subject = trained_subject(link_of("data=pima&rounds=40&max_depth=12&min_child_weight=0").run)
    forest = subject.model.forest
    held = forest.nodes.nbytes + forest.steps.nbytes + forest.values.nbytes
    assert size_of_subject(subject.table, subject) > held > 400_000
