"""The model that the page is about, beside the rows that it can be asked about."""

from collections.abc import Hashable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from boostscope import engine
from boostscope.datasets import Rows, Table
from boostscope.engine.objectives.foreign import NEAREST
from boostscope.runs.memory import about, remembered
from boostscope.runs.run import Run
from boostscope.runs.trainings import engine_data, round_count, trained
from boostscope.story.notation import Notation
from boostscope.story.pictures.marks import thinned
from boostscope.story.round_view import Values
from boostscope.story.tasks import TASKS
from boostscope.wording import text

MOST_ROWS_IN_PICTURES = 20_000
# What turns a margin into a prediction. Under the other objectives, the two are the same.
LINKS = {"binary:logistic": "sigmoid", "multi:softprob": "softmax", "count:poisson": "exp"}


class Subject:
    """`whole` has every round that was grown, and `model` those that are in use."""

    def __init__(
        self, table: Table, whole: engine.Model, rounds: int, key: Hashable, run: Run | None = None
    ) -> None:
        self.table, self.whole, self.key = table, whole, key
        self.model = whole if rounds == whole.rounds else whole.up_to(rounds)
        # None for a model from elsewhere.
        self.own_run = run
        self.objective: str = whole.objective.library_config()["name"]
        nearest = run["objective"] if run else NEAREST.get(self.objective, self.objective)
        self.task, self.link = TASKS[nearest], LINKS.get(nearest, "none")
        self.is_linear = isinstance(whole, engine.LinearModel)
        self.unit = "tree" if whole.trees_per_round == 1 else "round"
        self.feature_names = [column.name for column in table.features]
        both = {"training": table.training, "held_out": table.held_out}
        self.parts = {name: rows for name, rows in both.items() if rows}
        self.notation = Notation("library", engine.Params(), False)
        if run:
            self.notation = Notation(run.notation, run.params, run.sample_weights != "equal")

    @cached_property
    def sample(self) -> Rows:
        """The training rows or, of a long table, enough of them to draw."""
        rows = self.table.training
        most = min(MOST_ROWS_IN_PICTURES, 2_000_000 // len(self.feature_names))
        return rows if len(rows) <= most else rows.take(thinned(np.arange(len(rows)), most))

    def class_name(self, class_index: int) -> str:
        """Of two classes, the one whose probability is predicted."""
        code = class_index if self.model.class_count > 1 else 1
        names = self.table.target.categories
        return names[code] if names else str(code)

    def trees_of(self, class_index: int) -> list[int]:
        return list(np.flatnonzero(self.model.tree_classes == class_index).tolist())

    def count_of_rounds(self, count: int) -> str:
        return text(f"model.counts.{self.unit}{'' if count == 1 else 's'}", count=f"{count:,}")


def best_round(scores: Values, metric: str) -> int:
    """The first count of rounds, from 1, with the best score."""
    later = np.nan_to_num(scores[1:])
    return 1 + int(np.argmax(later if engine.higher_is_better(metric) else -later))


@remembered(about(kilobytes=400, a_row=8))
def trained_subject(run: Run) -> Subject:
    """Under early stopping the model ends at its best round, as in the tutorial."""
    training, rounds = trained(run), round_count(run)
    whole = training.model.up_to(rounds)
    if run.early_stopping_rounds:
        rounds = best_round(training.curve(held_out=True)[: rounds + 1], training.metric)
    return Subject(run.prepared_table, whole, rounds, run, run)


@remembered(lambda _, values: values.nbytes + 200)
def known_values(subject: Subject, feature: int) -> NDArray[np.float32]:
    """Every value that a feature has in the table, with any NaN last."""
    parts = subject.parts.values() or [subject.table.training]
    return np.unique(np.concatenate([rows.X[:, feature] for rows in parts]))


@remembered(lambda _, margins: margins.nbytes + 200)
def margins_of(subject: Subject, part: str) -> NDArray[np.float32]:
    """Rows × classes."""
    margins = subject.model.predict(subject.parts[part].X, output_margin=True)
    return margins.reshape(len(margins), -1)


def sums_so_far(model: engine.Model, X: NDArray[np.float32]) -> Iterator[NDArray[np.float32]]:
    """The margins round by round. A saved DART model has only its trees' final weights."""
    margins, weights = model.margins(X, 0), model.tree_weights
    yield margins
    if not model.trees:
        yield model.margins(X, model.rounds)
    for first in range(0, len(model.trees), max(1, model.trees_per_round)):
        of_round = weights[first : first + model.trees_per_round]
        model.forest.add_to(margins, X, model.tree_classes, of_round, first, model.nthread)
        yield margins


@remembered(lambda _, scores: scores.nbytes + 200)
def learning_curve(subject: Subject, metric: str, part: str) -> Values:
    """The metric after 0, 1, 2... rounds."""
    model = subject.whole
    if subject.own_run:
        return trained(subject.own_run).curve(metric, part == "held_out")[: model.rounds + 1]
    data = engine_data(subject.parts[part])
    stages = sums_so_far(model, data.X)
    return np.array([engine.evaluate(metric, model.objective, data, stage.T) for stage in stages])
