"""One round of a run, as the stages need it: the engine's numbers beside the table's names."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from boostscope import engine
from boostscope.datasets import Column
from boostscope.runs.position import Focus
from boostscope.runs.run import Run
from boostscope.story.notation import Notation
from boostscope.story.numbers import NumberColumn, show, show_cell, show_setting
from boostscope.story.tasks import TASKS
from boostscope.wording import text

Indices = NDArray[np.intp]
# Up to this many rows, each is drawn as a lettered point.
MOST_LETTERED_ROWS = 16


class RoundView:
    def __init__(
        self, run: Run, training: engine.Training, round_index: int, class_index: int
    ) -> None:
        self.run = run
        self.training = training
        self.round_index = round_index
        self.class_index = class_index
        self.table = run.prepared_table
        self.rows = self.table.training
        self.params = training.params
        self.objective = training.objective
        self.task = TASKS[self.params.objective]
        self.notation = Notation(run.notation, self.params)
        self.replay = engine.Replay(training, round_index, class_index)
        self.all_rows = np.arange(len(self.rows))
        self.lettered = len(self.rows) <= MOST_LETTERED_ROWS

    @cached_property
    def targets(self) -> NumberColumn:
        return NumberColumn(self.rows.y)

    @cached_property
    def margins(self) -> NumberColumn:
        return NumberColumn(self.replay.margins_before[:, self.class_index])

    @cached_property
    def margins_after(self) -> NumberColumn:
        return NumberColumn(self.replay.margins_after[:, self.class_index])

    @cached_property
    def predictions(self) -> NumberColumn:
        return self.predicted(self.replay.margins_before)

    @cached_property
    def predictions_after(self) -> NumberColumn:
        return self.predicted(self.replay.margins_after)

    def predicted(self, margins: NDArray[np.float32]) -> NumberColumn:
        return NumberColumn(self.objective.predict(margins)[:, self.class_index])

    @cached_property
    def residuals(self) -> NumberColumn:
        return NumberColumn(self.targets.values - self.predictions.values)

    @cached_property
    def residuals_after(self) -> NumberColumn:
        return NumberColumn(self.targets.values - self.predictions_after.values)

    @cached_property
    def g(self) -> NumberColumn:
        return NumberColumn(self.replay.g)

    @cached_property
    def h(self) -> NumberColumn:
        return NumberColumn(self.replay.h)

    @cached_property
    def values(self) -> dict[str, str]:
        """What any sentence or formula of this round may refer to."""
        params = self.params
        return {
            "tree": str(self.round_index + 1),
            "target": self.table.target.name,
            "margin_symbol": self.task.margin,
            "prediction_symbol": self.task.prediction,
            "eta": show_setting(params.eta),
            "lambda": show_setting(params.reg_lambda),
            "alpha": show_setting(params.reg_alpha),
            "gamma": show_setting(self.notation.gamma),
            "min_child_weight": show_setting(params.min_child_weight),
            "max_depth": str(params.max_depth),
        }

    def chosen_row(self, focus: Focus, usual: int = 0) -> int:
        return focus.row if focus.row is not None and focus.row < len(self.rows) else usual

    def row_name(self, row: int) -> str:
        name = str(self.rows.names[row])
        return text("labels.numbered_row", number=name) if name.isdigit() else name

    def about_row(self, row: int) -> dict[str, str]:
        """The values for a step about one row."""
        return self.values | {
            "row": self.row_name(row),
            "y": show(self.targets.values[row]),
            "m": show(self.margins.values[row]),
            "p": show(self.predictions.values[row]),
            "residual": show(self.residuals.values[row]),
            "g": show(self.g.values[row]),
            "h": show(self.h.values[row]),
        }

    def feature_cells(self, feature: int, rows: Indices) -> list[str]:
        return cells_of(self.table.features[feature], self.rows.X[rows, feature])


def cells_of(column: Column, values: NDArray[np.float32]) -> list[str]:
    """A column's values as a person reads them: numbers, category names or "missing"."""
    distinct, which = np.unique(values, return_inverse=True)
    names = [
        column.categories[int(value)]
        if column.categories and not np.isnan(value)
        else show_cell(value)
        for value in distinct
    ]
    return [names[at] for at in which.tolist()]
