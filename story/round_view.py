"""One round of a run, as the stages need it: the engine's numbers beside the table's names."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boostscope.engine import Round
from boostscope.engine.objectives.absolute_error import AbsoluteError
from boostscope.runs.position import Focus
from boostscope.runs.run import Run
from boostscope.runs.trainings import round_count
from boostscope.story.cells import cells_of
from boostscope.story.columns import written_column
from boostscope.story.notation import Notation, definitions
from boostscope.story.numbers import MOST_WRITTEN_AHEAD, NumberColumn, show, show_setting
from boostscope.story.tasks import TASKS
from boostscope.wording import text

Indices = NDArray[np.intp]
Values = NDArray[np.float64]
# Up to this many rows, each is drawn as a lettered point.
MOST_LETTERED_ROWS = 16


class RoundView:
    """Under softmax it is one class's part of the round, and a target is 1 for that class."""

    def __init__(self, run: Run, replay: Round) -> None:
        self.run = run
        self.replay = replay
        self.training = replay.training
        self.round_index = replay.round_index
        self.class_index = replay.class_index
        self.round_count = round_count(run)
        self.class_count = self.training.model.class_count
        self.table = run.prepared_table
        self.rows = self.table.training
        self.params = self.training.params
        self.objective = self.training.objective
        self.task = TASKS[self.params.objective]
        self.notation = Notation(run.notation, self.params, self.training.data.weights is not None)
        self.all_rows = np.arange(len(self.rows))
        self.lettered = len(self.rows) <= MOST_LETTERED_ROWS
        self.is_first_order = self.params.leaf_method == "line_search"
        self.is_weighted = bool(np.any(replay.row_weights != 1))
        # What a round adds, in a word: it is one tree, or it has no better name.
        is_one_tree = self.class_count == 1 and self.params.booster != "gblinear"
        self.unit = "tree" if is_one_tree else "round"

    @cached_property
    def targets(self) -> NumberColumn:
        y = self.rows.y
        return NumberColumn(y == self.class_index if self.class_count > 1 else y)

    @cached_property
    def margins(self) -> NumberColumn:
        """Where g and h are taken. Under DART, the dropped trees are not in them."""
        return NumberColumn(self.replay.margins_for_gradients[:, self.class_index])

    @cached_property
    def margins_before(self) -> NumberColumn:
        return NumberColumn(self.replay.margins_before[:, self.class_index])

    @cached_property
    def margins_after(self) -> NumberColumn:
        return NumberColumn(self.replay.margins_after[:, self.class_index])

    @cached_property
    def predictions(self) -> NumberColumn:
        return self.predicted(self.replay.margins_for_gradients)

    @cached_property
    def predictions_before(self) -> NumberColumn:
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
    def residuals_before(self) -> NumberColumn:
        return NumberColumn(self.targets.values - self.predictions_before.values)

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
    def wishes(self) -> Values:
        """The step that each row would take alone: the lowest point of its own parabola."""
        g, h = self.g.values, self.h.values
        return np.divide(-g, h, out=np.zeros_like(g), where=(h > 0) & np.isfinite(g))

    @cached_property
    def row_weights(self) -> NumberColumn:
        return NumberColumn(self.replay.row_weights)

    def unweighted(self, column: NumberColumn) -> NumberColumn:
        """g or h before the row's weight multiplied it."""
        weights = self.row_weights.values
        return NumberColumn(column.values / np.where(weights > 0, weights, 1))

    def losses(self, rows: ArrayLike, steps: ArrayLike) -> Values:
        """Rows × steps: each row's loss if its margin moved by each step."""
        rows, moves = np.atleast_1d(rows), np.atleast_1d(steps)
        y = self.rows.y[rows, np.newaxis]
        if self.class_count > 1:
            start = self.replay.margins_for_gradients[rows, np.newaxis]
            own_class = np.arange(self.class_count) == self.class_index
            return self.objective.loss(y, start + moves[:, np.newaxis] * own_class)
        margins = self.margins.values[rows, np.newaxis] + moves
        if isinstance(self.objective, AbsoluteError):
            return self.objective.loss(y, margins, self.replay.scale)
        return self.objective.loss(y, margins)

    @cached_property
    def values(self) -> dict[str, str]:
        """What any sentence or formula of this round may refer to."""
        params, classes = self.params, self.table.target.categories
        number = str(self.round_index + 1)
        settings = ("eta", "reg_alpha", "reg_lambda", "min_child_weight", "max_delta_step")
        return {
            "round": number,
            "round_name": text(f"labels.{self.unit}.numbered", number=number),
            "unit": text(f"labels.{self.unit}.one"),
            "target": self.table.target.name,
            "class": classes[self.class_index if self.class_count > 1 else 1] if classes else "1",
            "other_class": classes[0] if classes else "0",
            **{name.removeprefix("reg_"): show_setting(getattr(params, name)) for name in settings},
            "gamma": show_setting(self.notation.gamma),
            "max_depth": str(params.max_depth),
            "delta": show_setting(params.huber_slope),
            "S": show(self.replay.scale or 0),
            **getattr(self.objective, "tex", {}),
        }

    @property
    def preamble(self) -> str:
        """The TeX definitions that this run's formulas rely on."""
        return definitions(self.notation.macros | self.task.macros)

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
        if len(self.rows) <= MOST_WRITTEN_AHEAD:
            return list(written_column(self.table, feature)[rows].tolist())
        return cells_of(self.table.features[feature], self.rows.X[rows, feature])
