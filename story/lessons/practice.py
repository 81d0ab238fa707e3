"""Fresh little tables for exercises, and what an exercise consists of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from boostscope.datasets.table import Column, lettered_table, named_column
from boostscope.runs.position import Focus
from boostscope.runs.run import Run
from boostscope.story.panels import Grid, Panel
from boostscope.story.pictures.grids import RowColumn, row_grid
from boostscope.story.scene import Cursor, Spotlight
from boostscope.story.tree_view import TreeView
from boostscope.wording import text

Option = TypeVar("Option")


@dataclass(eq=False)
class Exercise:
    values: Mapping[str, str]
    panels: Sequence[Panel]
    # A number or, where there are choices or a cursor, an index.
    answer: float
    # What each usual slip would give, by the name of its message.
    slips: Mapping[str, float] = field(default_factory=dict)
    # How far rounding along the way may carry a sound calculation.
    slack: float = 0.0
    choices: Sequence[str] = ()
    cursor: Cursor | None = None
    spotlight: Spotlight = field(default_factory=Spotlight)


def rows_with(view: TreeView, *columns: RowColumn) -> Grid:
    return row_grid(view, text("pictures.titles.rows"), view.all_rows, columns, Focus())


class Draw:
    """Random tables and settings. The same seed gives the same ones in either notation."""

    def __init__(self, seed: Sequence[int], notation: str) -> None:
        # NumPy promises that this generator's numbers never change.
        self.random = np.random.RandomState(list(seed))
        self.notation = notation

    def pick(self, options: Sequence[Option]) -> Option:
        return options[self.random.randint(len(options))]

    def hours(self, count: int) -> np.ndarray:
        return np.sort(self.random.permutation(16)[:count] + 1.0)

    def run(
        self, columns: Sequence[Column], cells: Sequence[np.ndarray], **settings: object
    ) -> Run:
        usual = {
            "notation": self.notation,
            "rounds": 1,
            "max_depth": 1,
            "min_child_weight": 0.0,
            "reg_lambda": self.pick([1.0, 2.0, 3.0]),
            "eta": self.pick([0.1, 0.3, 0.5]),
        }
        objective = str(settings.pop("objective", "reg:squarederror"))
        rows = np.column_stack(cells).tolist()
        return Run.of(lettered_table("students", columns, rows, (objective,), **usual | settings))

    def exam(
        self, rows: int = 6, gaps: int = 0, *, talent: int = 0, leap: int = 0, **settings: object
    ) -> Run:
        """Exam scores by hours of study. Talent may add to them, and so may a leap at some hour."""
        hours = self.hours(rows)
        talented = self.random.randint(2, size=rows)
        scores = 46 + (1 if leap else 2) * hours + self.random.randint(-6, 7, size=rows)
        scores += talent * talented + leap * (hours > self.pick(hours[:-1].tolist()))
        if gaps:
            hours[self.random.permutation(rows)[:gaps]] = np.nan
        order = np.argsort(hours, kind="stable")
        columns = [
            named_column("talented", "no", "yes"),
            *map(named_column, ("hours", "exam_score")),
        ]
        cells = [talented[order], hours[order], scores[order]]
        first = 0 if talent else 1
        return self.run(columns[first:], cells[first:], **{"base_score": 70.0} | settings)

    def pass_or_fail(self, rows: int = 5, **settings: object) -> Run:
        hours = self.hours(rows)
        passed = hours + self.random.randint(-4, 5, size=rows) > 8
        columns = [named_column("hours"), named_column("result", "fail", "pass")]
        usual = {"objective": "binary:logistic", "base_score": self.pick([0.2, 0.3, 0.4, 0.6, 0.8])}
        return self.run(columns, [hours, passed], **usual | settings)
