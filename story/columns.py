"""What every run on a table needs of a feature's column, worked out once."""

import numpy as np
from numpy.typing import NDArray

from boostscope.datasets import Table
from boostscope.runs.memory import remembered
from boostscope.story.cells import cells_of

BYTES_A_WRITTEN_CELL = 64


def size_of(_: Table, values: NDArray[np.float32]) -> int:
    return values.nbytes + 1024


@remembered(size_of)
def training_column(table: Table, feature: int) -> NDArray[np.float32]:
    """In one piece, it is read several times as fast as from within the table."""
    return np.ascontiguousarray(table.training.X[:, feature])


@remembered(size_of)
def distinct_values(table: Table, feature: int) -> NDArray[np.float32]:
    """Of all the rows that a tree may be asked about, in order, and with any NaN last."""
    column = training_column(table, feature)
    return np.unique(np.append(column, table.held_out.X[:, feature]) if table.held_out else column)


@remembered(lambda _, cells: BYTES_A_WRITTEN_CELL * len(cells))
def written_column(table: Table, feature: int) -> NDArray[np.object_]:
    cells = cells_of(table.features[feature], training_column(table, feature))
    return np.array(cells, dtype=object)
