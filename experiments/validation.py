"""Cross-validation within the training rows. The held-out rows never enter this module."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from boostscope import engine
from boostscope.datasets import Rows
from boostscope.problem import Problem
from boostscope.runs.run import Run
from boostscope.runs.trainings import engine_data, typed_objective
from boostscope.runs.work import work_of

Indices = NDArray[np.intp]
# A fold's metric, or why it has none.
Score = float | Problem
FOLD_COUNTS = (3, 5, 10)
USUAL_FOLDS = 5
# What one job may ask: about half a minute.
MOST_WORK = 60_000_000_000
# Every fold holds its own sorted copy of the rows.
MOST_CELLS = 2_000_000
FEWEST_SAMPLED_ROWS = 2000


@dataclass(frozen=True)
class Recipe:
    """How to train a run's model on any rows. Early stopping and hand-made nodes are left out."""

    params: engine.Params
    rounds: int
    sample_weights: str
    loss_formula: str

    @staticmethod
    def of(run: Run) -> "Recipe":
        return Recipe(run.params, run.rounds, run.sample_weights, run.loss_formula)

    def trained_on(self, data: engine.Data) -> engine.Training:
        objective = typed_objective(self.params, self.loss_formula)
        training = engine.Training(data, self.params, objective=objective)
        training.extend_to(self.rounds)
        return training


def metric_of(run: Run) -> str:
    return str(run["eval_metric"] or run.choices("eval_metric")[0])


def groups_of(rows: Rows) -> Indices:
    """Numbers the rows that must stay together: a query's rows, or else each row by itself."""
    if rows.queries is None:
        return np.arange(len(rows))
    return np.cumsum(np.append(False, rows.queries[1:] != rows.queries[:-1]))


def shuffled_groups(rows: Rows, by_class: bool) -> Indices:
    """The groups in a fixed random order. With classes, those of a class stand together."""
    order = np.random.RandomState(0).permutation(int(groups_of(rows)[-1]) + 1)
    if by_class and rows.queries is None:
        return order[np.argsort(rows.y[order], kind="stable")]
    return order


@dataclass(frozen=True, eq=False)
class Folds:
    rows: Rows
    # The fold in which each row is left out.
    fold_of_row: Indices
    count: int

    def __iter__(self) -> Iterator[tuple[Rows, Rows]]:
        """Each fold's rows to train on, and rows to measure on."""
        for fold in range(self.count):
            left_out = self.fold_of_row == fold
            yield (
                self.rows.take(np.flatnonzero(~left_out)),
                self.rows.take(np.flatnonzero(left_out)),
            )


def affordable_rows(run: Run, recipes: Sequence[Recipe], folds: int) -> int:
    """How many of the run's rows these trainings can have within the limit on work."""
    rows, features = run.prepared_table.training.X.shape
    runs = [replace(run, params=recipe.params, rounds=recipe.rounds) for recipe in recipes]

    def work(count: int) -> int:
        trained_on = max(1, count * (folds - 1) // folds)
        return folds * sum(work_of(each, each.rounds, trained_on) for each in runs)

    most = min(rows, MOST_CELLS // features)
    least = min(most, FEWEST_SAMPLED_ROWS)
    if work(least) > MOST_WORK:
        times = math.ceil(10 * work(least) / MOST_WORK) / 10
        raise Problem("model_jobs.problems.too_much", times=f"{times:,g}")
    return bisect_right(range(most + 1), MOST_WORK, lo=least, key=work) - 1


def folds_for(run: Run, recipes: Sequence[Recipe], count: int) -> Folds:
    """Folds of the training rows or, if all would be too much work, of a random part of them."""
    rows = run.prepared_table.training
    by_class = bool(run.table.target.categories) and rows.queries is None
    share = affordable_rows(run, recipes, count) / len(rows)
    order = shuffled_groups(rows, by_class)
    if len(order) < 2:
        raise Problem(f"model_jobs.problems.one_{'row' if rows.queries is None else 'query'}")
    count = min(count, len(order))
    kept = order[np.linspace(0, len(order) - 1, max(count, round(share * len(order)))).astype(int)]
    # Dealt out like cards, so that each fold gets its share of every class.
    fold_of_group = np.full(len(order), -1)
    fold_of_group[kept] = np.arange(len(kept)) % count
    fold_of_row = fold_of_group[groups_of(rows)]
    taken = np.flatnonzero(fold_of_row >= 0)
    return Folds(rows if share == 1 else rows.take(taken), fold_of_row[taken], count)


def with_features(rows: Rows, features: Indices) -> Rows:
    return replace(rows, X=rows.X[:, np.sort(features)])


def measured(training: engine.Training, rows: Rows) -> Score:
    """The metric on other rows, taken as it is on held-out rows."""
    data = engine_data(rows)
    margins = training.model.predict(data.X, output_margin=True)
    score = engine.evaluate(training.metric, training.objective, data, margins)
    return score if math.isfinite(score) else Problem("model_jobs.problems.unmeasurable")


@dataclass(frozen=True)
class Outcome:
    """The folds of one setting together. If a fold failed, there is no mean."""

    scores: Sequence[Score]

    @property
    def problem(self) -> Problem | None:
        return next((score for score in self.scores if isinstance(score, Problem)), None)

    @property
    def mean(self) -> float:
        return math.nan if self.problem else float(np.mean(np.array(self.scores)))

    @property
    def spread(self) -> float:
        return math.nan if self.problem else float(np.std(np.array(self.scores)))


def outcomes_of(scores: Sequence[Score], folds: int) -> list[Outcome]:
    """One for each setting whose folds are all in."""
    return [Outcome(scores[at : at + folds]) for at in range(0, len(scores) - folds + 1, folds)]


def best_of(outcomes: Iterable[Outcome], metric: str) -> int | None:
    """The first with the best mean, if any has a mean."""
    means = np.array([outcome.mean for outcome in outcomes])
    if np.isnan(means).all():
        return None
    return int(np.nanargmax(means if engine.higher_is_better(metric) else -means))
