"""Cross-validation within the training rows. The held-out rows never enter this module."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from boostscope import engine
from boostscope.datasets import Rows
from boostscope.problem import Problem
from boostscope.runs.run import Run
from boostscope.runs.trainings import engine_data, typed_objective

Indices = NDArray[np.intp]
# A fold's metric, or why it has none.
Score = float | Problem
FOLD_COUNTS = (3, 5, 10)
USUAL_FOLDS = 5
# Work is counted in visits to a cell of the table. This many take about half a minute.
MOST_VISITS = 6 * 10**9
# What a tree costs on however few rows, and a row in however few columns.
VISITS_A_TREE, VISITS_A_ROW = 10_000, 4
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

    @property
    def trees(self) -> int:
        return self.rounds * max(1, self.params.num_class)

    def visits_a_row(self, features: int) -> int:
        params = self.params
        levels = 1 if params.booster == "gblinear" else params.max_depth or 12
        visits = self.trees * (levels * features + VISITS_A_ROW)
        # DART sends every row down all earlier trees again in each round.
        return visits + (self.trees * self.rounds * levels // 2 if params.booster == "dart" else 0)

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


def affordable_rows(rows: Rows, recipes: Sequence[Recipe], folds: int) -> int:
    """How many rows these trainings can have within the limit on work."""
    features = rows.X.shape[1]
    fixed = folds * VISITS_A_TREE * sum(recipe.trees for recipe in recipes)
    a_row = (folds - 1) * sum(recipe.visits_a_row(features) for recipe in recipes)
    count = min(len(rows), MOST_CELLS // features, (MOST_VISITS - fixed) // a_row)
    least = min(len(rows), FEWEST_SAMPLED_ROWS, MOST_CELLS // features)
    if count < least:
        times = math.ceil(10 * (fixed + least * a_row) / MOST_VISITS) / 10
        raise Problem("model_jobs.problems.too_much", times=f"{times:,g}")
    return count


def folds_for(run: Run, recipes: Sequence[Recipe], count: int) -> Folds:
    """Folds of the training rows or, if all would be too much work, of a random part of them."""
    rows = run.prepared_table.training
    by_class = bool(run.table.target.categories) and rows.queries is None
    share = affordable_rows(rows, recipes, count) / len(rows)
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
