"""Trains runs, and keeps the recent ones so that more rounds only extend them."""

from functools import lru_cache
from threading import Lock

from boostscope import engine
from boostscope.datasets import Rows, Table
from boostscope.runs.run import Run


@lru_cache(maxsize=32)
def engine_data(rows: Rows) -> engine.Data:
    """One `Data` for all runs on these rows, so that its columns are sorted once."""
    return engine.Data(rows.X, rows.y)


@lru_cache(maxsize=64)
def started(table: Table, params: engine.Params) -> tuple[engine.Training, Lock]:
    held_out = table.held_out and engine_data(table.held_out)
    return engine.Training(engine_data(table.training), params, held_out=held_out), Lock()


def trained(run: Run) -> engine.Training:
    """A training with at least the run's rounds. Another visitor may have asked for more."""
    training, lock = started(run.prepared_table, run.params)
    with lock:
        training.extend_to(run.rounds)
    return training
