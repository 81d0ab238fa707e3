"""An experiment's readings as a chart and as a table. Both show the median and the spread."""

import math
from collections.abc import Sequence

import numpy as np

from boostscope.experiments.systems.outcome import Outcome
from boostscope.experiments.systems.threads import Span
from boostscope.story.numbers import NO_NUMBER
from boostscope.story.panels import (
    Axis,
    Boxes,
    Cells,
    Chart,
    Grid,
    Labels,
    Line,
    Mark,
    Plot,
    Points,
    Segments,
    Shape,
)
from boostscope.story.pictures.axes import number_axis, slot_axis
from boostscope.wording import text

# The role, the line and the points of the side without the idea, the side with it, and a third.
LOOKS: Sequence[tuple[str, Shape, Shape]] = (
    ("muted", "dashed", "hollow"),
    ("chosen", "", ""),
    ("ink", "thin", "cross"),
)
LOGARITHMIC = {"sorting", "ranks", "bytes"}
# Losses differ in their third digit, and lie far from 0.
CLOSE_UP = {"candidates"}


def rounded(value: float) -> str:
    """Three digits: a measurement has no more."""
    decimals = max(0, 2 - math.floor(math.log10(value))) if value > 0 else 0
    return f"{value:,.{decimals}f}"


def word(name: str, part: str) -> str:
    return text(f"hood_experiments.{name}.{part}")


def powers_axis(label: str, logarithms: Sequence[float]) -> Axis:
    low, high = math.floor(min(logarithms)), math.ceil(max(logarithms))
    ticks = [(float(power), f"{10.0**power:,g}") for power in range(low, high + 1)]
    return Axis((low - 0.05, high + 0.05), ticks, label)


def waiting_chart(title: str, x: Axis, y: Axis) -> Chart:
    note = Labels(
        [sum(x.domain) / 2], [sum(y.domain) / 2], [text("hood.unmeasured")], "on", role="muted"
    )
    return Chart(title, x, [Plot(y, [note])])


def curves(name: str, outcome: Outcome) -> Chart:
    points, sides = outcome.experiment.points, outcome.experiment.sides
    x = slot_axis([f"{point:,}" for point in points], word(name, "x"))
    if not outcome.readings:
        return waiting_chart(word(name, "title"), x, Axis((0, 1), [], word(name, "unit")))
    scale = math.log10 if name in LOGARITHMIC else float
    marks: list[Mark] = []
    for side, (role, line, dot) in zip(sides, LOOKS[len(sides) == 1 :], strict=False):
        met = [at for at in points if outcome.of(side, at)]
        slots, middles = range(len(met)), [scale(outcome.median(side, at)) for at in met]
        lows, highs = ([scale(end(outcome.values(side, at))) for at in met] for end in (min, max))
        marks += [
            Segments(slots, lows, slots, highs, role=role),
            Line(slots, middles, role=role, shape=line, legend=word(name, f"side_{side}")),
            Points(slots, middles, role=role, shape=dot),
        ]
    heights = [scale(reading.value) for reading in outcome.readings]
    floor = [] if name in CLOSE_UP else [0]
    y = number_axis(word(name, "unit"), heights, floor, margins=(0.03, 0.06), most_ticks=5)
    if name in LOGARITHMIC:
        y = powers_axis(word(name, "unit"), heights)
    caption = text("hood.whiskers") if outcome.experiment.repeats > 1 else ""
    return Chart(word(name, "title"), x, [Plot(y, marks)], caption)


def bars(name: str, outcome: Outcome) -> Chart:
    """For an experiment with one point and many sides."""
    sides, (at,) = outcome.experiment.sides, outcome.experiment.points
    y = slot_axis([word(name, f"side_{side}") for side in sides], downward=True)
    if not outcome.readings:
        return waiting_chart(word(name, "title"), Axis((0, 1), [], word(name, "unit")), y)
    met = [side for side in sides if outcome.of(side, at)]
    slots, middles = np.arange(len(met)), [outcome.median(side, at) for side in met]
    lows, highs = ([end(outcome.values(side, at)) for side in met] for end in (min, max))
    roles = ["muted", *["chosen"] * (len(met) - 1)]
    marks = [
        Boxes(0 * slots, slots - 0.33, middles, slots + 0.33, role=roles, shape="soft"),
        Segments(lows, slots, highs, slots),
        Labels(highs, slots, [rounded(middle) for middle in middles], "after"),
    ]
    x = number_axis(word(name, "unit"), highs, [0], margins=(0, 0.12), most_ticks=6)
    return Chart(word(name, "title"), x, [Plot(y, marks)], text("hood.whiskers"))


def timeline(spans: Sequence[Span], threads: int) -> Chart:
    names = [text("hood.thread", number=number) for number in range(1, threads + 1)]
    y, title = slot_axis(["", *names], downward=True), text("hood.timeline")
    if not spans:
        return waiting_chart(title, Axis((0, 1), [], word("threads", "unit")), y)
    lanes, trees, starts, ends = np.array([(s.thread + 1, s.tree, s.start, s.end) for s in spans]).T
    begins = [starts[trees == tree].min() for tree in np.unique(trees)]
    labels = [text("labels.tree.numbered", number=number + 1) for number in range(len(begins))]
    top, bottom = np.full(len(begins), -0.3), np.full(len(begins), threads + 0.5)
    marks = [
        Boxes(
            starts,
            lanes - 0.35,
            ends,
            lanes + 0.35,
            role="chosen",
            shape="soft",
            legend=text("hood.searching"),
        ),
        Segments(begins, top, begins, bottom, role="muted", shape="dashed"),
        Labels(begins, top + 0.3, labels, "after"),
    ]
    x = number_axis(word("threads", "unit"), ends, [0], margins=(0, 0.01))
    return Chart(title, x, [Plot(y, marks)])


def readings_grid(name: str, outcome: Outcome, remarks: dict[tuple[str, float], str]) -> Grid:
    """A line for each side at each point. `remarks` are by side and point."""
    points, sides = outcome.experiment.points, outcome.experiment.sides
    lines = [(side, at) for at in points for side in sides]
    found = [outcome.values(*line) for line in lines]
    columns = []
    if len(points) > 1:
        columns.append(
            Cells(word(name, "point"), [f"{at:,}" * (side == sides[0]) for side, at in lines])
        )
    if len(sides) > 1:
        columns.append(Cells("", [word(name, f"side_{side}") for side, _ in lines]))
    middles = [rounded(float(np.median(values))) if values else NO_NUMBER for values in found]
    is_repeated = outcome.experiment.repeats > 1
    columns.append(Cells(text("hood.median" if is_repeated else "hood.count"), middles, "strong"))
    if is_repeated:
        spreads = [f"{rounded(min(v))}–{rounded(max(v))}" if v else NO_NUMBER for v in found]
        columns.append(Cells(text("hood.range"), spreads))
    if remarks:
        columns.append(Cells(word(name, "remark"), [remarks.get(line, "") for line in lines]))
    title = text(
        "hood.readings" if is_repeated else "hood.counted",
        unit=word(name, "unit"),
        repeats=outcome.experiment.repeats,
    )
    return Grid(title, columns)
