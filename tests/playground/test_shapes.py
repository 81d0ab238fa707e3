"""The generated tables."""

import numpy as np
import pytest

from boostscope.datasets import built_in
from boostscope.datasets.shapes import SHAPES
from boostscope.runs.run import Run
from boostscope.story.playground.plane import points_of


def points(name, **settings):
    return points_of(Run.of(built_in(name)).changed(settings).prepared_table)


@pytest.mark.parametrize("name", SHAPES)
def test_size_noise_and_missing_share_each_do_their_part(name):
    assert [len(points(name, size=size)) for size in (10, 600)] == [10, 600]
    clean, noisy, noisier = (points(name, size=600, noise=noise) for noise in (0.0, 0.3, 0.6))
    assert not np.isnan(noisy).any()
    assert np.std(noisier - clean) == pytest.approx(2 * np.std(noisy - clean), rel=0.02)
    assert np.std(noisy - clean) > 0.1

    holed = points(name, size=600, noise=0.3, missing_share=0.25)
    missing = np.isnan(holed)
    assert missing[:, :-1].mean() == pytest.approx(0.25, abs=0.05)
    assert not missing[:, -1].any()
    assert np.array_equal(holed[~missing], noisy[~missing])


def test_without_noise_the_points_lie_on_their_shapes():
    x, y = points("wave", noise=0.0).T
    assert y == pytest.approx(np.sin(x), abs=0.011)
    assert set(points("steps", noise=0.0)[:, 1]) == {0, 0.5, 1.5, 2}
    x, y = points("spikes", noise=0.0, size=150).T
    assert np.sum(np.abs(y - 0.3 * x) > 0.011) == 10
    across, up, kind = points("circles", noise=0.0).T
    assert np.hypot(across, up) == pytest.approx(np.where(kind, 0.6, 1.5), abs=0.011)
    across, up, kind = points("xor", noise=0.0).T
    assert np.all(np.where(kind, -1, 1) * across * up >= 0)


@pytest.mark.parametrize("name", ["moons", "circles", "xor", "spiral", "blobs"])
def test_the_classes_are_equally_common_and_each_is_held_out(name):
    table, kinds = built_in(name), points(name)[:, -1].astype(int)
    count = len(table.target.categories)
    assert np.bincount(kinds) / len(kinds) == pytest.approx([1 / count] * count, abs=0.05)
    assert set(table.training.y) == set(table.held_out.y) == set(range(count))
