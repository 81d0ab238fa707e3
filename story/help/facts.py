"""The numbers that the explanations of the confusions quote, all read off a trained run."""

import numpy as np

from boostscope.runs.run import Run
from boostscope.runs.trainings import round_count
from boostscope.story.grown import model_of, tree_of
from boostscope.story.numbers import show, show_setting
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text

FAR_VALUE = 100


def about_the_first_tree(view: TreeView) -> dict[str, float]:
    numbers = {"H": view.sums(ROOT)[1], "h": view.h.values[0], "g": view.g.values[0]}
    if not view.splits:
        return numbers
    left, right = view.children(ROOT)
    gain = view.gain(ROOT)
    numbers |= {"gain": gain, "half_gain": gain / 2, "right_value": view.leaf_value(right)}
    numbers |= dict(
        zip(("GL", "HL", "GR", "HR"), (*view.sums(left), *view.sums(right)), strict=True)
    )
    return numbers | {
        "G": view.sums(ROOT)[0],
        "value": view.leaf_value(left),
        "w": view.weight(left),
        "rebuilt_gain": gain * (view.leaf_value(left) / (view.weight(left) or 1)) ** 2,
        "mean_target": float(view.rows.y[view.node_rows(left)].mean()),
    }


def about_the_model(run: Run) -> dict[str, float]:
    model, rows = model_of(run), run.table.training
    if model.class_count > 1:
        return {}
    last = tree_of(run, model.rounds)
    means = model.importance("gain")
    squared = [np.sum((rows.y - model.predict(rows.X, rounds=n)) ** 2) for n in (0, model.rounds)]
    probes = model.predict(np.repeat([[np.nan], [FAR_VALUE]], model.feature_count, axis=1))
    return {
        "prediction": model.predict(rows.X)[0],
        "last_value": last.row_leaf_values.values[0],
        "last_H": last.sums(ROOT)[1],
        "total_gain": model.importance("total_gain").sum(),
        "error_fall": squared[0] - squared[1],
        "first_mean": means[0],
        "last_mean": means[-1],
        "first_share": means[0] / (means.sum() or 1),
        "first_count": model.importance("weight")[0],
        "last_count": model.importance("weight")[-1],
        "gap_prediction": probes[0],
        "far_prediction": probes[1],
    }


def about_early_stopping(run: Run) -> dict[str, float]:
    model = model_of(run)
    if (best := model.best_iteration) is None:
        return {}
    at_best = model.predict(run.table.training.X, rounds=best + 1)[0]
    return {"best_index": best, "best_trees": best + 1, "best_prediction": at_best}


def facts_of(run: Run) -> dict[str, str]:
    view = tree_of(run)
    tree = view.tree
    numbers = about_the_first_tree(view) | about_the_model(run) | about_early_stopping(run)
    numbers |= {"p": view.predictions.values[0], "half_h": numbers["h"] / 2}
    numbers |= {"far": FAR_VALUE, "trees": round_count(run), "count": len(view.rows)}
    return (
        view.values
        | {name: show(number) for name, number in numbers.items()}
        | {
            # As the library prints it, with every digit of its float32.
            "printed": f"{tree.threshold[ROOT]:.9g}",
            "typed": show_setting(float(f"{tree.threshold[ROOT]:.6g}")),
            "side": text("labels.left" if tree.missing_left[ROOT] else "labels.right"),
            "leaves": str(len(view.leaves)),
            "first": view.table.features[0].name,
            "last": view.table.features[-1].name,
        }
    )
