"""Small pictures of a whole model's quality. The Model page has the full ones."""

import numpy as np

from boostscope.experiments.selection import strongest_first
from boostscope.runs.run import Run
from boostscope.story.model.importance import importances_of
from boostscope.story.model.subject import trained_subject
from boostscope.story.panels import Cells, Chart, Grid
from boostscope.story.pictures.marks import bar_chart
from boostscope.story.round_view import RoundView
from boostscope.wording import text

Values = dict[str, str]


def per_cent(part: float, whole: float) -> str:
    return f"{100 * part / max(whole, 1):.1f}"


def confusion(view: RoundView) -> tuple[Grid, Values]:
    """The held-out rows of a table with two classes, after the view's round."""
    rows, classes = view.table.held_out, view.table.target.categories
    assert rows
    says_yes = view.training.model.up_to(view.round_index + 1).predict(rows.X) > 0.5
    counts = np.bincount(2 * rows.y.astype(np.intp) + says_yes, minlength=4).tolist()
    cleared, alarms, missed, found = counts
    grid = Grid(
        text("lessons.titles.confusion"),
        [
            Cells(view.table.target.name, [text("lessons.truly", name=name) for name in classes]),
            Cells(text("lessons.predicted", name=classes[0]), [str(cleared), str(missed)]),
            Cells(text("lessons.predicted", name=classes[1]), [str(alarms), str(found)]),
        ],
    )
    values = dict(zip(("cleared", "alarms", "missed", "found"), map(str, counts), strict=True))
    return grid, values | {
        "cases": str(missed + found),
        "accuracy": per_cent(cleared + found, len(rows)),
        "baseline": per_cent(cleared + alarms, len(rows)),
        "recall": per_cent(found, missed + found),
        "precision": per_cent(found, alarms + found),
    }


def rates(view: RoundView) -> tuple[Chart, Values]:
    values = confusion(view)[1]
    shown = {"baseline": "faint", "accuracy": "chosen", "recall": "muted"}
    names = [text(f"lessons.rates.{name}") for name in shown]
    shares = [float(values[name]) for name in shown]
    title, axis = text("lessons.titles.rates"), text("pictures.axes.pull_share")
    return bar_chart(title, axis, names, shares, list(shown.values())), values


def importance(run: Run, kind: str) -> tuple[Chart, Values]:
    amounts = importances_of(trained_subject(run)).amounts[kind]
    order = strongest_first(amounts).tolist()
    names = [run.table.features[feature].name for feature in order]
    roles = ["chosen", *["faint"] * (len(order) - 1)]
    chart = bar_chart(text(f"lessons.importance.{kind}"), "", names, amounts[order].tolist(), roles)
    return chart, {f"first_by_{kind}": names[0], f"second_by_{kind}": names[min(1, len(names) - 1)]}
