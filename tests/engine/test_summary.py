"""The weighted quantile sketch keeps its promises, whatever the weights, pieces and order."""

import math

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from boostscope import engine
from boostscope.engine import QuantileSketch, Summary
from support.library import trained
from support.random_tables import awkward_column, awkward_data


def random_pieces(random):
    """A column with ties and gaps, at times sorted, cut anywhere. Some pieces are empty."""
    rows = int(random.choice([1, 10, 300, 2000]))
    values = awkward_column(random, rows).astype(np.float32)
    values = np.sort(values) if random.random() < 0.3 else values
    weights = [
        np.ones(rows),
        random.integers(4, size=rows),
        random.random(rows),
        random.lognormal(sigma=4, size=rows),  # A few rows outweigh all the rest.
    ][random.integers(4)].astype(np.float32)
    ends = np.sort(random.integers(rows + 1, size=random.integers(20)))
    return values, weights, list(zip(np.split(values, ends), np.split(weights, ends), strict=True))


def assert_within(summary, values, weights, epsilon):
    """True ranks, summed here row by row, lie within bounds that are no further than ε apart."""
    weights = np.where(np.isnan(values), 0, weights).astype(float)
    counted, total = values[weights > 0], weights.sum()
    asked = np.concatenate([counted[::7], summary.values, summary.values + 1e-3, [-1e9, 1e9]])
    asked = asked.astype(np.float32)[:, None]
    below, on, slack = (values < asked) @ weights, (values == asked) @ weights, 1e-9 * total
    rank_min, rank_max, weight = summary.bounds(asked[:, 0])
    assert summary.total == pytest.approx(total)
    assert (rank_min <= below + slack).all()
    assert (below + on <= rank_max + slack).all()
    assert (weight <= on + slack).all()
    assert (rank_max - rank_min - weight <= summary.error * total + slack).all()
    assert summary.error <= epsilon + 1e-9
    if len(counted):
        assert summary.values[[0, -1]].tolist() == [counted.min(), counted.max()]


def test_the_error_bound_holds_for_any_weights_pieces_and_merge_order():
    closest = 0
    for seed in range(200):
        random = np.random.default_rng(seed)
        values, weights, pieces = random_pieces(random)
        pool = [(Summary.of(*piece), 0) for piece in pieces]
        while len(pool) > 1:
            (one, first), (other, second) = (pool.pop(random.integers(len(pool))) for _ in "ab")
            summary, epsilon = one.merge(other), max(first, second)
            assert summary.error <= max(one.error, other.error) + 1e-9
            if random.random() < 0.7:
                steps = int(random.choice([3, 16, 50, 200]))
                pruned = summary.prune(steps)
                assert len(pruned) <= steps + 1
                assert pruned.error <= summary.error + 1 / steps + 1e-9
                summary, epsilon = pruned, epsilon + 1 / steps
            pool.append((summary, epsilon))
        summary, epsilon = pool[0]
        assert_within(summary, values, weights, epsilon)
        closest = max(closest, summary.error / (epsilon or 1))
    assert closest > 0.9  # The bound is not slack.


def test_a_stream_loses_only_the_logarithm_of_its_pieces():
    for seed in range(60):
        values, weights, pieces = random_pieces(np.random.default_rng(seed))
        sketch = QuantileSketch(40)
        for piece in pieces:
            sketch.add(*piece)
        assert_within(sketch.summary(), values, weights, (1 + int(math.log2(len(pieces)))) / 40)


def test_a_worked_merge_and_prune():
    merged = Summary.of([1, 3, 3, 7]).merge(Summary.of([2, 3, 9, np.nan], [2, 1, 1, 5]))
    assert merged.values.tolist() == [1, 2, 3, 7, 9]
    assert (merged.rank_min.tolist(), merged.error) == ([0, 1, 3, 6, 7], 0)
    pruned = merged.prune(2)
    assert (pruned.values.tolist(), pruned.error) == ([1, 3, 9], 2 / 8)
    assert pruned.bounds(2) == (1, 3, 0)


@pytest.mark.parametrize("max_bin", [2, 7, 256])
def test_an_exact_summary_gives_the_cuts_of_training(max_bin):
    for seed in range(20):
        data = awkward_data(seed)
        replay = engine.Replay(trained(data, engine.Params(max_bin=max_bin), 1), 0)
        for feature, column in enumerate(data.X.T):
            cuts = Summary.of(column, data.weights).cuts(max_bin)
            assert_array_equal(cuts, replay.cuts(0, feature))
