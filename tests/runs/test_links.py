from urllib.parse import parse_qsl

import numpy as np
import pytest

from boostscope.datasets import built_in
from boostscope.runs.links import read_link, run_link
from boostscope.runs.position import Position
from boostscope.runs.run import Run
from support.scenes import run_of


def read(query):
    return read_link(dict(parse_qsl(query)))


def test_a_link_names_the_table_the_settings_and_the_position():
    link = read("data=pima&max_depth=4&round=3&stage=splits&node=LR&step=winner")
    assert (link.run.table.name, link.run["max_depth"], link.problems) == ("pima", 4, ())
    assert link.position == Position(3, 1, "splits", "LR", "winner")


def test_other_spellings_and_letter_case_mean_the_same():
    assert run_of("data=PIMA&Learning_Rate=0.1&lambda=2&n_estimators=7&utm_source=x") == run_of(
        "data=pima&eta=0.1&reg_lambda=2&rounds=7"
    )


@pytest.mark.parametrize(
    ("part", "named"),
    [
        ("max_depth=deep", "max_depth"),
        ("max_depth=2.5", "max_depth"),
        ("max_depth=99", "12"),
        ("max_depth=0", "max_depth"),
        ("rounds=1e9", "500"),
        ("eta=nan", "eta"),
        ("gamma=-1", "gamma"),
        ("reg_lambda=inf", "reg_lambda"),
        ("notation=latin", "latin"),
        ("colour=red", "colour"),
        ("objective=multi:softprob", "softprob"),
        ("objective=rank:ndcg", "rank:ndcg"),
        ("colsample_bynode=0.5", "colsample_bynode"),
        ("early_stopping_rounds=3", "held-out"),
        ("sample_weights=table", "sample_weights"),
        ("round=0", "round"),
        ("node=up", "node"),
        ("data=iris", "iris"),
    ],
)
def test_a_bad_value_gets_a_message_and_the_default_and_the_rest_is_kept(part, named):
    link = read(f"reg_alpha=2&{part}")
    (problem,) = link.problems
    assert named in str(problem)
    assert link.run == run_of("reg_alpha=2")
    assert link.position == Position()


# Links leave out what equals the table's own settings, so changing these would change old links.
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("students", {"base_score": 75, "max_depth": 2, "eta": 0.5, "rounds": 5}),
        (
            "three-students",
            {"base_score": 0, "max_depth": 1, "eta": 1, "reg_lambda": 0, "rounds": 2},
        ),
        ("five-students", {"base_score": 0.5, "max_depth": 2, "min_child_weight": 0, "rounds": 2}),
        ("pima", {"max_depth": 3, "rounds": 20}),
        ("penguins", {"max_depth": 2, "rounds": 10}),
        ("outliers", {"max_depth": 2, "eta": 0.5, "rounds": 6}),
        ("counts", {"max_depth": 2, "eta": 0.5, "rounds": 6}),
    ],
)
def test_the_tables_keep_their_own_settings(name, settings):
    assert built_in(name).settings == {"tree_method": "exact", **settings}


def test_an_emptied_base_score_survives_the_link():
    run = run_of("data=students").changed({"base_score": None})
    assert run_of(run_link(run))["base_score"] is None


def test_switching_the_method_lets_go_of_what_no_longer_applies():
    run = run_of("tree_method=hist&colsample_bynode=0.5&max_depth=0&max_bin=4")
    assert run.switched({"tree_method": "exact"}) == run_of("")


def test_settings_wait_for_the_booster_or_objective_that_they_are_meant_for():
    plain = run_of("data=students")
    run = run_of("data=students&rate_drop=1&one_drop=true&scale_pos_weight=3")
    assert run.params == plain.params
    assert (run.params.rate_drop, plain["rate_drop"]) == (0, 0.3)
    assert not any(map(run.applies, ("rate_drop", "skip_drop", "scale_pos_weight", "seed")))
    assert run_of(run_link(run)) == run
    assert run.changed({"booster": "dart"}).params.rate_drop == 1
    assert plain.switched({"booster": "dart"}).params.rate_drop == 0.3


def test_pseudo_huber_starts_at_the_median_and_lets_go_of_it_again():
    run = run_of("data=outliers&objective=reg:pseudohubererror")
    assert run["base_score"] == 890
    assert run.changed({"objective": "reg:squarederror"}) == Run.of(run.table)


def test_pima_has_its_gaps_unless_zeros_are_kept():
    def gaps(query):
        table = run_of(query).prepared_table
        return np.isnan(np.vstack([table.training.X, table.held_out.X])).sum(axis=0).tolist()

    assert gaps("data=pima") == [0, 5, 35, 227, 374, 11, 0, 0]
    assert gaps("data=pima&zeros_missing=false") == [0] * 8
    held_out = built_in("pima").held_out.names.astype(int) - 1
    assert set(held_out) == set(np.random.RandomState(7).permutation(768)[:254])


def test_a_split_on_a_column_that_is_no_feature_is_left_out():
    link = read("edits=split:2:1::3:1:right,stop:1:1:L")
    assert [str(problem) for problem in link.problems] == ["The table has no column number 3."]
    assert len(link.run.edits) == 1
