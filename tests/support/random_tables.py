"""Seeded tables and settings that are full of awkward cases."""

import numpy as np

from boostscope import engine

METHODS = ("exact", "hist", "approx")
OBJECTIVES = tuple(name for name in engine.OBJECTIVES if name != "custom")
CLASSES = 3


def awkward_column(random, rows):
    kind = random.integers(8)
    if kind == 0:
        column = np.full(rows, random.choice([0.0, 2.5, np.nan]))
    elif kind <= 2:
        column = random.integers(-1, random.integers(1, 6), rows).astype(float)
    elif kind == 3:
        column = random.normal(size=rows).round(1)  # Has both 0 and −0.
    else:
        column = random.normal(size=rows) * 10.0 ** random.integers(-2, 4)
    column[random.random(rows) < random.choice([0, 0, 0.1, 0.5])] = np.nan
    return column


def labels_for(objective, signal, random):
    if objective == "binary:logistic":
        return signal > 0
    if objective == "multi:softprob" or objective.startswith("rank:"):
        return np.digitize(signal, [-0.5, 0.5])
    if objective == "count:poisson":
        counts = random.poisson(np.exp(np.clip(signal, -2, 2)))
        counts[0] += 1
        return counts
    return signal.round(random.choice([0, 6]))


def awkward_data(seed, objective="reg:squarederror", rows=None, weighted=None):
    """Ties, duplicate rows and columns, gaps, constant and empty columns, at times a single row."""
    random = np.random.default_rng(seed)
    rows = rows or int(random.choice([1, 2, 5, 12, 40, 90, 160], p=[0.04, 0.04] + [0.184] * 5))
    X = np.column_stack([awkward_column(random, rows) for _ in range(random.integers(1, 6))])
    if random.random() < 0.3:
        X = np.column_stack([X, X[:, 0]])
    if random.random() < 0.3:
        X = X[random.integers(rows, size=rows)]
    signal = np.tanh(np.nan_to_num(X, nan=0.7)) @ random.normal(size=X.shape[1])
    y = labels_for(objective, signal + random.normal(size=rows) * 0.7, random)
    weighted = random.random() < 0.4 if weighted is None else weighted
    weights = random.choice([0.5, 1, 2, 3], rows) if weighted else None
    queries = None
    if objective.startswith("rank:"):
        queries = np.sort(random.integers(1 + rows // 25, size=rows))
        weights = weights[queries] if weighted else None
    return engine.Data(X, y, weights, queries)


def random_params(seed, objective="reg:squarederror", tree_method="exact", /, **fixed):
    random = np.random.default_rng([seed, 1])

    def any_of(*values):
        return values[random.integers(len(values))]

    settings = {
        "max_depth": any_of(1, 2, 3, 4, 6),
        "eta": any_of(None, 0.1, 0.7),
        "reg_lambda": any_of(None, 0, 0.3, 5),
        "reg_alpha": any_of(0, 0, 0.4),
        "gamma": any_of(0, 0, 0.2, 1.5),
        "min_child_weight": any_of(0, 0.5, 1, 3),
        "max_delta_step": any_of(None, None, 0.4),
        "base_score": any_of(None, None, 0.5, 0.2),
    }
    if tree_method != "exact":
        settings["grow_policy"] = any_of("depthwise", "lossguide")
        settings["max_leaves"] = any_of(0, 0, 3, 7)
        settings["max_depth"] *= any_of(1, 0) if settings["max_leaves"] else 1
    if tree_method == "approx":
        settings["max_bin"] = any_of(2, 5, 16, 256)
    if objective == "multi:softprob":
        settings["num_class"] = CLASSES
    if objective in ("binary:logistic", "reg:squarederror"):
        settings["scale_pos_weight"] = any_of(1, 1, 3)
    if objective == "reg:pseudohubererror":
        settings["huber_slope"] = any_of(1, 2.5)
        settings["reg_lambda"] = any_of(None, 0.3, 5)  # Without λ it runs away.
    if objective.startswith("rank:"):
        settings["lambdarank_num_pair_per_sample"] = any_of(32, 32, 3)
        settings["lambdarank_normalization"] = any_of(True, False)
        settings["lambdarank_score_normalization"] = any_of(True, False)
    return engine.Params(objective=objective, tree_method=tree_method, **settings | fixed)


def smooth_data(
    seed, objective="reg:squarederror", rows=300, features=5, missing=0.0, weighted=False
):
    """Distinct values and a clear signal, so that no two candidates tie."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, features))
    signal = X[:, 0] + np.sin(2 * X[:, 1]) + X[:, 0] * X[:, 2] + 0.4 * random.normal(size=rows)
    y = signal if objective.startswith("reg:") else labels_for(objective, signal, random)
    X[random.random(X.shape) < missing] = np.nan
    queries = np.arange(rows) // 50 if objective.startswith("rank:") else None
    weights = random.choice([0.5, 1, 2, 3], rows) if weighted else None
    return engine.Data(
        X, y, weights if queries is None or not weighted else weights[queries], queries
    )


def plain_params(objective, **settings):
    classes = CLASSES if objective == "multi:softprob" else 0
    return engine.Params(objective=objective, num_class=classes, **settings)
