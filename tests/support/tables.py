"""A table from bare numbers."""

import numpy as np

from boostscope.datasets import Column, Table
from boostscope.datasets.table import FOR_NUMBERS, FOR_TWO_CLASSES, rows_from


def plain_table(X, y, classes=(), names="x", row_names=None):
    """Has the objectives that suit its classes, and a feature for each letter of `names`."""
    objectives = {0: FOR_NUMBERS, 2: FOR_TWO_CLASSES}.get(len(classes), ("multi:softprob",))
    features, target = tuple(Column(name, name) for name in names), Column("y", "y", tuple(classes))
    rows = rows_from(np.column_stack([X, y]), row_names)
    return Table("odd", "odd", "", features, target, rows, objectives)
