"""Trains runs, and keeps the recent ones so that more rounds only extend them."""

from dataclasses import replace

import numpy as np

from boostscope import engine
from boostscope.datasets import Rows, Table
from boostscope.runs.edits import NodeEdit
from boostscope.runs.memory import about, remembered
from boostscope.runs.node_edits import edited_node, engine_choices, latest_edits
from boostscope.runs.run import Run
from boostscope.runs.work import check_work

BYTES_A_TREE = 2000


def engine_data(rows: Rows, sample_weights: str = "equal") -> engine.Data:
    weights = rows.weights if sample_weights == "table" else None
    if sample_weights == "balanced":
        _, classes, counts = np.unique(rows.y, return_inverse=True, return_counts=True)
        weights = (len(rows) / (len(counts) * counts[classes])).astype(np.float32)
    return engine.Data(rows.X, rows.y, weights, rows.queries)


@remembered(about(a_cell=16))
def training_data(table: Table, sample_weights: str) -> engine.Data:
    """One `Data` for all runs on a table, so that its columns are sorted once."""
    return engine_data(table.training, sample_weights)


def typed_objective(params: engine.Params, loss_formula: str) -> engine.Objective | None:
    if params.objective != "custom":
        return None
    # SymPy is slow to import, and most runs never need it.
    from boostscope.runs.typed_loss import typed_loss

    return typed_loss(loss_formula)


@remembered(about(a_row=20))
def started(run: Run) -> engine.Training:
    table = run.prepared_table
    return engine.Training(
        training_data(table, run.sample_weights),
        run.params,
        held_out=engine_data(table.held_out) if table.held_out else None,
        objective=typed_objective(run.params, run.loss_formula),
        early_stopping_rounds=run.early_stopping_rounds or None,
        choices=engine_choices(run.node_edits),
    )


def size_of_trees(_: Table, training: engine.Training) -> int:
    return sum(BYTES_A_TREE + tree.nodes.nbytes for tree in training.model.trees) + BYTES_A_TREE


def shared_training(run: Run) -> engine.Training:
    return started(replace(run, rounds=1, notation="library"))


def rounds_so_far(run: Run) -> int:
    return shared_training(run).rounds


@remembered(size_of_trees)
def trained(run: Run) -> engine.Training:
    """A training with the run's rounds, or more if someone else asked for them."""
    check_work(run)
    training = shared_training(run)
    training.extend_to(run.rounds)
    return training


def round_count(run: Run) -> int:
    """The rounds that the run has: those asked for, unless it stopped early."""
    return min(run.rounds, trained(run).rounds)


def idle_edits(run: Run) -> list[NodeEdit]:
    """The edits that have no effect under the run's settings, as when their node is gone."""
    if not run.node_edits:
        return []
    model = trained(run).model.up_to(round_count(run))
    latest = latest_edits(run.node_edits)
    idle = {place for place, edit in latest.items() if edited_node(edit, model) is None}
    return [edit for edit in run.node_edits if edit.place in idle]
