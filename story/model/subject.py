"""The model that the page is about, beside the rows that it can be asked about."""

from collections.abc import Hashable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from boostscope import engine
from boostscope.datasets import Rows, Table
from boostscope.engine.objectives.foreign import NEAREST
from boostscope.runs.memory import about, remembered
from boostscope.runs.run import Run
from boostscope.runs.trainings import trained
from boostscope.story.grown import best_round, bytes_of_forest, model_of
from boostscope.story.notation import Notation
from boostscope.story.pictures.marks import thinned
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


def size_of_subject(table: Table, subject: Subject) -> int:
    models = {subject.whole, subject.model}
    return about(kilobytes=64, a_row=8)(table, subject) + sum(map(bytes_of_forest, models))


@remembered(size_of_subject)
def trained_subject(run: Run) -> Subject:
    """Under early stopping the model ends at its best round, as in the tutorial."""
    training, whole = trained(run), model_of(run)
    rounds = whole.rounds
    if run.early_stopping_rounds:
        rounds = best_round(training.curve(held_out=True)[: rounds + 1], training.metric, first=1)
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
