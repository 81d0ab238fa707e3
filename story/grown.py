"""What a run has grown: its model, one of its trees, and its best round."""

import numpy as np

from boostscope import engine
from boostscope.datasets import Rows
from boostscope.runs.run import Run
from boostscope.runs.trainings import round_count, trained
from boostscope.story.round_view import Values
from boostscope.story.tree_view import TreeView


def model_of(run: Run) -> engine.Model:
    return trained(run).model.up_to(round_count(run))


def tree_of(run: Run, round_number: int = 1) -> TreeView:
    return TreeView(run, engine.Replay(trained(run), round_number - 1))


def bytes_of_forest(model: engine.Model) -> int:
    """A model lays its trees end to end in a copy, and then again as steps to walk."""
    return 2 * sum(tree.nodes.nbytes for tree in model.trees)


def can_measure(metric: str, rows: Rows) -> bool:
    """AUC needs both classes."""
    return metric != "auc" or bool(rows.y.min() < rows.y.max())


def best_round(scores: Values, metric: str, first: int = 0) -> int:
    """Of the scores after 0, 1, 2... rounds, the earliest best one from `first` on."""
    losses = -scores[first:] if engine.higher_is_better(metric) else scores[first:]
    return first + int(np.argmin(np.where(np.isnan(losses), np.inf, losses)))
