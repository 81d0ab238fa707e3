"""The pictures' numbers are the engine's, the source is the real one, and verdicts are honest."""

import re
from pathlib import Path

import numpy as np
import orjson
import pytest

import boostscope
from boostscope import engine
from boostscope.datasets import built_in
from boostscope.experiments.systems.catalogue import EXPERIMENTS
from boostscope.experiments.systems.readings import Reading
from boostscope.experiments.systems.threads import Span
from boostscope.runs.links import read_link
from boostscope.story.hood.book import IDEAS, open_chapter
from boostscope.story.hood.measuring import Attempt, experiment_behind, measuring_scene
from boostscope.story.hood.sketch import WEIGHTS, Sketched
from boostscope.story.hood.source import Quote
from boostscope.wording import LANGUAGES, speaking
from support.scenes import check_scene, check_steps, number, sentence_of

MEASURED = [step for _, steps in IDEAS.values() for step in steps]
STUDENTS = built_in("students").training
HOURS = STUDENTS.X[:, 2]


def scene(stage, step, **settings):
    link = read_link({"stage": stage, "step": step, **settings})
    chapter = open_chapter(link)
    assert chapter.steps[chapter.locate(link.position)].name == step
    return chapter.scene(chapter.locate(link.position))


def lanes(picture):
    """Each lane's cells, from the top, under the lane's name."""
    plot = picture.panels[0].plots[0]
    texts = {float(mark.y[0]): list(mark.text) for mark in plot.marks if mark.kind == "labels"}
    return [(name, texts[float(np.float32(lane))]) for lane, name in sorted(plot.y.ticks)]


def replay(**settings):
    params = engine.Params(base_score=75, max_depth=2, eta=0.5, **settings)
    training = engine.Training(engine.Data(STUDENTS.X, STUDENTS.y), params)
    training.extend_to(1)
    return engine.Replay(training, 0)


def cells_of(histogram):
    sums = [*zip(histogram.g, histogram.h, strict=True), (histogram.missing_g, histogram.missing_h)]
    return [f"{g:g} | {h:g}".replace("-", "−") for g, h in sums]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_step_is_whole_and_quotes_the_source_as_it_is(language):
    with speaking(language):
        chapter = check_steps(open_chapter(read_link({})))
        sources = [chapter.scene(index).panels[-1] for index in range(len(chapter.steps))]
    for source in sources:
        path = Path(boostscope.__file__).parent / source.file.split(":")[0]
        written = path.read_text("utf-8").splitlines()[source.first_line - 1 :]
        quoted = ["".join(parts).strip() for parts in source.lines]
        assert quoted == [line.strip() for line in written[: len(quoted)]]
        assert source.lit and len(quoted) <= 7, source.file


def test_a_quotation_that_is_gone_is_an_error():
    with pytest.raises(LookupError, match="no such words"):
        Quote(engine.train, "def train", "no such words").panel("")


def test_the_scan_meets_the_engines_candidates():
    found = replay(tree_method="exact").candidates(0, 2)
    column = lanes(scene("columns", "sort"))[2][1]
    assert column == STUDENTS.names[np.argsort(HOURS, kind="stable")[:10]].tolist()
    for step, index in [("move-1", 0), ("move-2", 1), ("move-4", 2), ("best", found.best)]:
        values = scene("columns", step).values
        shown = [number(values[name]) for name in ("threshold", "GL", "HL", "gain")]
        expected = [
            part[index] for part in (found.threshold, found.left_g, found.left_h, found.gain)
        ]
        assert shown == pytest.approx(expected, abs=0.005)
    assert "J also has 6" in sentence_of(scene("columns", "move-3"))
    divided = scene("columns", "divide").values
    assert (divided["left"], divided["right"]) == ("I, J, H, G, B", "E, C, L, D, A")


def test_gains_follow_the_notation_and_nothing_else_of_the_run():
    assert scene("columns", "best", notation="paper").values["gain"] == "228.57"
    assert scene("columns", "best", data="pima", reg_lambda="9").values["gain"] == "457.14"


def test_the_best_thread_has_the_roots_split():
    values = scene("threads", "winner").values
    gain = replay(tree_method="exact").tree.gain[0]
    assert number(values["gain"]) == pytest.approx(gain, abs=0.005)
    assert number(values["best_2"]) < number(values["best_1"]) == number(values["gain"])


def test_the_cache_is_called_a_model_and_its_sums_hold():
    for step, misses in [("misses", 9), ("blocks", 3)]:
        picture = scene("cache", step)
        assert lanes(picture)[0][1].count("miss") == misses
        assert int(picture.values["ticks"]) == misses * 4 + 10
    for step in ("misses", "buffer", "ahead", "blocks"):
        assert "model" in scene("cache", step).formula
        assert "model" in scene("cache", step).panels[1].title


def test_the_two_scans_have_the_engines_gains():
    found = replay(tree_method="exact").candidates(0, 2)
    for step, scan in [("up", ~found.missing_left), ("down", found.missing_left)]:
        shown = number(scene("sparsity", step).values["gain"])
        assert shown == pytest.approx(found.gain[scan].max(), abs=0.005)
    histogram, values = replay().histogram(0, 2), scene("sparsity", "left-over").values
    assert (number(values["GM"]), number(values["HM"])) == (
        histogram.missing_g,
        histogram.missing_h,
    )


def test_the_true_ranks_lie_within_the_bounds_on_screen():
    sketched = Sketched(open_chapter(read_link({})).dozen)
    *_, (_, merged), (_, final) = lanes(scene("sketch", "bound"))
    assert len(final) < len(merged) and sketched.merged.error > 0
    for summary, cells in [(sketched.merged, merged), (sketched.final, final)]:
        for value, cell in zip(summary.values, cells, strict=True):
            low, high = map(number, cell.split(" … "))
            assert low <= WEIGHTS[value > HOURS].sum() < WEIGHTS[value >= HOURS].sum() <= high


def test_shards_blocks_and_subtraction_give_the_engines_histograms():
    binned = replay(max_bin=4)
    root, left, right = (cells_of(binned.histogram(node, 2)) for node in range(3))
    assert lanes(scene("histograms", "add"))[-1] == ("sum", root)
    assert lanes(scene("disk", "block-4"))[-1] == ("so far", root)
    assert [cells for _, cells in lanes(scene("histograms", "subtract"))[1:]] == [root, left, right]
    packing = scene("disk", "compress").values
    assert int(packing["packed"]) > int(packing["plain"]) == 9


def made_up(step, value_of):
    """Readings of a chosen size, to see what the page would say of them."""
    experiment = EXPERIMENTS[experiment_behind(step)]
    detail = [Span(0, 0, 0, 2), Span(1, 0, 1, 3)] if step == "timeline" else 5
    return tuple(
        Reading(side, at, value_of(side, index), detail=detail)
        for index, at in enumerate(experiment.points)
        for _ in range(experiment.repeats)
        for side in experiment.sides
    )


SHAPES = [
    lambda side, index: 3,
    lambda side, index: 1 / (1 + index) if side in ("on", "both", "local") else 2,
    lambda side, index: 4 + index if side in ("on", "both", "local") else 2,
]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("step", MEASURED)
def test_any_result_can_be_shown(step, language):
    readings = [made_up(step, shape) for shape in SHAPES]
    attempts = [*map(Attempt, readings), Attempt(is_running=True), Attempt(failure="Why.")]
    attempts += [Attempt(readings[1][:count], was_stopped=True) for count in (0, 1, 4)]
    for attempt in attempts:
        with speaking(language):
            shown = orjson.loads(
                orjson.dumps(measuring_scene(step, attempt), option=orjson.OPT_SERIALIZE_NUMPY)
            )
        check_scene(shown, shown["panels"], step)
        assert set(re.findall(r"\{(\w+)\}", shown["notes"][0]["answer"])) <= shown["values"].keys()
        assert bool(shown["actions"]) != attempt.is_running


def test_the_verdict_says_where_an_idea_did_not_pay():
    def said(value_of):
        return measuring_scene("sorting", Attempt(made_up("sorting", value_of)))

    late = said(lambda side, index: 4 if side == "off" or index < 2 else 1)
    assert "4.00 times as fast on 64,000 rows" in sentence_of(late)
    assert (
        "did not clearly pay on {where}" in late.gloss and late.values["where"] == "1,000 or 4,000"
    )
    never = said(lambda side, index: 1 if side == "off" else 2)
    assert "did not clearly pay" in sentence_of(never)
    assert never.panels[1].columns[-1].cells[-1] == "2.0× slower"


def test_no_verdict_comes_from_few_readings_or_wrong_answers():
    readings = made_up("sorting", SHAPES[1])
    stopped = measuring_scene("sorting", Attempt(readings[:20], was_stopped=True))
    assert "Stopped after 20 of 56" in sentence_of(stopped)
    wrong = (*readings[:-1], Reading("on", readings[-1].at, 1, agrees=False))
    assert "prove nothing" in sentence_of(measuring_scene("sorting", Attempt(wrong)))


def test_nothing_is_shown_for_a_ticket_that_the_worker_does_not_know():
    link = read_link({"stage": "columns", "step": "last", "sorting": "f00"}, ["sorting"])
    chapter = open_chapter(link)
    table = chapter.scene(chapter.locate(link.position)).panels[1]
    assert set(table.columns[2].cells) == {"–"}
