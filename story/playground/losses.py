"""The training and held-out metric of each run, on one chart."""

from collections.abc import Mapping

import numpy as np

from boostscope.story.panels import Line, Mark, Points, coordinates
from boostscope.story.pictures.axes import number_axis
from boostscope.story.playground.fit import Fit
from boostscope.story.playground.panels import LossCurves, Reading
from boostscope.story.playground.plane import shares_along
from boostscope.story.playground.sides import side_name
from boostscope.story.playground.surface import framed_chart
from boostscope.wording import text

ROLES = {"a": "model", "b": "ink"}


def losses_panel(fits: Mapping[str, Fit], metric_name: str, unit: str) -> LossCurves:
    rounds = np.arange(max(fit.rounds for fit in fits.values()) + 1)
    x = number_axis(text(f"labels.{unit}.heading"), rounds, whole=True, margins=(0.03, 0.03))
    curves = [curve for fit in fits.values() for curve in fit.curves.values()]
    y = number_axis(metric_name, 0, *curves, margins=(0, 0.05), most_ticks=6)
    marks: list[Mark] = []
    readings = []
    for side, fit in fits.items():
        for part, curve in fit.curves.items():
            is_held_out, label = part == "held_out", text(f"labels.{part}")
            # Alone, a run's curves have the walkthrough's colours. In a pair, a colour is a run.
            role = "ink" if is_held_out and len(fits) == 1 else ROLES[side]
            if len(fits) > 1:
                label = text("playground.loss.of_side", side=side_name(side), part=label)
            so_far = rounds[: len(curve)]
            marks.append(Line(so_far, curve, role=role, shape="dashed" if is_held_out else ""))
            if is_held_out:
                best = fit.best_round
                legend = text("playground.loss.best") if side == "a" else ""
                marks.append(Points(best, curve[best], role="chosen", shape="cross", legend=legend))
            heights = coordinates(shares_along(y, curve))
            readings.append(Reading(label, f"{{{part}_{side}}}", role, is_held_out, heights))
    title = text("playground.loss.title", metric=metric_name)
    places = coordinates(shares_along(x, rounds))
    return LossCurves(title, framed_chart(title, x, y, *marks), places, readings)
