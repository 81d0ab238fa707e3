"""Measures of a model's predictions, defined as in the library. Sample weights count in all."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from boostscope.engine.compiling import Array, kernel
from boostscope.engine.data import Data
from boostscope.engine.ordering import stable_order
from boostscope.engine.setting import LARGEST_FLOAT32
from boostscope.problem import Problem

if TYPE_CHECKING:
    from boostscope.engine.objectives.base import Objective

NDCG_DEPTH = 32
TINY = 1e-16


def higher_is_better(metric: str) -> bool:
    return metric in ("auc", "ndcg")


def check_metric(metric: str | None, objective: str, suited: Sequence[str]) -> None:
    if metric is not None and metric not in suited:
        choices = ", ".join(suited)
        raise Problem("engine.unsuited_metric", value=metric, objective=objective, choices=choices)


@kernel
def _deal(rows: Array, queries: Array, next_free: Array, dealt: Array) -> None:
    for row in rows:
        dealt[next_free[queries[row]]] = row
        next_free[queries[row]] += 1


def ranked_rows(scores: Array, starts: Array) -> Array:
    """The rows, query by query, by falling float32 score. Equal scores keep their order."""
    by_score = stable_order(-np.asarray(scores, np.float32))
    queries = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    ranked = np.empty_like(by_score)
    _deal(by_score, queries, starts.copy(), ranked)
    return ranked


def discounted_gains(y: Array, scores: Array, starts: Array, depth: int) -> Array:
    """Each query's sum of (2ʸ − 1)/log₂(rank + 1) over its top `depth` rows."""
    ranks = np.arange(1, len(y) + 1) - np.repeat(starts[:-1], np.diff(starts))
    gains = np.exp2(y[ranked_rows(scores, starts)], dtype=np.float64) - 1
    return np.add.reduceat(gains * (ranks <= depth) / np.log2(ranks + 1), starts[:-1])


def _mean(values: Array, data: Data) -> float:
    return float(values.mean() if data.weights is None else np.average(values, None, data.weights))


def _rmse(data: Data, predictions: Array) -> float:
    return math.sqrt(_mean((predictions - data.y) ** 2, data))


def _mae(data: Data, predictions: Array) -> float:
    return _mean(np.abs(predictions - data.y), data)


def _logloss(data: Data, p: Array) -> float:
    if ((data.y == 0) | (data.y == 1)).all():  # Then one logarithm a row will do.
        return 0 - _mean(np.log(np.maximum(np.abs(1 - data.y - p), TINY)), data)
    yes, no = np.log(np.maximum(p, TINY)), np.log(np.maximum(1 - p, TINY))
    return _mean(-data.y * yes - (1 - data.y) * no, data)


def _error(data: Data, p: Array) -> float:
    return _mean(np.abs((p > 0.5).astype(np.float64) - data.y), data)


def _auc(data: Data, p: Array) -> float:
    """The chance that a positive row outscores a negative one, ties counting half."""
    weights = 1.0 if data.weights is None else data.weights
    levels = np.unique(p, return_inverse=True)[1]
    positive = np.bincount(levels, data.y * weights)
    negative = np.bincount(levels, (1 - data.y) * weights)
    pairs = positive.sum() * negative.sum()
    return float(positive @ (np.cumsum(negative) - negative / 2) / pairs) if pairs else math.nan


def _mlogloss(data: Data, p: Array) -> float:
    of_label = p[np.arange(len(p)), data.y.astype(np.intp)].astype(np.float64)
    return _mean(-np.log(np.maximum(of_label, TINY)), data)


def _merror(data: Data, p: Array) -> float:
    return _mean(p.argmax(axis=1) != data.y, data)


def _poisson(data: Data, means: Array) -> float:
    counts, which = np.unique(data.y, return_inverse=True)
    log_factorials = np.array([math.lgamma(count + 1) for count in counts.tolist()])
    means = np.maximum(means, TINY)
    logarithms = np.log(
        np.minimum(means, LARGEST_FLOAT32)
    )  # An infinite mean has an infinite loss.
    return _mean(log_factorials[which] + means - data.y * logarithms, data)


def _ndcg(data: Data, scores: Array) -> float:
    """A query with nothing relevant scores 1."""
    starts = data.query_starts
    ideal = discounted_gains(data.y, data.y, starts, NDCG_DEPTH)
    reached = discounted_gains(data.y, scores, starts, NDCG_DEPTH)
    shares = np.divide(reached, ideal, out=np.ones_like(ideal), where=ideal > 0)
    weights = None if data.weights is None else data.weights[starts[:-1]]
    return float(np.average(shares, weights=weights))


# None stands for the mean of the objective's own loss.
METRICS: dict[str, Callable[[Data, Array], float] | None] = {
    "rmse": _rmse,
    "mae": _mae,
    "logloss": _logloss,
    "error": _error,
    "auc": _auc,
    "mlogloss": _mlogloss,
    "merror": _merror,
    "ndcg": _ndcg,
    "poisson-nloglik": _poisson,
    "mphe": None,
    "loss": None,
}


def evaluate(metric: str, objective: "Objective", data: Data, margins: Array) -> float:
    """The metric for margins of rows × classes."""
    margin = margins if objective.class_count > 1 else margins.reshape(data.row_count)
    measure = METRICS[metric]
    if measure is None:
        return _mean(objective.loss(data.y, margin), data)
    predictions = objective.predict(margin)
    # Of many classes' probabilities, a metric reads one a row.
    return measure(data, predictions if predictions.ndim > 1 else predictions.astype(np.float64))
