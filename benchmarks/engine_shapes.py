"""The tables and contestants that the engine's benchmarks share."""

import time
from dataclasses import dataclass, replace

import numpy as np

from boostscope import engine
from boostscope.datasets import built_in

ETA = 0.1


@dataclass(frozen=True)
class Shape:
    name: str
    rows: int
    features: int
    depth: int = 6
    # The library's exact and approx take seconds a tree on the large tables.
    sorting_rounds: int = 10
    hist_rounds: int = 100

    def rounds(self, method):
        return self.hist_rounds if method == "hist" else self.sorting_rounds

    def __str__(self):
        return f"{self.name}: {self.rows:,} × {self.features:,}, depth {self.depth}"


SHAPES = [
    Shape("pima-shallow", 768, 8, depth=3, sorting_rounds=100),
    Shape("pima", 768, 8, sorting_rounds=100),
    Shape("small", 10_000, 20, sorting_rounds=30),
    Shape("medium", 100_000, 20),
    Shape("large", 1_000_000, 28, sorting_rounds=3, hist_rounds=50),
    Shape("wide", 10_000, 1_000, sorting_rounds=3, hist_rounds=10),
    Shape("half-missing", 100_000, 20),
    Shape("few-valued", 100_000, 20),
    Shape("deep", 100_000, 20, depth=10, hist_rounds=50),
]


def chosen_shapes(names):
    unknown = set(names) - {shape.name for shape in SHAPES}
    if unknown:
        raise SystemExit(f"Unknown shape {unknown.pop()}: use {[shape.name for shape in SHAPES]}")
    return [shape for shape in SHAPES if shape.name in names or not names]


def table_for(shape, seed=0):
    """Features and yes-or-no labels. In the made-up tables, only eight features matter."""
    if shape.name.startswith("pima"):
        table = built_in("pima").with_zeros_missing
        parts = table.training, table.held_out
        return np.vstack([part.X for part in parts]), np.hstack([part.y for part in parts])
    random = np.random.default_rng(seed)
    X = random.standard_normal((shape.rows, shape.features), np.float32)
    if shape.name == "few-valued":
        X = np.clip(X.round(), -2, 2)
    a, b, c, d, e, f, g, h = X[:, :8].T
    signal = a + np.sin(2 * b) + c * d + np.abs(e) - 0.8 + 0.5 * (f - g) + 0.5 * (h > 1)
    y = (signal + random.logistic(size=shape.rows) / 2 > 0).astype(np.float32)
    if shape.name == "half-missing":
        X[random.random(X.shape, np.float32) < 0.5] = np.nan
    return X, y


def settings_for(shape, method, threads):
    common = {"objective": "binary:logistic", "eta": ETA}
    return common | {"tree_method": method, "max_depth": shape.depth, "nthread": threads}


def train_boostscope(X, y, shape, method, threads):
    params = engine.Params(**settings_for(shape, method, threads))
    return engine.train(X, y, params, shape.rounds(method))


def train_xgboost(X, y, shape, method, threads):
    import xgboost

    matrix = xgboost.QuantileDMatrix if method == "hist" else xgboost.DMatrix
    settings = settings_for(shape, method, threads)
    return xgboost.train(settings, matrix(X, y, nthread=threads), shape.rounds(method))


def train_lightgbm(X, y, shape, method, threads):
    """With the same depth, leaves, bins and penalties."""
    import lightgbm

    settings = {
        "objective": "binary",
        "learning_rate": ETA,
        "max_depth": shape.depth,
        "num_leaves": 2**shape.depth,
        "max_bin": 255,
        "min_data_in_bin": 1,
        "min_data_in_leaf": 0,
        "min_sum_hessian_in_leaf": 1,
        "lambda_l2": 1,
        "num_threads": threads,
        "verbosity": -1,
    }
    return lightgbm.train(settings, lightgbm.Dataset(X, y), shape.rounds(method))


def log_loss(model, X, y):
    X, y = X[:50_000], y[:50_000]
    p = getattr(model, "inplace_predict", model.predict)(X).astype(float)
    return -np.log(np.where(y == 1, p, 1 - p)).mean()


def warm_up(train, X, y, shape, method, threads):
    """One tree on a corner of the table, large enough to compile or load all the code it needs."""
    shape = replace(shape, sorting_rounds=1, hist_rounds=1)
    train(X[:50_000, :8].copy(), y[:50_000], shape, method, threads)


def best_times(jobs, seconds):
    """Each job's quickest time and its result. They take turns, so that all meet the same noise."""
    times, results = [float("inf")] * len(jobs), [None] * len(jobs)
    deadline = time.perf_counter() + seconds
    while results[-1] is None or time.perf_counter() < deadline:
        for index, job in enumerate(jobs):
            start = time.perf_counter()
            results[index] = job()
            times[index] = min(times[index], time.perf_counter() - start)
    return times, results


def print_row(*cells, is_header=False):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    if is_header:
        print("|" + "---|" * len(cells))


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 0.999 else f"{seconds * 1000:.3g} ms"
