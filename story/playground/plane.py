"""The plane that the points lie in. The player knows places in it only as shares from 0 to 1."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boostscope.datasets import Column, Rows, Table
from boostscope.datasets.shapes import DECIMALS
from boostscope.engine.compiling import read_only
from boostscope.problem import Problem
from boostscope.runs.edits import AddedRow
from boostscope.runs.memory import about, remembered
from boostscope.runs.run import Run
from boostscope.story.panels import Axis
from boostscope.story.pictures.axes import number_axis
from boostscope.wording import text

Values = NDArray[np.float64]
# The share of an axis that is set aside for the points which lack a value on it.
MISSING_STRIP = 0.09


def shares_along(axis: Axis, values: ArrayLike) -> Values:
    start, end = axis.domain
    return (np.asarray(values, dtype=np.float64) - start) / (end - start)


@dataclass(frozen=True)
class Direction:
    """An axis. Its values run from `low` to `high`; any room below is the strip for missing."""

    axis: Axis
    low: float
    high: float

    @property
    def has_strip(self) -> bool:
        return self.axis.domain[0] < self.low

    def shares(self, values: ArrayLike) -> Values:
        return np.nan_to_num(shares_along(self.axis, values), nan=MISSING_STRIP / 2)

    def value_at(self, share: float) -> float | None:
        start, end = self.axis.domain
        value = start + share * (end - start)
        return None if value < self.low else round(value, DECIMALS)

    def evenly(self, cells: int) -> Values:
        return np.linspace(self.low, self.high, cells + 1, dtype=np.float64)[1:-1]

    def cells(self, cuts: Values) -> tuple[Values, Values]:
        """The edges of the cells between these cuts, as shares, and a value inside each cell."""
        edges = np.array([self.low, *cuts[(self.low < cuts) & (cuts < self.high)], self.high])
        shares, middles = self.shares(edges), (edges[:-1] + edges[1:]) / 2
        if self.has_strip:
            return np.append(0, shares), np.append(np.nan, middles)
        return shares, middles


@dataclass(frozen=True, eq=False)
class Mesh:
    """Cells that cover the features, and the row that asks the model about each, line by line."""

    edges: list[NDArray[np.float32]]
    X: NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Plane:
    """For regions, the two features. For a curve, the feature and the target."""

    table: Table
    # The table as it was generated, without the learner's points.
    unedited: Table
    across: Direction
    up: Direction

    @property
    def has_classes(self) -> bool:
        return bool(self.table.target.categories)

    @property
    def kind(self) -> str:
        return "regions" if self.has_classes else "curve"

    @property
    def features(self) -> list[Direction]:
        return [self.across, self.up][: len(self.table.features)]

    @property
    def strips(self) -> list[float]:
        return [MISSING_STRIP * direction.has_strip for direction in (self.across, self.up)]

    def mesh(self, cuts: list[Values]) -> Mesh:
        cells = [way.cells(part) for way, part in zip(self.features, cuts, strict=True)]
        columns = np.meshgrid(*(middles for _, middles in cells))
        X = np.column_stack([column.ravel() for column in columns]).astype(np.float32)
        return Mesh([edges.astype(np.float32) for edges, _ in cells], read_only(X))

    def even_mesh(self, cells: int) -> Mesh:
        return self.mesh([direction.evenly(cells) for direction in self.features])

    def point_at(self, across: float, up: float, class_index: int) -> AddedRow:
        if not all(0 <= share <= 1 for share in (across, up)):
            raise Problem("playground.problems.outside")
        place = (self.across.value_at(across), self.up.value_at(up))
        return AddedRow((*place, float(class_index)) if self.has_classes else place)


def parts_of(table: Table) -> list[Rows]:
    return list(filter(None, [table.training, table.held_out]))


def points_of(table: Table) -> NDArray[np.float32]:
    """The features and the target of every point: the training rows, then the held-out ones."""
    return np.vstack([np.column_stack([rows.X, rows.y]) for rows in parts_of(table)])


def direction(column: Column, generated: ArrayLike, shown: NDArray[np.float32]) -> Direction:
    # Only the generated points get a margin, so that adding one does not move the axes.
    reach = number_axis("", generated, margins=(0.06, 0.06)).domain
    axis = number_axis(column.description, reach, shown, margins=(0, 0), most_ticks=7)
    low, high = axis.domain
    if np.isnan(shown).any():
        start = low - (high - low) * MISSING_STRIP / (1 - MISSING_STRIP)
        clear_of_strip = [tick for tick in axis.ticks if tick[0] > low + (low - start) / 2]
        ticks = [((start + low) / 2, text("labels.missing")), *clear_of_strip]
        axis = replace(axis, domain=(start, high), ticks=ticks)
    return Direction(replace(axis, grid=False), low, high)


@remembered(about(a_row=80))
def plane_around(table: Table, unedited: Table) -> Plane:
    columns, generated, shown = (
        [*table.features, table.target],
        points_of(unedited),
        points_of(table),
    )
    across, up = (direction(columns[at], generated[:, at], shown[:, at]) for at in (0, 1))
    return Plane(table, unedited, across, up)


def plane_of(run: Run) -> Plane:
    return plane_around(run.prepared_table, replace(run, edits=()).prepared_table)
