"""What the steps of an exact tree say, against numbers worked out by hand."""

from itertools import pairwise

import numpy as np
import pytest

from boostscope.runs.position import Position
from boostscope.story.stages.leaves import structure_score
from boostscope.story.walkthrough import chapter_at
from support.scenes import number, run_of, scene_at, sentence_of, values_of


def test_a_tree_goes_through_the_six_stages_in_order():
    stages = [step.stage for step in chapter_at(run_of("data=students"), Position(2)).steps]
    assert list(dict.fromkeys(stages)) == [
        "residuals",
        "gradients",
        "splits",
        "prune",
        "leaves",
        "update",
    ]


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("stage=start&step=prediction", "starts at 75, the mean exam score"),
        ("data=three-students&stage=start&step=prediction", "would start at the mean, 85.33"),
        ("stage=splits&node=L&step=scan-2", "“hours < 10”, which gains 223.39"),
        ("stage=splits&node=L&step=missing-left-2", "for K, so both sides are tried"),
        ("stage=splits&node=L&step=missing-right-2", "gains −6.643, against 223.39 on the left"),
        ("stage=splits&node=R&step=missing-right-2", "So missing values go right"),
        ("data=three-students&stage=splits&step=scan-2", "gains 0.67."),
        ("stage=leaves&node=LL&step=weight", "gets the weight −16.8"),
        ("stage=update&step=route", "K takes the default branch, left, and ends in leaf LL: −8.4"),
        ("stage=update&step=route&row=0", "lead A to leaf RR, which adds +8.625"),
        ("data=five-students&min_child_weight=1&stage=splits&step=stop", "with an H below 1"),
        ("data=three-students&reg_lambda=1&stage=splits&step=stop", "paying λ twice"),
        ("data=three-students&max_depth=2&stage=splits&node=L&step=stop", "it has 1 row"),
        ("gamma=150&stage=prune&node=L&step=judge", "stays: its gain, 223.39, is at least γ = 150"),
        ("gamma=300&notation=paper&stage=prune&node=L&step=judge", "γ = 150, its gain is −38.30"),
    ],
)
def test_a_step_says(link, said):
    assert said in sentence_of(scene_at(link))


@pytest.mark.parametrize("link", ["data=students", "data=pima&notation=paper&gamma=2&round=3"])
def test_every_candidate_of_every_scan_adds_up_from_the_rows(link):
    run = run_of(link)
    chapter = chapter_at(run, Position(3))
    view, half = chapter.view, 0.5 if run.notation == "paper" else 1
    g, h, checked = view.replay.g.astype(float), view.replay.h.astype(float), 0
    for index, step in enumerate(chapter.steps):
        scene = chapter.scene(index)
        if not (cursor := scene.cursor):
            continue
        rows, ranks = np.array(cursor.rows), np.array(cursor.ranks)
        assert sorted(rows) == sorted(view.replay.rows(view.paths.index(step.node)))
        for at, count in enumerate(cursor.left_counts):
            left = np.where(ranks < 0, cursor.missing_side == "left", ranks < count)
            sums = [(g[side].sum(), h[side].sum()) for side in (rows[left], rows[~left], rows)]
            scores = [total**2 / (cover + 1) for total, cover in sums]
            gain = half * (scores[0] + scores[1] - scores[2]) - (half == 0.5) * 1
            shown = values_of(scene, at)
            found = [number(shown[name]) for name in ("GL", "HL", "GR", "HR", "gain")]
            assert found == pytest.approx([*sums[0], *sums[1], gain], rel=1e-3, abs=1e-4)
            checked += 1
    assert checked > 20


@pytest.mark.parametrize("notation", ["library", "paper"])
@pytest.mark.parametrize("gamma", [0.5, 2, 6])
def test_a_split_is_kept_exactly_when_it_lowers_the_structure_score_or_holds_one_up(
    notation, gamma
):
    link = f"data=pima&max_depth=5&gamma={gamma}&notation={notation}"
    view = chapter_at(run_of(link), Position(2)).view
    for node in view.splits:
        children = list(view.children(node))
        lowers = structure_score(view, children) <= structure_score(view, [node])
        holds_up = any(view.tree.is_split[child] for child in children)
        assert view.tree.is_split[node] == (lowers or holds_up)


def test_the_tutorial_preset_gets_198_of_254_right():
    link = "data=pima&zeros_missing=false&eta=0.1&base_score=0.5&rounds=100"
    usual = run_of("data=pima")
    assert run_of(link) == usual.changed(usual.table.presets["tutorial"])
    values = scene_at(f"{link}&round=100&stage=update&step=loss").values
    assert (values["right"], values["total"]) == ("198", "254")


def test_a_place_that_new_settings_remove_falls_back_to_its_nearest_ancestor():
    deep = Position(1, 1, "splits", "LR", "winner")
    chapter = chapter_at(run_of("data=pima&max_depth=2"), deep)
    step = chapter.steps[chapter.locate(deep)]
    assert (step.node, step.name, chapter.has(deep)) == ("L", "winner", False)


def test_each_round_starts_from_the_residuals_that_the_last_one_left():
    views = [chapter_at(run_of("data=pima"), Position(n)).view for n in (1, 2, 3)]
    for earlier, later in pairwise(views):
        assert np.array_equal(earlier.residuals_after.values, later.residuals.values)
