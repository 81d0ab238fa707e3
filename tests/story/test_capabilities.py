"""The steps of the other methods, objectives and boosters."""

import math

import numpy as np
import pytest

from boostscope.runs.position import Position
from boostscope.story.walkthrough import chapter_at
from support.scenes import number, run_of, scene_at, sentence_of


def numbers_at(link, *names):
    values = scene_at(link).values
    return [number(values[name]) for name in names]


def close(expected):
    return pytest.approx(expected, rel=2e-3, abs=2e-3)


def test_the_gain_lost_to_bins_is_the_exact_gain_less_the_binned_one():
    place = "data=pima&stage=splits&step=scan-1"
    binned, exact, lost = numbers_at(
        f"{place}&tree_method=hist&max_bin=16", "best_gain", "exact_gain", "lost"
    )
    assert [exact] == numbers_at(place, "best_gain")
    assert lost == pytest.approx(exact - binned, abs=0.011) and lost > 1


def test_a_subtracted_histogram_is_parent_minus_sibling_in_every_bin():
    scene = scene_at("data=pima&tree_method=hist&max_bin=16&stage=splits&node=L&step=histogram")
    parent, sibling, own = (np.array([*map(number, c.cells)]) for c in scene.panels[2].columns[1:])
    assert "minus its sibling" in sentence_of(scene)
    assert own == close(parent - sibling)


def test_approx_gives_each_bin_about_the_same_h_and_not_the_same_rows():
    scene = scene_at(
        "data=pima&tree_method=approx&max_bin=6&round=15&stage=splits&step=bins&feature=1"
    )
    rows, h = (np.array([*map(number, column.cells)]) for column in scene.panels[2].columns[1:])
    assert np.ptp(h) / h.mean() < 0.25 < np.ptp(rows) / rows.mean()


def test_lossguide_always_takes_the_head_of_the_queue():
    run = run_of("data=pima&tree_method=hist&grow_policy=lossguide&max_leaves=9&max_depth=0")
    chapter = chapter_at(run, Position(1))
    queues = [(at, step) for at, step in enumerate(chapter.steps) if step.name == "queue"]
    assert len(queues) == 7
    for at, step in queues:
        names, _, gains = chapter.scene(at).panels[2].columns
        assert names.cells[0] == step.node
        assert number(gains.cells[0]) == max(map(number, gains.cells))


def test_every_class_of_a_round_starts_from_the_same_margins():
    links = [f"data=penguins&round=3&class={k}&stage=residuals&step=link" for k in (1, 2, 3)]
    assert len({scene_at(link).values["terms"] for link in links}) == 1
    assert sum(numbers_at(link, "p")[0] for link in links) == close(1)


@pytest.mark.parametrize("objective", ["rank:pairwise", "rank:ndcg"])
@pytest.mark.parametrize("normalised", ["true", "false"])
def test_a_ranked_rows_g_and_h_are_the_sums_of_its_pairs(objective, normalised):
    link = f"data=ranking&objective={objective}&lambdarank_normalization={normalised}&round=2"
    for row in range(12):
        values = scene_at(f"{link}&stage=gradients&step=pushes&row={row}").values
        for symbol in "gh":
            terms = [term.strip("()") for term in values[f"{symbol}_terms"].split(" + ")]
            assert number(values["factor"]) * sum(map(number, terms)) == close(
                number(values[symbol])
            )


@pytest.mark.parametrize(
    "link",
    [
        "data=counts",
        "data=penguins&class=2",
        "data=outliers&objective=reg:pseudohubererror",
        "data=outliers&objective=reg:absoluteerror",
        "data=outliers&sample_weights=table",
        "data=students&objective=custom&loss_formula=(y-m)^2 %2B max(y-m,0)^2",
        "data=pima&booster=dart&rate_drop=1&scale_pos_weight=2",
    ],
)
def test_the_g_on_screen_is_the_slope_of_the_loss_curve_on_screen(link):
    scene = scene_at(f"{link}&round=2&stage=gradients&step=slope")
    curve = scene.panels[1].plots[0].marks[0]
    slope = np.interp(number(scene.values["m"]), curve.x, np.gradient(curve.y, curve.x))
    assert slope == pytest.approx(number(scene.values["g"]), rel=0.01)


def test_an_outlier_pulls_less_under_a_robust_loss():
    link = "data=outliers&objective=reg:pseudohubererror&stage=gradients&step=pull"
    assert scene_at(link).values["row"] == "F"
    share, rival = numbers_at(link, "share", "rival_share")
    assert share < 20 and rival > 50


def test_the_dart_formulas_add_up():
    link = "booster=dart&rate_drop=1&round=4&stage=update"
    assert numbers_at(f"{link}&step=rescale", "k", "new", "factor") == close([3, 1 / 3.5, 3 / 3.5])
    names = "m", "returned", "tree_weight", "value", "m_after", "m_before"
    kept, returned, weight, value, after, before = numbers_at(f"{link}&step=move", *names)
    assert kept == 75 and returned == pytest.approx((before - 75) * 3 / 3.5, abs=0.01)
    assert after == close(kept + returned + weight * value)


@pytest.mark.parametrize("alpha", [0, 0.05, 3])
def test_a_coordinate_step_follows_its_formula(alpha):
    for feature in range(8):
        link = f"data=pima&booster=gblinear&reg_lambda=0.1&reg_alpha={alpha}&round=2"
        scene = scene_at(f"{link}&stage=coordinates&step=feature-{feature}")
        names = "sum_gx", "sum_hxx", "lambda", "alpha", "before", "step"
        gx, hxx, l2, l1, before, step = (number(scene.values[name]) for name in names)
        l1 *= -1 if scene.values.get("sign") == "-" else 1
        free = -(gx + l2 * before + l1) / (hxx + l2)
        wanted = -before if "L1 penalty wins" in scene.sentence else free
        assert step == pytest.approx(0.5 * wanted, rel=0.01, abs=1e-9)


def test_a_first_order_leaf_under_absolute_error_is_the_median_residual():
    link = "data=outliers&objective=reg:absoluteerror&leaf_method=line_search"
    # The flats under 55 m² cost 620, 540, 800, 680 and 760; the median of all ten is 890.
    assert numbers_at(f"{link}&stage=leaves&node=L&step=weight", "w", "fitted") == [680 - 890, -1]


def test_first_and_second_order_agree_under_squared_error():
    first, second = numbers_at(
        "leaf_method=line_search&round=3&stage=update&step=compare", "first", "second"
    )
    assert first == second


def test_what_sits_out_is_greyed_and_plays_no_part():
    link = "subsample=0.6&colsample_bytree=0.7&seed=3&stage=splits"
    grid = scene_at(f"{link}&step=sample").panels[1]
    taking_part = [row for row, role in zip(grid.row, grid.role, strict=True) if role == "ink"]
    assert 0 < len(taking_part) < 12
    assert scene_at(f"{link}&step=leaf").panels[2].row == taking_part
    (idle,) = (column.label for column in grid.columns if column.role == "faint")
    assert not any(
        idle in split for split in scene_at(f"{link}&step=winner").panels[2].columns[0].cells
    )


def test_heavier_rows_are_drawn_larger():
    scene = scene_at("data=outliers&sample_weights=table&stage=residuals&step=residuals")
    points = scene.panels[1].plots[0].marks[1]
    size = dict(zip(points.label, points.size, strict=True))
    assert size["F"] < size["B"] < size["E"] < size["C"]


def test_patience_counts_down_to_the_tutorials_best_round():
    link = (
        "data=pima&zeros_missing=false&eta=0.1&base_score=0.5&rounds=100&early_stopping_rounds=10"
    )
    place = "stage=update&step=patience"
    assert [numbers_at(f"{link}&round={n}&{place}", "left")[0] for n in (33, 34, 42, 43)] == [
        10,
        9,
        1,
        0,
    ]
    assert numbers_at(f"{link}&round=43&{place}", "best_index", "best_value") == [32, 0.4873]
    assert chapter_at(run_of(link), Position(100)).round == 43


def test_a_clipped_leaf_says_so():
    scene = scene_at("data=counts&stage=leaves&node=R&step=weight&max_depth=1&max_delta_step=0.2")
    assert "max_delta_step stops it" in sentence_of(scene)
    assert math.isclose(number(scene.values["w"]), 0.2)
