"""Every run that the page offers tells its whole story, at a bounded size."""

import contextlib
import random

import numpy as np
import pytest

from boostscope import engine
from boostscope.datasets import BUILT_IN_NAMES, Column, Table, built_in
from boostscope.datasets.table import FOR_NUMBERS, rows_from
from boostscope.problem import Problem
from boostscope.runs.edits import read_edit
from boostscope.runs.links import Link, run_link
from boostscope.runs.position import Focus, Position
from boostscope.runs.run import Run
from boostscope.runs.settings import FOLDED, HEADLINE, SETTINGS
from boostscope.runs.trainings import idle_edits, trained
from boostscope.story.batches import batch_of
from boostscope.story.walkthrough import chapter_at
from support.scenes import check_chapter, check_step, number, run_of, values_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

NUMBERS = {
    "max_depth": [0, 1, 2, 4],
    "eta": [0, 0.1, 1],
    "reg_lambda": [0, 1, 50],
    "gamma": [0, 0.5, 200],
    "min_child_weight": [0, 1, 5],
    "reg_alpha": [0, 0.3, 20],
    "max_delta_step": [0, 0.3],
    "max_bin": [2, 4, 16, 256],
    "max_leaves": [0, 1, 2, 5],
    "subsample": [0.05, 0.6],
    "rate_drop": [0, 0.5, 1],
    "early_stopping_rounds": [1, 3],
    "base_score": [None, 0.3],
    "rounds": [3],
    "loss_formula": ["(y - m)^2", "log(cosh(m / 1000)) + (y - m)^2"],
}


def random_run(seed):
    rng = random.Random(seed)
    run = Run.of(built_in(rng.choice(BUILT_IN_NAMES))).changed({"rounds": 3})
    names = [*HEADLINE, "notation", *(name for group in FOLDED.values() for name in group)]
    for name in ["objective", "booster", "tree_method", *rng.sample(names, 14)]:
        kind = SETTINGS[name].kind
        usual = {bool: [True, False], int: [1, 2], float: [0.5]}.get(kind) or run.choices(name)
        with contextlib.suppress(Problem):
            if run.applies(name):
                run = run.switched({name: rng.choice(NUMBERS.get(name) or usual)})
    return run


@pytest.mark.parametrize("seed", range(70))
def test_a_random_run_has_whole_scenes_and_a_link_that_leads_back(seed):
    run = random_run(seed)
    assert run_of(run_link(run)) == run
    check_chapter(run, 1)
    check_chapter(run, 3, 3)


def random_edit(rng, run):
    table = run.prepared_table
    node = f"{rng.randint(1, 2)}:1:{''.join(rng.choices('LR', k=rng.randint(0, 2)))}"
    feature = rng.randrange(len(table.features))
    value = np.nan_to_num(rng.choice(table.training.X[:, feature]))
    row = rng.choice(table.training.names)
    edits = [
        f"split:{node}:{feature}:{value - rng.random() / 10}:{rng.choice(['left', 'right'])}",
        f"stop:{node}",
        f"weight:{node}:{rng.uniform(-1, 1)}",
        f"cell:{row}:{feature}:",
        f"remove:{row}",
        "add" + ":1" * (len(table.features) + 1),
    ]
    return read_edit(rng.choices(edits, [5, 2, 2, 1, 1, 1])[0])


@pytest.mark.parametrize("seed", range(100, 150))
def test_a_randomly_edited_run_has_whole_scenes_in_every_view(seed):
    run, rng = random_run(seed), random.Random(seed)
    for _ in range(5):
        with contextlib.suppress(Problem):
            edited = run.edited(random_edit(rng, run))
            run = run if idle_edits(edited) else edited
    assert run_of(run_link(run)) == run
    check_chapter(run, 2)
    chapter = check_chapter(run, 1)
    views = ["", "turn", "turn-right", "placed", "what-if", "candidates", "edit", "add", "edits"]
    for index in rng.sample(range(len(chapter.steps)), 7):
        for view in views:
            check_step(chapter, index, Focus(*(rng.randrange(4) for _ in range(4)), view))


OFFERED = [
    (name, objective, change)
    for name in BUILT_IN_NAMES
    for objective in built_in(name).objectives
    for change in ({}, {"booster": "dart"}, {"booster": "gblinear"}, {"tree_method": "hist"})
]


@pytest.mark.parametrize(("name", "objective", "change"), OFFERED, ids=str)
def test_the_defaults_give_a_run_that_learns(name, objective, change):
    training = trained(Run.of(built_in(name), objective).changed(change))
    start, *_, end = training.curve()
    assert end > start if engine.higher_is_better(training.metric) else end < start


def table_of(cells):
    features = tuple(Column(f"x{at}", f"x{at}") for at in range(np.shape(cells)[1] - 1))
    return Table("made", "", "", features, Column("y", "y"), rows_from(cells), FOR_NUMBERS)


def test_a_scene_is_no_larger_on_ten_times_the_rows_and_its_sums_use_them_all():
    def scan_of(count):
        cells = np.random.default_rng(0).normal(size=(count, 5))
        cells[:, -1] += 3 * (cells[:, 0] > 0.5)
        run = Run.of(table_of(cells)).changed({"tree_method": "exact", "max_depth": 2, "rounds": 1})
        position = Position(1, 1, "splits", "", "scan-0")
        chapter = chapter_at(run, position)
        values = values_of(chapter.scene(chapter.locate(position)))
        assert number(values["HL"]) + number(values["HR"]) == count
        assert number(values["gain"]) == pytest.approx(chapter.view.tree.gain[0], rel=1e-5)
        return len(batch_of(chapter, Link(run, position)))

    assert scan_of(50_000) < 1.2 * scan_of(5_000)
