"""Small groups of marks that many charts use."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boostscope.story.numbers import show
from boostscope.story.panels import Axis, Boxes, Chart, Labels, Mark, Plot, Points, Segments, Side
from boostscope.story.pictures.axes import number_axis, slot_axis
from boostscope.story.round_view import Indices, RoundView, Values
from boostscope.wording import text

MOST_POINTS = 600
MOST_BARS = 12
# The usual shares of a plot that a lettered point covers.
LETTER_WIDTH, LETTER_HEIGHT = 0.05, 0.11


def thinned(rows: Indices, most: int = MOST_POINTS) -> Indices:
    """At most `most` of the rows, evenly spaced."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(np.intp)]


def thinning_caption(shown: int, total: int, noun: str = "rows") -> str:
    return "" if shown == total else text(f"pictures.thinned.{noun}", shown=shown, total=total)


def fanned_out(sorted_groups: NDArray[Any]) -> NDArray[np.float64]:
    """Offsets between −1 and 1 that set the members of each group side by side."""
    first = sorted_groups.searchsorted(sorted_groups)
    sizes = sorted_groups.searchsorted(sorted_groups, side="right") - first
    return np.asarray(2 * (np.arange(len(first)) - first + 0.5) / sizes - 1)


def side_steps(x: Values, heights: Values, width: float) -> Values:
    """Offsets that set lettered points side by side where one would hide another.

    `heights` are shares of the plot's. No point leaves the stretch that belongs to its own value.
    """
    if len(set(x.tolist())) == len(x):
        return np.zeros(len(x))
    order = np.lexsort((heights, x))
    is_apart = (np.diff(x[order]) > 0) | (np.diff(heights[order]) > LETTER_HEIGHT)
    crowds = np.cumsum([0, *is_apart])
    room = 0.45 * np.diff(np.unique(x)).min(initial=width)
    reach = np.minimum(np.bincount(crowds)[crowds] * LETTER_WIDTH * width / 2, room)
    return np.asarray((reach * fanned_out(crowds))[np.argsort(order)])


def row_points(
    view: RoundView,
    rows: Indices,
    x: ArrayLike,
    y: ArrayLike,
    *,
    role: str = "ink",
    chosen: int | None = None,
    hollow: bool = False,
    legend: str = "",
) -> list[Mark]:
    """A point for each row: lettered on a small table. With a chosen row, any can be chosen."""
    across, up = np.asarray(x), np.asarray(y)

    def points(among: NDArray[np.bool_] | slice, role: str, prominent: bool) -> Points:
        numbers = rows[among].tolist()
        return Points(
            across[among],
            up[among],
            radius=10 if view.lettered else 6 if prominent else 3,
            size=point_sizes(view, rows[among]) if view.is_weighted else None,
            label=view.rows.names[rows[among]].tolist() if view.lettered else None,
            shape="hollow" if hollow else "" if view.lettered or prominent else "soft",
            role=role,
            row=numbers,
            focus=None if chosen is None else [f"row={row}" for row in numbers],
            legend="" if prominent else legend,
        )

    if chosen is None:
        return [points(slice(None), role, False)]
    return [points(rows != chosen, role, False), points(rows == chosen, "chosen", True)]


def point_sizes(view: RoundView, rows: Indices) -> Values:
    """A heavier row gets a larger area, within what stays readable."""
    weights = view.row_weights.values
    return np.clip(np.sqrt(weights[rows] / weights.mean()), 0.7 if view.lettered else 0.5, 1.8)


def level(x: Axis, y: float, role: str, legend: str = "") -> Segments:
    """A dashed line across the plot."""
    return Segments(x.domain[0], y, x.domain[1], y, role=role, shape="dashed", legend=legend)


def spot(x: float, y: float, label: str, role: str, side: Side = "above") -> list[Mark]:
    """One point that the step is about, with its label."""
    return [
        Points(x, y, radius=5.5, role=role),
        Labels(x, y, [label], side, role=role),
    ]


def bar_chart(
    title: str,
    axis_label: str,
    names: Sequence[str],
    values: Sequence[float],
    roles: Sequence[str],
    *,
    limit: tuple[float, str] | None = None,
    nodes: Sequence[str] | None = None,
    focus: Sequence[str] | None = None,
    blanks: Sequence[str] = (),
    room: float = 0.34,
) -> Chart:
    """Named bars from top to bottom, each with its value. A NaN shows its entry of `blanks`.

    `room` is the share of the bars' length that is kept free for their values.
    """
    lengths = np.array([value if math.isfinite(value) else 0.0 for value in values], np.float64)
    slots = np.arange(len(names))
    reach = [0.0, limit[0] if limit else 0.0]
    x = number_axis(axis_label, lengths, reach, margins=(0.02, room), most_ticks=round(2 / room))
    y = slot_axis(names, downward=True)
    half = min(0.33, 0.055 * (len(names) + 1))
    written = [blanks[at] if math.isnan(value) else show(value) for at, value in enumerate(values)]
    marks: list[Mark] = [
        Segments(0, y.domain[0], 0, y.domain[1], role="faint", shape="thin"),
        Boxes(0 * slots, slots - half, lengths, slots + half, role=roles, node=nodes, focus=focus),
    ]
    if limit:
        at, legend = limit
        marks.append(Segments(at, y.domain[0], at, y.domain[1], shape="dashed", legend=legend))
    # Each label follows its bar or, if that is negative, zero. None may lie across the limit.
    ends = np.maximum(lengths, 0)
    hidden = (ends < reach[1]) & (reach[1] - ends < 0.2 * (x.domain[1] - x.domain[0]))
    marks.append(
        Labels(
            np.where(hidden, reach[1], ends),
            slots,
            written,
            "after",
            role=["chosen" if role == "chosen" else "muted" for role in roles],
        )
    )
    return Chart(title, x, [Plot(y, marks)])
