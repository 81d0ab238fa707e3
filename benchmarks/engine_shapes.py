"""The tables and contestants that the engine's benchmarks share."""

import time
from dataclasses import dataclass, field, replace

import numpy as np

from boostscope import engine
from boostscope.datasets import built_in

ETA = 0.1
QUERY_ROWS = 25
METHODS = ("exact", "approx", "hist")


@dataclass(frozen=True)
class Shape:
    name: str
    rows: int
    features: int
    depth: int = 6
    # The library's exact and approx take seconds a tree on the large tables.
    sorting_rounds: int = 10
    hist_rounds: int = 100
    settings: dict = field(default_factory=dict, hash=False)
    methods: tuple = METHODS

    def rounds(self, method):
        return self.hist_rounds if method == "hist" else self.sorting_rounds

    def __str__(self):
        size = f"depth {self.depth}" if self.depth else f"{self.settings['max_leaves']} leaves"
        return f"{self.name}: {self.rows:,} × {self.features:,}, {size}"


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
CLASSES = {"objective": "multi:softprob", "num_class": 100}
BEST_FIRST = {"grow_policy": "lossguide", "max_leaves": 31}
BINNED = ("approx", "hist")
# Training is also timed on these, which differ from the usual in more than size.
UNUSUAL_SHAPES = [
    Shape("tiny", 30, 4, depth=3, sorting_rounds=100),
    Shape("tall", 1_000_000, 3, sorting_rounds=3, hist_rounds=30),
    Shape("one-hot", 50_000, 200, sorting_rounds=5, hist_rounds=30),
    Shape("regression", 50_000, 20, settings={"objective": "reg:squarederror"}),
    Shape("classes", 5_000, 20, sorting_rounds=2, hist_rounds=3, settings=CLASSES),
    Shape("ranking", 50_000, 20, hist_rounds=30, settings={"objective": "rank:ndcg"}),
    Shape("pima-lossguide", 768, 8, 0, sorting_rounds=100, settings=BEST_FIRST, methods=BINNED),
    Shape("lossguide", 50_000, 20, depth=0, settings=BEST_FIRST, methods=BINNED),
    Shape("sampled", 50_000, 20, settings={"subsample": 0.5, "colsample_bytree": 0.5}),
    Shape("16-bins", 50_000, 20, settings={"max_bin": 16}, methods=BINNED),
    Shape("255-bins", 50_000, 20, settings={"max_bin": 255}, methods=BINNED),
    Shape("dart", 10_000, 20, sorting_rounds=30, settings={"booster": "dart", "rate_drop": 0.1}),
]


def chosen_shapes(names, shapes=SHAPES):
    unknown = set(names) - {shape.name for shape in shapes}
    if unknown:
        raise SystemExit(f"Unknown shape {unknown.pop()}: use {[shape.name for shape in shapes]}")
    return [shape for shape in shapes if shape.name in names or not names]


def table_for(shape, seed=0):
    """Features and labels. In the made-up tables, at most eight features matter."""
    if shape.name.startswith("pima"):
        table = built_in("pima").with_zeros_missing
        parts = table.training, table.held_out
        return np.vstack([part.X for part in parts]), np.hstack([part.y for part in parts])
    random = np.random.default_rng(seed)
    X = random.standard_normal((shape.rows, shape.features), np.float32)
    if shape.name == "few-valued":
        X = np.clip(X.round(), -2, 2)
    a, b, c, d, e, f, g, h = X[:, np.arange(8) % shape.features].T
    signal = a + np.sin(2 * b) + c * d + np.abs(e) - 0.8 + 0.5 * (f - g) + 0.5 * (h > 1)
    y = labels_for(shape, signal + random.logistic(size=shape.rows) / 2).astype(np.float32)
    if shape.name == "half-missing":
        X[random.random(X.shape, np.float32) < 0.5] = np.nan
    if shape.name == "one-hot":  # Ten features become twenty categories each.
        categories = np.clip((4 * X[:, :10] + 10).astype(int), 0, 19)
        X = np.eye(20, dtype=np.float32)[categories].reshape(shape.rows, -1)
    return X, y


def labels_for(shape, amounts):
    objective = shape.settings.get("objective")
    if objective == "multi:softprob":
        return amounts.argsort().argsort() * shape.settings["num_class"] // len(amounts)
    if objective == "rank:ndcg":
        return np.clip(amounts.round(), 0, 4)
    return amounts if objective else amounts > 0


def queries_for(shape, rows):
    return np.arange(rows) // QUERY_ROWS if shape.name == "ranking" else None


def settings_for(shape, method, threads):
    common = {"objective": "binary:logistic", "eta": ETA, "max_depth": shape.depth}
    return common | shape.settings | {"tree_method": method, "nthread": threads}


def train_boostscope(X, y, shape, method, threads):
    params = engine.Params(**settings_for(shape, method, threads))
    return engine.train(X, y, params, shape.rounds(method), queries=queries_for(shape, len(y)))


def train_xgboost(X, y, shape, method, threads):
    import xgboost

    settings = settings_for(shape, method, threads)
    options = {"qid": queries_for(shape, len(y)), "nthread": threads}
    if method == "hist":
        matrix = xgboost.QuantileDMatrix(X, y, max_bin=settings.get("max_bin"), **options)
    else:
        matrix = xgboost.DMatrix(X, y, **options)
    return xgboost.train(settings | {"verbosity": 0}, matrix, shape.rounds(method))


LIGHTGBM_OBJECTIVES = {
    "binary:logistic": "binary",
    "reg:squarederror": "regression",
    "multi:softprob": "multiclass",
    "rank:ndcg": "lambdarank",
}


def train_lightgbm(X, y, shape, method, threads):
    """With the same depth, leaves, bins, sampling and penalties."""
    import lightgbm

    ours = engine.Params(**settings_for(shape, method, threads))
    settings = {
        "objective": LIGHTGBM_OBJECTIVES[ours.objective],
        "num_class": max(ours.num_class, 1),
        "learning_rate": ETA,
        "max_depth": shape.depth,
        "num_leaves": ours.max_leaves or 2**shape.depth,
        "max_bin": min(ours.max_bin, 255),
        "bagging_fraction": ours.subsample,
        "bagging_freq": int(ours.subsample < 1),
        "feature_fraction": ours.colsample_bytree,
        "min_data_in_bin": 1,
        "min_data_in_leaf": 0,
        "min_sum_hessian_in_leaf": 1,
        "lambda_l2": 1,
        "num_threads": threads,
        "verbosity": -1,
    }
    if ours.booster == "dart":
        settings |= {"boosting": "dart", "xgboost_dart_mode": True, "drop_rate": ours.rate_drop}
        settings |= {"skip_drop": ours.skip_drop, "uniform_drop": True}
    queries = queries_for(shape, len(y))
    table = lightgbm.Dataset(X, y, group=None if queries is None else np.bincount(queries))
    return lightgbm.train(settings, table, shape.rounds(method))


def training_metric(model, X, y, shape):
    """The objective's default metric, which shows that the contestants did equal work."""
    X, y = X[:50_000], y[:50_000]
    params = engine.Params(**settings_for(shape, "hist", 1))
    predictions = getattr(model, "inplace_predict", model.predict)(X).astype(float)
    measure = engine.METRICS[engine.metrics_for(params.objective)[0]]
    return measure(engine.Data(X, y, queries=queries_for(shape, len(y))), predictions)


def warm_up(train, X, y, shape, method, threads):
    """A round on a corner of the table, large enough to compile or load the code it needs."""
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
