"""The objectives that suit a user's table, and the settings that it opens with."""

import numpy as np

from boostscope.datasets.reading.target import Target
from boostscope.datasets.table import FOR_NUMBERS, FOR_QUERIES, FOR_TWO_CLASSES, Rows

# With less H than this at the root, the usual min_child_weight of 1 would allow hardly any split.
LITTLE_H = 7.5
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


def opening_settings(rows: Rows, target: Target) -> dict[str, object]:
    X = rows.X
    trees_a_round = len(target.classes) if target.task == "multiclass" else 1
    is_small = (
        X.size * trees_a_round <= MOST_CELLS_FOR_EXACT and X.shape[1] <= MOST_FEATURES_FOR_EXACT
    )
    settings: dict[str, object] = {
        "tree_method": "exact" if is_small else "hist",
        "max_depth": 3,
        "rounds": min(10, max(1, MOST_OPENING_WORK // (X.size * trees_a_round))),
        "sample_weights": "equal" if rows.weights is None else "table",
    }
    if starting_h(rows, target) < LITTLE_H and (
        target.task != "regression" or rows.weights is not None
    ):
        settings["min_child_weight"] = 0.0
    return settings


def starting_h(rows: Rows, target: Target) -> float:
    """Roughly. Few rows, a rare class and small weights each make it small."""
    weights = np.ones(len(rows)) if rows.weights is None else rows.weights.astype(np.float64)
    total = float(weights.sum())
    if not target.classes or total <= 0:
        return total if target.task == "regression" else total / 4
    by_class = np.bincount(rows.y.astype(np.intp), weights)
    return float((by_class * (1 - by_class / total)).max())
