"""The pitfalls quote the library's own numbers, and the glossary leaves no symbol out."""

import json
import re
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

from boostscope.runs.links import read_link
from boostscope.runs.position import Focus
from boostscope.runs.settings import FOLDED, HEADLINE
from boostscope.story.grown import model_of
from boostscope.story.help import glossary, pitfalls
from boostscope.story.help.cases import CASES
from boostscope.story.walkthrough import chapter_at
from boostscope.wording import LANGUAGES, speaking
from support.scenes import check_step, check_steps, number, run_of, scene_at

CONFUSIONS = {
    case["id"]: case
    for case in json.loads((Path(__file__).parents[1] / "cases/confusions.json").read_text("utf-8"))
}
QUOTED = {
    "gain-has-no-half": {"gain": 450, "half_gain": 225, "GL": 30, "HR": 3},
    "gamma-against-unhalved-gain": {"leaves": 2, "other_leaves": 1},
    "weak-parent-survives-gamma": {"gain": 14.4, "leaves": 4, "other_leaves": 1},
    "total-gain-is-not-loss-drop": {"total_gain": 1086, "error_fall": 206.34},
    "importance-two-apis": {"first_mean": 1125, "first_share": 0.9214, "last_count": 4},
    "leaf-includes-eta": {"value": -0.75, "w": -7.5, "rebuilt_gain": 4.5},
    "leaf-is-not-mean-target": {"value": -2.25, "mean_target": 50},
    "leaves-plus-base-score": {"value": -3.75, "last_value": -2.344, "prediction": 53.91},
    "early-stopping-best-or-last": {"best_index": 1, "trees": 4, "best_prediction": 53.88},
    "float32-threshold": {"printed": 0.800000012, "typed": 0.8},
    "missing-is-not-imputed": {"gain": 597.22},
    "missing-unseen-in-training": {"gap_prediction": 52.5, "other_gap_prediction": 67.5},
    "threshold-beyond-the-data": {"printed": 8.00000095, "far_prediction": 74},
    "default-base-score": {"p": 0.2, "other_p": 0.5, "h": 0.16},
    "cover-is-hessian-sum": {"H": 2.5, "last_H": 2.052},
    "tiny-classifier-never-splits": {"leaves": 1, "other_leaves": 2, "other_HL": 0.75},
    "softmax-hessian-doubled": {"h": 0.4444, "half_h": 0.2222},
}


def example(name):
    chapter = pitfalls.open_chapter(read_link({}))
    return chapter.scene(list(CASES).index(name))


def test_every_confusion_has_an_example():
    assert CASES.keys() == CONFUSIONS.keys()


@pytest.mark.parametrize("name", QUOTED)
def test_an_example_is_the_librarys_case_and_quotes_its_numbers(name):
    run = CASES[name].runs[0]
    predictions = model_of(run).predict(np.array(CONFUSIONS[name]["rows"], float)[:, :-1])
    assert predictions == pytest.approx(np.array(CONFUSIONS[name]["expect"]["predictions"]), 1e-5)
    values = example(name).values
    assert {fact: number(values[fact]) for fact in QUOTED[name]} == QUOTED[name]


@pytest.mark.parametrize("name", CASES)
def test_an_example_opens_at_a_step_that_leads_back_to_it(name):
    request = dict(parse_qsl(example(name).actions[0].request))
    leads = [lead for note in scene_at(request["query"]).notes for _, lead in note.leads]
    assert any(lead.endswith(name) for lead in leads)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_example_and_each_of_its_trees_can_be_drawn(language):
    with speaking(language):
        chapter = check_steps(pitfalls.open_chapter(read_link({})))
        for index in range(len(CASES)):
            check_step(chapter, index, Focus(candidate=1))


@pytest.mark.parametrize(
    "query",
    [
        "data=students&reg_alpha=1",
        "data=pima&booster=gblinear",
        "data=penguins&sample_weights=balanced",
        "data=ranking",
        "data=counts&booster=dart",
        "data=outliers&objective=reg:pseudohubererror",
        "data=outliers&objective=reg:absoluteerror",
    ],
)
def test_the_glossary_has_every_letter_of_the_formulas(query):
    greek = {"eta": "η", "lambda": "λ", "gamma": "γ", "alpha": "α", "mu": "μ", "delta": "δ"}
    greek |= {"Delta": "Δ", "Omega": "Ω", "sum": "∑", "partial": "∂"}
    chapter = chapter_at(run_of(query), read_link({}).position)
    tex = " ".join(chapter.scene(index).formula for index in range(len(chapter.steps)))
    tex = re.sub(r"\\(text|operatorname)\{[^}]*\}|@\(?\w+", " ", tex)
    tex = re.sub(r"\\([a-zA-Z]+)", lambda command: greek.get(command[1], " "), tex)
    defined = {symbol.lstrip("_") for entry in glossary.terms() for symbol in entry.symbols}
    assert set(re.findall(r"[^\W\d_]|[∑∂]", tex)) - defined == set()


def test_the_glossary_has_every_setting_under_its_other_names_too():
    entries = {entry.symbols[0]: entry for entry in glossary.settings()}
    assert entries.keys() >= {*HEADLINE, *(name for group in FOLDED.values() for name in group)}
    assert "learning_rate" in entries["eta"].also
