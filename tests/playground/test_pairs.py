"""Each ready-made pair says what to look for. Here its numbers have to bear that out."""

import math
from urllib.parse import parse_qsl

import numpy as np
import pytest

from boostscope import engine
from boostscope.runs.links import read_link
from boostscope.story.playground.book import OWN_PARAMETERS, chapter_of, open_chapter
from boostscope.story.playground.fit import Fit
from boostscope.story.playground.pairs import PAIRS, pair_name
from boostscope.story.playground.sides import SIDES, link_to, runs_of


def fits(name):
    return chapter_of(*PAIRS[name].runs).fits.values()


def training(fit):
    return fit.curves["training"][-1]


def held_out(fit):
    return fit.curves["held_out"][-1]


def worse_in_training_but_better_held_out(b, a):
    return training(b) > 1.2 * training(a) and held_out(b) < 0.96 * held_out(a)


def margins_at_corners(fit):
    return fit.model.predict([[-1, -1], [-1, 1], [1, -1], [1, 1]], output_margin=True)


def test_high_eta_peaks_early_and_low_eta_ends_lower_and_calmer():
    a, b = fits("eta")
    assert a.best_round <= 5 and b.best_round >= 25
    assert held_out(a) > 1.05 * min(a.curves["held_out"])
    assert min(b.curves["held_out"]) < min(a.curves["held_out"])
    x = np.linspace(0, 10, 2000)[:, None]
    travel_a, travel_b = (np.abs(np.diff(fit.model.predict(x))).sum() for fit in (a, b))
    assert travel_b < travel_a / 2


def test_lambda_keeps_the_fit_from_spiking_out_to_the_outliers():
    a, b = fits("lambda")
    rows = a.plane.table.training
    line = 0.3 * rows.X[:, 0]
    far = np.abs(rows.y - line) > 1.5
    assert far.sum() >= 5
    share_a, share_b = (
        (fit.model.predict(rows.X) - line)[far] / (rows.y - line)[far] for fit in (a, b)
    )
    assert np.median(share_a) > 0.6 and np.median(share_b) < 0.25
    assert np.all(share_b < share_a)
    assert worse_in_training_but_better_held_out(b, a)


def test_gamma_finds_the_steps_and_then_stops_splitting():
    a, b = fits("gamma")
    for step in (2.5, 5, 7.5):
        assert np.abs(b.thresholds[0] - step).min() < 0.15
    assert not any(tree.is_split[0] for tree in b.model.trees[10:])
    assert all(tree.is_split[0] for tree in a.model.trees)
    assert a.leaf_count > 4 * b.leaf_count
    assert held_out(a) > 1.05 * held_out(b)


def test_stumps_cannot_make_xor_and_deep_trees_can():
    a, b = fits("depth")
    assert margins_at_corners(a) @ [1, -1, -1, 1] == pytest.approx(0, abs=1e-5)
    assert held_out(a) >= math.log(2)
    assert np.sign(margins_at_corners(b)).tolist() == [-1, 1, 1, -1]
    assert held_out(b) < 0.2


def test_sampling_narrows_the_gap_between_training_and_held_out():
    a, b = fits("sampling")
    seen = [engine.Replay(b.training, number).sampled for number in range(10)]
    assert np.mean(seen) == pytest.approx(0.5, abs=0.05)
    assert worse_in_training_but_better_held_out(b, a)


def test_six_bins_are_coarser_than_exact_and_more_bins_close_the_gap():
    a, b = fits("bins")
    assert [len(cuts) for cuts in b.thresholds] == [5, 5]
    assert min(map(len, a.thresholds)) > 15
    gap = held_out(b) - held_out(a)
    assert gap > 0.05
    assert held_out(Fit(b.run.changed({"max_bin": 64}))) - held_out(a) < gap / 2


def test_first_and_second_order_grow_the_same_first_tree_and_then_part():
    a, b = fits("order")
    X = a.plane.table.training.X
    first_a, first_b = (fit.model.predict(X, output_margin=True, rounds=1) for fit in (a, b))
    assert first_a == pytest.approx(first_b, abs=1e-5)
    assert a.thresholds[0].tolist() != b.thresholds[0].tolist()
    assert training(b) < 0.85 * training(a)


def test_the_linear_booster_keeps_a_straight_border_and_stalls():
    a, b = fits("linear")
    X = b.plane.table.training.X
    plane, margins = np.column_stack([X, np.ones(len(X))]), b.model.predict(X, output_margin=True)
    assert plane @ np.linalg.lstsq(plane, margins)[0] == pytest.approx(margins, abs=1e-4)
    assert held_out(b) == pytest.approx(b.curves["held_out"][-15], abs=0.005)
    assert held_out(a) < held_out(b) / 2


def test_dart_shrinks_earlier_trees_and_learns_the_noise_more_slowly():
    a, b = fits("dart")
    assert np.all(a.model.tree_weights == 1) and b.model.tree_weights[0] < 1
    assert np.all(b.curves["training"][10:] > a.curves["training"][10:])
    assert worse_in_training_but_better_held_out(b, a)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("name", PAIRS)
def test_a_pair_survives_its_link_and_opens_at_the_end(name, side):
    link = read_link(dict(parse_qsl(link_to(PAIRS[name].runs, side).address)), OWN_PARAMETERS)
    chapter = open_chapter(link)
    assert not link.problems and pair_name(runs_of(link)) == name
    assert chapter.locate(link.position) == chapter.rounds
    assert "{" not in chapter.gloss


@pytest.mark.parametrize("change", [{"noise": 0.9}, {"rounds": 3}, {"max_depth": 1}])
def test_the_advice_is_withdrawn_once_it_may_be_false(change):
    runs = tuple(run.changed(change) for run in PAIRS["eta"].runs)
    assert "Look at" not in chapter_of(*runs).gloss
