"""Retrains on fewer and fewer of the most important features, by cross-validation."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boostscope import engine
from boostscope.experiments.validation import Folds, Indices, Recipe, Score, measured, with_features
from boostscope.problem import Problem
from boostscope.runs.trainings import engine_data

KINDS = ("gain", "weight", "cover")
MOST_THRESHOLDS = 16


def linear_effects(model: engine.LinearModel, X: NDArray[np.float32]) -> NDArray[np.float64]:
    """Classes × features: how far a feature's usual variation moves the margin."""
    spreads = [np.nan_to_num(column).std(dtype=np.float64) for column in X.T]
    return np.asarray(np.abs(model.coefficients[:, :-1]) * spreads)


def importances(model: engine.Model, X: NDArray[np.float32], kind: str) -> NDArray[np.float64]:
    if isinstance(model, engine.LinearModel):
        return np.asarray(linear_effects(model, X).mean(axis=0))
    return model.importance(kind)


def strongest_first(importance: NDArray[np.float64]) -> Indices:
    return np.argsort(-importance, kind="stable")


@dataclass(frozen=True, eq=False)
class Thresholds:
    """The features of a model on all the folds' rows, and how many each threshold keeps."""

    features: Indices
    importance: NDArray[np.float64]
    # From all features down. Features of equal importance stay or go together.
    sizes: list[int]
    distinct: int

    @staticmethod
    def of(importance: NDArray[np.float64]) -> "Thresholds":
        sizes = np.cumsum(np.unique(-importance, return_counts=True)[1])
        distinct = len(sizes)
        if distinct > MOST_THRESHOLDS:
            # Closer together among the few, where one feature more or less matters most.
            spacing = np.geomspace(1, distinct - MOST_THRESHOLDS + 1, MOST_THRESHOLDS).round() - 1
            sizes = sizes[spacing.astype(int) + np.arange(MOST_THRESHOLDS)]
        order = strongest_first(importance)
        return Thresholds(order, importance[order], sizes[::-1].tolist(), distinct)


def select(folds: Folds, recipe: Recipe, kind: str) -> Generator[Thresholds | Score, None, None]:
    """The thresholds, and then each one's score in each fold.

    A fold ranks the features by its own model. A ranking from all rows would have seen the rows
    that the fold is measured on, and make noise look useful.
    """
    whole = recipe.trained_on(engine_data(folds.rows, recipe.sample_weights))
    thresholds = Thresholds.of(importances(whole.model, whole.data.X, kind))
    yield thresholds
    parts = list(folds)
    rankings: dict[int, Indices] = {}
    for size in thresholds.sizes:
        for fold, (rows, left_out) in enumerate(parts):
            kept = rankings.get(fold, thresholds.features)[:size]
            try:
                data = engine_data(with_features(rows, kept), recipe.sample_weights)
                training = recipe.trained_on(data)
            except Problem as problem:
                if fold not in rankings:
                    raise
                yield problem
            else:
                if fold not in rankings:
                    rankings[fold] = strongest_first(importances(training.model, data.X, kind))
                yield measured(training, with_features(left_out, kept))
