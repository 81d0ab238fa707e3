"""The loss that few candidates cost, when they are proposed for each tree or in each node."""

from dataclasses import replace

from boostscope import engine
from boostscope.experiments.systems.readings import REPEATS, Reading, Readings
from boostscope.experiments.systems.workload import generated_table

BIN_COUNTS = (2, 4, 8, 16, 64)
ROWS, FEATURES, DEPTH, TREES = 6000, 4, 5, 20


def measure(rows: int = ROWS) -> Readings:
    """Each repeat is another table, with as many rows again held out."""
    exact = engine.Params(objective="binary:logistic", tree_method="exact", max_depth=DEPTH)
    for seed in range(REPEATS):
        X, amounts = generated_table(2 * rows, FEATURES, seed)
        y = amounts > 0.8  # About half of the rows.
        tables = engine.Data(X[:rows], y[:rows]), engine.Data(X[rows:], y[rows:])
        exact_loss = held_out_loss(*tables, exact)
        for bins in BIN_COUNTS:
            for proposal in ("global", "local"):
                params = replace(exact, tree_method="approx", max_bin=bins, proposal=proposal)
                yield Reading(proposal, bins, held_out_loss(*tables, params))
            yield Reading("exact", bins, exact_loss)


def held_out_loss(data: engine.Data, held_out: engine.Data, params: engine.Params) -> float:
    training = engine.Training(data, params, held_out=held_out)
    training.extend_to(TREES)
    return float(training.curve(held_out=True)[-1])
