"""The objectives that suit a user's table, and the settings that it opens with."""

import numpy as np
from numpy.typing import NDArray

from boostscope.datasets.reading.target import Target
from boostscope.datasets.table import FOR_NUMBERS, FOR_QUERIES, FOR_TWO_CLASSES

FEW_ROWS = 30
MOST_CELLS_FOR_EXACT, MOST_FEATURES_FOR_EXACT = 100_000, 100
# A table opens with fewer rounds if ten would visit more cells than this, once for each class.
MOST_OPENING_WORK = 3_000_000_000


def objectives_for(target: Target) -> tuple[str, ...]:
    if target.classes:
        return FOR_TWO_CLASSES if target.task == "binary" else ("multi:softprob",)
    if target.task == "ranking":
        return FOR_QUERIES
    values = target.field.distinct
    are_counts = values[0] >= 0 and not (values % 1).any()
    return (*FOR_NUMBERS, "count:poisson") if are_counts else FOR_NUMBERS


def opening_settings(
    X: NDArray[np.float32], target: Target, is_weighted: bool
) -> dict[str, object]:
    trees_a_round = len(target.classes) if target.task == "multiclass" else 1
    is_small = (
        X.size * trees_a_round <= MOST_CELLS_FOR_EXACT and X.shape[1] <= MOST_FEATURES_FOR_EXACT
    )
    settings: dict[str, object] = {
        "tree_method": "exact" if is_small else "hist",
        "max_depth": 3,
        "rounds": min(10, max(1, MOST_OPENING_WORK // (X.size * trees_a_round))),
        "sample_weights": "table" if is_weighted else "equal",
    }
    if len(X) < FEW_ROWS and target.task != "regression":
        # A row's h is at most a quarter, so the usual 1 would allow hardly any split.
        settings["min_child_weight"] = 0.0
    return settings
