"""How hard the row that is furthest off pulls on the tree, under each loss for numbers."""

import numpy as np

from boostscope import engine
from boostscope.runs.position import Focus
from boostscope.runs.run import Run
from boostscope.story.numbers import NumberColumn, show
from boostscope.story.panels import Chart, Line, Mark, Plot, Points, Shape
from boostscope.story.pictures.axes import number_axis
from boostscope.story.pictures.grids import choosing_grid, numbers
from boostscope.story.pictures.marks import bar_chart, thinned
from boostscope.story.round_view import RoundView, Values
from boostscope.story.scene import Scene, Spotlight, narrate
from boostscope.wording import text

RIVALS: dict[str, Shape] = {
    "reg:squarederror": "",
    "reg:pseudohubererror": "dashed",
    "reg:absoluteerror": "thin",
}
# Under squared error, the step appears only for a residual this many times the median one.
OUTLIER_FACTOR = 6


def is_of_interest(view: RoundView) -> bool:
    if not set(RIVALS) <= set(view.table.objectives):
        return False
    sizes = np.abs(view.residuals.values)
    has_outlier = bool(sizes.max() > OUTLIER_FACTOR * np.median(sizes))
    return has_outlier or view.params.objective != "reg:squarederror"


def slopes(view: RoundView) -> dict[str, Values]:
    """Each loss's g at the present predictions, with this run's loss last."""
    own = view.params.objective
    found = {}
    for name in RIVALS.keys() - {own}:
        rival = engine.OBJECTIVES[name](Run.of(view.table, name).params)
        found[name] = rival.gradients(view.rows.y, view.predictions.values)[0].astype(np.float64)
    return {name: found[name] for name in RIVALS if name != own} | {
        own: view.unweighted(view.g).values
    }


def outlier_pull(view: RoundView, focus: Focus) -> Scene:
    row = view.chosen_row(focus, int(np.argmax(np.abs(view.residuals.values))))
    by_loss, own = slopes(view), view.params.objective
    totals = {name: float(np.abs(g).sum()) for name, g in by_loss.items()}
    shares = {name: 100 * abs(g[row]) / (totals[name] or 1) for name, g in by_loss.items()}
    rival = next(iter(by_loss))
    values = view.about_row(row) | {
        "pull": show(abs(by_loss[own][row])),
        "total": show(totals[own]),
        "share": f"{shares[own]:.1f}",
        "rival": text(f"any_loss.names.{rival}"),
        "rival_share": f"{shares[rival]:.1f}",
    }
    bars = bar_chart(
        text("pictures.titles.pull_share", row=view.row_name(row)),
        text("pictures.axes.pull_share"),
        [text(f"any_loss.names.{name}") for name in shares],
        [round(share, 1) for share in shares.values()],
        ["chosen" if name == own else "faint" for name in shares],
    )
    columns = [
        numbers(text("labels.residual"), view.residuals),
        numbers(text("labels.pull"), NumberColumn(-by_loss[own]), "strong"),
    ]
    return narrate(
        "any_loss.pull",
        values,
        [bars, pull_chart(view, by_loss), choosing_grid(view, columns, focus)],
        spotlight=Spotlight(row=row),
    )


def pull_chart(view: RoundView, by_loss: dict[str, Values]) -> Chart:
    residuals = view.residuals.values
    rows = thinned(np.argsort(residuals))
    marks: list[Mark] = []
    for name, g in by_loss.items():
        role = "chosen" if name == view.params.objective else "muted"
        legend = text(f"any_loss.names.{name}")
        marks += [
            Line(residuals[rows], -g[rows], role=role, shape=RIVALS.get(name, ""), legend=legend),
            Points(residuals[rows], -g[rows], radius=3, role=role, row=rows.tolist()),
        ]
    y_axis = number_axis(text("labels.pull"), *(-g for g in by_loss.values()))
    x_axis = number_axis(text("labels.residual"), residuals)
    return Chart(text("pictures.titles.pull"), x_axis, [Plot(y_axis, marks)])
