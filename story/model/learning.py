"""A model's metrics after each round."""

import numpy as np

from boostscope import engine
from boostscope.runs.memory import remembered
from boostscope.runs.trainings import engine_data, trained
from boostscope.story.grown import can_measure
from boostscope.story.model.subject import Subject
from boostscope.story.pictures.marks import thinned
from boostscope.story.round_view import Indices, Values

# Rows × rounds. Under AUC, which sorts the rows each time, this many take about a second.
MOST_MEASUREMENTS = 2 * 10**7
# DART walks all trees again after each round. This many walks cost as much as a measurement.
WALKS_A_MEASUREMENT = 20


def metrics_of(subject: Subject) -> list[str]:
    """Those that there is a curve of."""
    metrics = subject.model.objective.metrics if subject.parts and subject.whole.rounds else ()
    return [metric for metric in metrics if can_measure(metric, subject.table.training)]


def watched_metric(subject: Subject) -> str:
    run = subject.own_run
    return trained(run).metric if run else subject.model.objective.default_metric


def measured_rows(subject: Subject, metric: str, part: str) -> Indices:
    """All rows for the run's own metric, and for any other as many as there is time for."""
    rows, model = np.arange(len(subject.parts[part])), subject.whole
    if not subject.own_run or metric == watched_metric(subject):
        return rows
    walks = len(model.weight_history) * len(model.trees) // 2
    return thinned(rows, MOST_MEASUREMENTS // (1 + model.rounds + walks // WALKS_A_MEASUREMENT))


@remembered(lambda _, scores: scores.nbytes + 200)
def learning_curve(subject: Subject, metric: str, part: str) -> Values:
    """The metric after 0, 1, 2... rounds."""
    model, run, rows = subject.whole, subject.own_run, subject.parts[part]
    if run and metric == watched_metric(subject):
        return trained(run).curve(metric, part == "held_out")[: model.rounds + 1]
    weighting = run.sample_weights if run and part == "training" else "equal"
    data = engine_data(rows.take(measured_rows(subject, metric, part)), weighting)
    stages = model.staged_margins(data.X)
    return np.array([engine.evaluate(metric, model.objective, data, stage.T) for stage in stages])
