import numpy as np
import pytest

from boostscope.story.numbers import NumberColumn, show, show_cell, show_thresholds
from support.scenes import number


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (223.390625, "223.39"),
        (111.6953125, "111.70"),
        (np.float32(-8.39999962), "−8.4"),
        (8.625, "8.625"),
        (0.15625, "0.1563"),
        (0.0571428388, "0.05714"),
        (2418.28564, "2418.29"),
        (0.99998766, "0.999988"),
        (np.float32(0.99999994), "1"),
        (100.0, "100"),
        (-0.0, "0"),
        (1.5e30, "1.5×10³⁰"),
        (-2e-30, "−2×10⁻³⁰"),
    ],
)
def test_a_number_is_written_as_a_hand_calculation_would_round_it(value, written):
    assert show(value) == written


def test_every_number_keeps_three_digits():
    rng = np.random.default_rng(0)
    for value in rng.normal(size=2000) * 10.0 ** rng.integers(-35, 35, 2000):
        assert number(show(value)) == pytest.approx(value, rel=5e-3)


def test_a_column_lines_up_and_never_shows_minus_zero():
    assert NumberColumn([1, 25, -3]).at([0, 1, 2]) == ["1", "25", "−3"]
    assert NumberColumn([12.5, -0.0001, 30.123]).at([0, 1, 2]) == ["12.50", "0.00", "30.12"]


def test_a_cell_is_written_as_it_was_typed():
    assert [show_cell(np.float32(value)) for value in (0.627, 33.6, -4, "nan")] == [
        "0.627",
        "33.6",
        "−4",
        "missing",
    ]


@pytest.mark.parametrize("scale", [1e-30, 1e-3, 1, 1e6, 1e30])
def test_a_shown_threshold_routes_every_row_as_the_true_one_does(scale):
    rng = np.random.default_rng(1)
    base = (rng.integers(250, 350, 300) / 10 * scale).astype(np.float32)
    values = np.unique(np.concatenate([base, np.nextafter(base[:50], np.float32("inf"))]))
    thresholds = (rng.choice(values, 500) + rng.choice(values, 500)) / np.float32(2)
    for exact, shown in zip(thresholds, show_thresholds(thresholds, values), strict=True):
        assert np.array_equal(values < np.float32(number(shown)), values < exact), shown
