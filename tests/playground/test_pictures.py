"""What the playground sends to the player, beside what the XGBoost library predicts."""

import random
import re
from base64 import b64decode
from contextlib import suppress

import numpy as np
import orjson
import pytest
import xgboost

from boostscope.datasets import built_in
from boostscope.datasets.shapes import SHAPES
from boostscope.problem import Problem
from boostscope.runs.edits import AddedRow, RemovedRow
from boostscope.runs.links import Link, read_link
from boostscope.runs.run import Run
from boostscope.runs.settings import MOST_PAGE_ROUNDS
from boostscope.story.batches import batch_of
from boostscope.story.playground.book import OWN_PARAMETERS, chapter_of, open_chapter
from boostscope.story.playground.plane import MISSING_STRIP, plane_of
from boostscope.story.playground.sides import link_to, moved_to, runs_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def run_on(name, **settings):
    return Run.of(built_in(name)).changed(settings)


def unpacked(packed):
    return np.frombuffer(b64decode(packed), np.uint8).astype(int)


def library_predictions(fit, X, rounds, margin=False):
    booster = xgboost.Booster(
        model_file=bytearray(orjson.dumps(fit.model.up_to(rounds).to_xgboost()))
    )
    return booster.predict(xgboost.DMatrix(X), output_margin=margin)


def drawn_at(fit, edges, packed, X):
    """The byte of the cell that the player paints under each of these rows."""
    places = [
        np.searchsorted(cuts, way.shares(column)) - 1
        for cuts, way, column in zip(edges, fit.plane.features, X.T, strict=True)
    ]
    return unpacked(packed).reshape([len(cuts) - 1 for cuts in edges[::-1]])[tuple(places[::-1])]


def anywhere(plane):
    chance = np.random.default_rng(0)
    X = np.column_stack([chance.uniform(way.low, way.high, 400) for way in plane.features])
    X[chance.uniform(size=X.shape) < 0.2] = np.nan
    return X


@pytest.mark.filterwarnings("ignore:.*booster=dart")
@pytest.mark.parametrize("booster", ["gbtree", "dart"])
@pytest.mark.parametrize("name", SHAPES)
def test_the_picture_is_the_librarys_prediction_everywhere(name, booster):
    chapter = chapter_of(run_on(name, missing_share=0.1, rounds=14, booster=booster))
    fit, X = chapter.first, anywhere(chapter.first.plane)
    for rounds in (1, 6, 14):
        values = chapter.scene(rounds).values
        drawn = drawn_at(fit, orjson.loads(values["edges_a"]), values["cells_a"], X)
        expected = library_predictions(fit, X, rounds)
        if not fit.plane.has_classes:
            assert drawn / 255 == pytest.approx(fit.plane.up.shares(expected), abs=0.003)
            continue
        chances = expected if expected.ndim > 1 else np.column_stack([1 - expected, expected])
        even = 1 / chances.shape[1]
        shown = even + (1 - even) * (drawn % 64) / 63
        assert chances[np.arange(len(X)), drawn // 64] == pytest.approx(shown, abs=0.006)
        assert chances.max(axis=1) == pytest.approx(shown, abs=0.006)


@pytest.mark.parametrize("name", ["wave", "moons", "blobs"])
def test_a_dots_area_follows_its_gradient(name):
    chapter = chapter_of(run_on(name))
    rows = chapter.first.plane.table.training
    predicted = library_predictions(chapter.first, rows.X, 4)
    if name == "blobs":
        pulls = 1 - predicted[np.arange(len(rows)), rows.y.astype(int)]
    else:
        pulls = np.abs(predicted - rows.y)
    areas = unpacked(chapter.scene(4).values["dot_sizes_a"]) ** 2
    assert areas / areas.max() == pytest.approx(pulls / pulls.max(), abs=0.015)


def test_a_still_shows_what_its_one_tree_adds():
    chapter = chapter_of(run_on("moons"))
    film = next(panel for panel in chapter.shared_panels if panel.kind == "filmstrip")
    X = chapter.first.plane.even_mesh(len(film.edges[0]) - 1).X
    before, after = (library_predictions(chapter.first, X, count, margin=True) for count in (6, 7))
    still, added = film.stills[6], after - before
    cells, largest = unpacked(still.pictures[0]), float(still.caption.replace("−", "-"))
    assert (len(film.stills), still.name) == (50, "Tree 7")
    assert largest == pytest.approx(added[np.abs(added).argmax()], abs=1e-4)
    drawn = np.where(cells // 64, 1, -1) * (cells % 64) / 63 * abs(largest)
    assert drawn == pytest.approx(added, abs=0.005)


def test_a_click_lands_where_it_was_made_and_leaves_the_axes_alone():
    run = run_on("moons", missing_share=0.1)
    plane = plane_of(run)
    point = plane.point_at(0.99, MISSING_STRIP / 2, 1)
    assert point.values[1:] == (None, 1)
    edited = run.edited(point)
    dots = chapter_of(edited).shared_panels[0].dots
    assert plane_of(edited).across.axis == plane.across.axis
    assert (dots.training_count, dots.added_count) == (len(plane.table.training) + 1, 1)
    last = dots.training_count - 1
    assert (dots.across[last], dots.up[last]) == pytest.approx((0.99, MISSING_STRIP / 2), abs=0.002)
    assert chapter_of(edited.edited(RemovedRow("301"))).shared_panels[0].dots.added_count == 0
    with pytest.raises(Problem):
        plane.point_at(1.2, 0.5, 0)


def test_both_runs_share_their_points_and_their_rounds():
    edited = run_on("wave", size=60, rounds=7).edited(AddedRow((3.0, 1.0)))
    other = {"compare": "b", "other.eta": "0.9"}
    a, b = runs_of(read_link(Link(edited).query | other, OWN_PARAMETERS))
    assert (a["eta"], b, a.rounds) == (0.9, edited, 7)
    assert a.prepared_table is b.prepared_table


def test_two_losses_are_compared_by_one_metric():
    runs = run_on("spikes"), run_on("spikes", objective="reg:absoluteerror")
    assert {fit.metric for fit in chapter_of(*runs).fits.values()} == {"rmse"}


def test_settings_follow_to_another_shape_unless_they_do_not_suit_it():
    run = run_on("wave", objective="reg:absoluteerror", eta=0.7, noise=0.5)
    assert moved_to(built_in("steps"), run)["objective"] == "reg:absoluteerror"
    assert moved_to(built_in("blobs"), run) == run_on("blobs", eta=0.7, noise=0.5)


@pytest.mark.parametrize("own", [{"compare": "c"}, {"compare": "a", "other.eta": "fast"}])
def test_a_bad_comparison_is_refused_by_name(own):
    with pytest.raises(Problem, match=r"compare|eta"):
        open_chapter(read_link({"data": "moons"} | own, OWN_PARAMETERS))


def test_the_largest_run_comes_in_one_batch_of_bounded_size():
    link = Link(run_on("spiral", size=600, noise=1.0, max_depth=12, rounds=MOST_PAGE_ROUNDS))
    batch = batch_of(open_chapter(link), link, ahead=8)
    assert len(orjson.loads(batch)["content"]["scenes"]) == MOST_PAGE_ROUNDS + 1
    assert len(batch) < 5_000_000


CHOICES = {
    "size": [10, 11, 90],
    "noise": [0.0, 1.0],
    "missing_share": [0.0, 0.0, 0.3, 0.9],
    "rounds": [1, 8],
    "early_stopping_rounds": [0, 0, 1],
}
OWN_CHOICES = {
    "booster": ["gbtree", "gbtree", "dart", "gblinear"],
    "tree_method": ["exact", "hist", "approx"],
    "eta": [0.0, 0.3, 1.0],
    "gamma": [0.0, 0.0, 1000.0],
    "subsample": [1.0, 0.3],
    "leaf_method": ["newton", "newton", "line_search"],
}


@pytest.mark.parametrize("seed", range(80))
def test_any_settings_give_whole_scenes(seed):
    chance = random.Random(seed)

    def varied(run, choices):
        for name, values in choices.items():
            with suppress(Problem):
                run = run.switched({name: chance.choice(values)})
        return run

    shared = varied(run_on(chance.choice(list(SHAPES))), CHOICES)
    own = {"objective": shared.table.objectives, **OWN_CHOICES}
    link = link_to(tuple(varied(shared, own) for _ in range(chance.choice([1, 2]))))
    content = orjson.loads(batch_of(open_chapter(link), link, ahead=8))["content"]
    assert len(content["scenes"]) == len(content["chapter"]["steps"]) > 1
    for scene in content["scenes"]:
        sentence = scene["sentence"].format_map(scene["values"])
        assert not re.search(r"\b(nan|inf)\b", sentence + scene["gloss"], re.IGNORECASE)
    for panel in content["panels"]:
        if panel["kind"] == "surface":
            assert all(0 <= share <= 1 for share in panel["dots"]["across"] + panel["dots"]["up"])


def test_without_both_classes_held_out_the_loss_stands_in_for_auc():
    runs = (
        run_on(name, size=size, eval_metric="auc")
        for name in ("moons", "circles", "xor")
        for size in range(10, 16)
    )
    run = next(run for run in runs if np.ptp(run.prepared_table.held_out.y) == 0)
    values = chapter_of(run).scene(3).values
    assert values["metric"] == "log loss" and float(values["held_out_a"]) > 0
