"""The settings that a table opens with under each objective: always a sensible run."""

import numpy as np

from boostscope.datasets import Table

# They suit one objective and not another, so a change of objective resets them.
OBJECTIVE_BOUND = ("base_score", "huber_slope", "eval_metric", "loss_formula", "max_delta_step")


def usual_settings(table: Table, objective: str) -> dict[str, object]:
    y = table.training.y.astype(np.float64)
    classes = len(table.target.categories)
    settings: dict[str, object] = {
        "objective": objective,
        "num_class": classes if objective == "multi:softprob" else 0,
        # With the library's 0, DART would never drop a tree.
        "rate_drop": 0.3,
        **table.settings,
    }
    if objective == "reg:pseudohubererror":
        # The library's own start can lie far from every target, and with its slope of 1 the h of
        # a typical row is so small that nothing splits.
        median = float(np.median(y))
        spread = float(np.median(np.abs(y - median))) or 1.0
        # The engine squares the slope in float32.
        spread = min(max(spread, 1e-15), 1e15)
        settings |= {"base_score": float(f"{median:.6g}"), "huber_slope": float(f"{spread:.2g}")}
    elif objective == "custom" and classes:
        settings |= {"base_score": 0.0, "loss_formula": "log(1 + exp(m)) - y*m"}
    elif objective == "custom":
        settings.setdefault("base_score", float(f"{y.mean():.4g}"))
    return settings
