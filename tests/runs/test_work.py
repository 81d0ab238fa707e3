"""No mix of settings that are each allowed can keep the server busy or fill its memory."""

from dataclasses import replace

import numpy as np
import pytest

from boostscope.datasets import Column, Table, built_in
from boostscope.datasets.table import FOR_NUMBERS, rows_from
from boostscope.problem import Problem
from boostscope.runs.run import Run
from boostscope.runs.work import check_work, work_of

TANGLED = "9*(y-m)^2 + tanh(tanh(tanh(tanh(m)))) * sigmoid(sigmoid(m*y))"


def upload(rows, features, classes=0, rows_a_query=0):
    training = rows_from(np.zeros((rows, features + 1), np.float32), np.full(rows, "1").tolist())
    objectives = ("multi:softprob",) if classes else FOR_NUMBERS
    if rows_a_query:
        training = replace(training, queries=np.arange(rows) // rows_a_query)
        objectives = ("rank:ndcg",)
    target = Column("y", "", tuple(map(str, range(classes))))
    return Run.of(
        Table("file-0", "", "", (Column("x", ""),) * features, target, training, objectives)
    )


@pytest.mark.parametrize(
    ("shape", "settings"),
    [
        ((2_000, 1_000), {"max_depth": 12, "max_bin": 1024}),
        ((20_000, 1, 100), {"max_depth": 12}),
        ((300, 1, 100), {"max_depth": 2, "booster": "dart"}),
        ((200_000, 1), {"objective": "reg:pseudohubererror", "leaf_method": "line_search"}),
        ((200_000, 1), {"objective": "custom", "loss_formula": TANGLED}),
        ((200_000, 1, 0, 1_000), {"lambdarank_num_pair_per_sample": 1_000}),
    ],
)
def test_the_refusal_names_the_most_rounds_that_are_allowed(shape, settings):
    run = upload(*shape).changed(settings | {"rounds": 500})
    with pytest.raises(Problem) as refusal:
        check_work(run)
    most = refusal.value.values["limit"]
    check_work(replace(run, rounds=most))
    with pytest.raises(Problem, match="rounds"):
        check_work(replace(run, rounds=most + 1))


@pytest.mark.parametrize(
    ("shape", "settings", "remedy"),
    [
        ((8_000, 3), {"max_depth": 0}, "max_leaves"),
        ((8_000, 1, 0, 8_000), {"lambdarank_num_pair_per_sample": 10**6}, "num_pair_per_sample"),
        ((5_000, 1_000, 100), {"max_depth": 12, "max_bin": 1024}, "max_bin"),
    ],
)
def test_what_is_too_much_for_one_round_names_its_setting(shape, settings, remedy):
    with pytest.raises(Problem, match=remedy):
        check_work(upload(*shape).changed(settings | {"rounds": 1}))


def test_ordinary_runs_are_allowed():
    check_work(upload(100_000, 20).changed({"rounds": 500}))
    check_work(upload(100_000, 20).changed({"rounds": 300, "max_depth": 0, "max_leaves": 255}))
    check_work(upload(400_000, 25).changed({"rounds": 100, "booster": "dart"}))
    check_work(upload(10_000, 1_000, 100).changed({"rounds": 3, "max_depth": 3}))
    check_work(Run.of(built_in("pima")).changed({"rounds": 500, "max_depth": 12}))


def test_fewer_rows_are_less_work():
    run = upload(20_000, 5).changed({"objective": "custom", "booster": "dart"})
    fewer = upload(5_000, 5).changed({"objective": "custom", "booster": "dart"})
    assert work_of(run, 10, 5_000) == work_of(fewer, 10) < work_of(run, 10)
