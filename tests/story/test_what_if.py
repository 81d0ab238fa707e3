import numpy as np
import orjson
import pytest

from boostscope.datasets import built_in
from boostscope.pages.edit_requests import after_request, typed_number
from boostscope.problem import Problem
from boostscope.runs.links import read_link, run_link
from boostscope.runs.position import Focus, Position
from boostscope.runs.run import Run
from boostscope.runs.trainings import idle_edits
from boostscope.story.batches import packed_scenes
from boostscope.story.walkthrough import chapter_at
from support.scenes import run_of, scene_at, sentence_of


def test_the_classic_hand_drawn_trees():
    usual = Run.of(built_in("three-students"))
    run = usual.with_preset("hand-drawn")
    first, second = (chapter_at(run, Position(number)) for number in (1, 2))
    assert first.view.residuals_after.values.tolist() == [10, 10, -4]
    assert second.view.residuals_after.values.tolist() == [5, 5, 1]
    assert first.model_panel.title == second.model_panel.title == "A hand-made tree"
    assert chapter_at(usual, Position(1)).view.predictions_after.values.tolist() == [93, 70, 93]
    assert run_of(run_link(run)) == run


def test_a_weaker_split_can_beat_the_greedy_run():
    scene = scene_at("edits=split:1:1:L:1:0.5:left&stage=splits&node=L&step=hand")
    assert "gains 223.39: you give up 194.03" in sentence_of(scene)
    assert "beats the greedy one" in scene.gloss
    assert (scene.values["yours"], scene.values["untouched"]) == ("2.335", "2.420")


@pytest.mark.parametrize(("notation", "given_up"), [("library", "100"), ("paper", "50")])
def test_a_typed_weight_gives_up_the_rise_of_its_parabola(notation, given_up):
    link = f"data=three-students&notation={notation}&edits=weight:1:1:L:60"
    assert scene_at(f"{link}&stage=leaves&node=L&step=hand").values["given_up"] == given_up


def test_your_turn_sends_no_gain_until_the_split_is_placed():
    chapter = chapter_at(run_of(""), Position())
    index = chapter.locate(Position(1, 1, "splits", "L", "leaf"))
    batch = orjson.loads(packed_scenes(chapter, index, 1, Focus(view="turn")))
    (scene,) = batch["scenes"]
    shown = orjson.dumps([scene, *(batch["panels"][at] for at in scene["panels"][1:])])
    assert b"223.3" not in shown and scene["values"]["gain"] == "?"

    columns = scene["cursor"]["columns"]
    verdicts = {
        question: sentence_of(chapter.scene(index, Focus(None, 2, int(candidate), 0, "placed")))
        for question, candidate in zip(columns["question"], columns["candidate"], strict=True)
    }
    assert "You found the best split" in verdicts["hours < 10"]
    assert "gains 69.36, which is 31% of the best" in verdicts["hours < 7"]
    assert "does not help" in verdicts["hours < 4"]


def test_edits_of_the_table():
    rows = run_of(
        "edits=cell:K:2:3,cell:A:2:,remove:B,add:1:0:5:60,remove:M,add:0:0::1"
    ).prepared_table.training
    assert "".join(rows.names) == "ACDEFGHIJKLN"
    assert np.isnan(rows.X[0, 2]) and rows.X[9, 2] == 3 and rows.y[-1] == 1
    assert built_in("students").training.X[0, 2] == 16


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ("cell:Z:0:1", "“Z”"),
        ("cell:A:9:1", "column number 9"),
        ("cell:A:3:", "exam score"),
        ("cell:A:0:7", "no, yes"),
        ("add:1:2", "4 values"),
        ("weight:1:1:L:inf", "not an edit"),
        ("split:0:1::0:1:left", "not an edit"),
        ("grow:1", "not an edit"),
    ],
)
def test_a_bad_edit_in_a_link_is_named_and_the_others_stay(edit, cause):
    link = read_link({"edits": f"remove:B,{edit},stop:1:1:L"})
    assert cause in str(*link.problems)
    assert link.run == run_of("edits=remove:B,stop:1:1:L")


@pytest.mark.parametrize("change", ["max_depth=1", "rounds=1", "gamma=9999", "booster=gblinear"])
def test_an_edit_whose_node_is_gone_is_idle(change):
    link = "edits=weight:2:1:LL:3"
    assert not idle_edits(run_of(link))
    assert len(idle_edits(run_of(f"{link}&{change}"))) == 1


def test_undo_brings_back_the_earlier_choice_for_a_node():
    run = run_of("edits=stop:1:1:L")
    split = {"do": "split", "node": "1:1:L", "feature": "2", "threshold": "7,5", "side": "right"}
    again = after_request(run, split)
    assert chapter_at(again, Position()).view.question(1).whole == "hours < 7.5"
    assert after_request(again, {"do": "undo"}) == run
    with pytest.raises(Problem, match="rows on both sides"):
        after_request(run, split | {"threshold": "99", "side": "left"})


def test_numbers_as_people_type_them():
    assert [typed_number(word, "x") for word in (" 2,5 ", "−3", "1e2", "")] == [2.5, -3, 100, None]
    for word in ("2,500", "ten", "nan", "1e99"):
        with pytest.raises(Problem, match=word):
            typed_number(word, "x")


def test_the_lowest_threshold_of_a_binned_scan_can_be_taken():
    """It is −∞, and parts the missing rows from the rest."""
    query = "tree_method=hist&stage=splits&step=missing-left-2"
    lowest = scene_at(query).cursor.columns["typed_threshold"][0]
    run = run_of(f"tree_method=hist&edits=split:1:1::2:{lowest}:left")
    assert "missing" in chapter_at(run, Position()).view.question(0).whole
