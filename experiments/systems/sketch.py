"""How far the sketch's ranks are from the true ones, beside the bound that it promises."""

import math

import numpy as np

from boostscope import engine
from boostscope.engine.compiling import Array
from boostscope.experiments.systems.readings import REPEATS, Reading, Readings

STEP_COUNTS = (16, 32, 64, 128, 256)
ROWS, CHUNKS = 200_000, 16


def worst_error(summary: engine.Summary, truth: engine.Summary) -> float:
    """The furthest that the middle of a value's bounds lies from its rank, as a share of all."""
    rank_min, rank_max, weight = summary.bounds(truth.values)
    estimates = (rank_min + rank_max - weight) / 2
    return float(np.abs(estimates - truth.rank_min).max()) / truth.total


def sketched(values: Array, weights: Array, steps: int) -> engine.Summary:
    sketch = engine.QuantileSketch(steps)
    for chunk in np.array_split(np.arange(len(values)), CHUNKS):
        sketch.add(values[chunk], weights[chunk])
    return sketch.summary()


def measure(rows: int = ROWS) -> Readings:
    """In per cent. Each repeat is another column, with very uneven weights."""
    for seed in range(REPEATS):
        random = np.random.default_rng(seed)
        values, weights = random.standard_normal(rows), random.lognormal(sigma=1.5, size=rows)
        truth = engine.Summary.of(values, weights)
        for steps in STEP_COUNTS:
            summary, promised = sketched(values, weights, steps), (1 + math.log2(CHUNKS)) / steps
            error = worst_error(summary, truth)
            yield Reading("bound", steps, 100 * promised)
            yield Reading("own", steps, 100 * summary.error, summary.error <= promised)
            yield Reading("true", steps, 100 * error, error <= summary.error)
