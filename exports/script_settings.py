"""A run's settings as the XGBoost library takes them, and where the library cannot follow."""

import numpy as np

from boostscope import engine
from boostscope.runs.run import Run
from boostscope.runs.trainings import trained

OURS_ONLY = ("proposal", "leaf_method", "nthread")
ALWAYS_SHOWN = ("objective", "tree_method", "max_depth", "eta", "reg_lambda", "gamma")
RATES = ("subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode")
# Its prediction is the margin itself, and unlike squared error it does not promise a constant h.
STANDS_FOR_CUSTOM = "reg:pseudohubererror"


def library_settings(run: Run) -> dict[str, object]:
    training = trained(run)
    params = training.params
    settings: dict[str, object] = {
        name: getattr(params, name)
        for name, setting in engine.SETTINGS.items()
        if name not in OURS_ONLY
        and run.applies(name)
        and (name in ALWAYS_SHOWN or run[name] != setting.default)
    }
    if params.booster == "gblinear":
        settings["updater"] = "coord_descent"
    if params.objective == "custom":
        settings |= {"objective": STANDS_FOR_CUSTOM, "base_score": training.model.base_score}
    settings.pop("eval_metric", None)
    if run.early_stopping_rounds and training.metric == "loss":
        settings["disable_default_eval_metric"] = True
    elif run.early_stopping_rounds:
        settings["eval_metric"] = "ndcg@32" if training.metric == "ndcg" else training.metric
    return settings


def has_long_column(run: Run, most_values: int) -> bool:
    X = run.prepared_table.training.X
    return any(len(np.unique(column[~np.isnan(column)])) > most_values for column in X.T)


def draws_at_random(run: Run) -> bool:
    params = run.params
    if any(run.applies(rate) and run[rate] < 1 for rate in RATES):
        return True
    if params.booster != "dart" or params.skip_drop == 1:
        return False
    drops_all = params.rate_drop == 1 and params.skip_drop == 0 and params.sample_type == "uniform"
    return (params.rate_drop > 0 or params.one_drop) and not drops_all


def sketches_differently(run: Run) -> bool:
    """The known differences of `approx`: see docs/fidelity.md."""
    training = trained(run)
    weights = training.data.weights
    has_idle_rows = weights is not None and not weights.all()
    if training.data.queries is not None:
        has_idle_rows |= not engine.Replay(training, 0).h.all()
    is_streamed = training.objective.constant_h and has_long_column(run, 2 * run.params.max_bin)
    return has_idle_rows or is_streamed


def obstacles(run: Run) -> list[str]:
    """Why the library would grow other trees, as names in the script's messages."""
    is_approx = run.applies("proposal")
    found = {
        "edits": bool(run.node_edits),
        "draws": draws_at_random(run),
        "line_search": run.params.leaf_method == "line_search",
        "local": is_approx and run.params.proposal == "local",
        "sketch": is_approx and sketches_differently(run),
    }
    return [name for name, holds in found.items() if holds]
