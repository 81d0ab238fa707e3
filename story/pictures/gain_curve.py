"""A node's rows above its gain curve, on a shared axis."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from boostscope.story.cells import in_words_of
from boostscope.story.numbers import show, show_setting
from boostscope.story.panels import Axis, Boxes, Chart, Labels, Line, Mark, Plot, Points, Shape
from boostscope.story.pictures.axes import extent, number_axis
from boostscope.story.pictures.marks import (
    MOST_POINTS,
    fanned_out,
    level,
    row_points,
    side_steps,
    thinned,
    thinning_caption,
)
from boostscope.story.round_view import Indices
from boostscope.story.scan import Scan
from boostscope.wording import text

# Shares of the feature's range: spare room at each end, and the tray that holds missing rows.
SPARE = 0.07
TRAY = (0.10, 0.27)
JITTERS = np.random.default_rng(0).uniform(-0.2, 0.2, MOST_POINTS)
MOST_DOTTED_CANDIDATES = 40
# Rows of one category would hide each other, so they fan out this far to each side.
CATEGORY_SPREAD = 0.33


class GainCurve:
    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self.spread = CATEGORY_SPREAD if scan.column.categories else 0.0
        ends = scan.values[:1], scan.values[-1:]
        self.low, self.high = extent(ends[0] - self.spread, ends[1] + self.spread)
        self.rows = thinned(scan.rows)
        g = scan.view.g.values[self.rows]
        # In a classifier's first tree, g has two values, and the dots would hide each other.
        self.is_jittered = not scan.view.lettered and len(set(g.tolist())) <= 2

    def beyond(self, share: float) -> float:
        return self.high + share * (self.high - self.low)

    @property
    def ends(self) -> tuple[float, float]:
        return self.beyond(-1 - SPARE), self.beyond(SPARE)

    @cached_property
    def x_axis(self) -> Axis:
        column = self.scan.column
        axis = number_axis(column.description, [self.low, self.high], margins=(SPARE, SPARE))
        axis = in_words_of(column, axis)
        if len(self.scan.missing_rows):
            axis = replace(axis, domain=(self.ends[0], self.beyond(TRAY[1])))
        return axis

    def x_of(self, candidates: Indices) -> NDArray[np.float64]:
        """Thresholds outside the values, which only ask what is missing, go just past the ends."""
        thresholds = self.scan.found.threshold[candidates].astype(np.float64)
        if self.spread:
            # A binned threshold is the upper category itself; draw it between the two.
            thresholds = np.ceil(thresholds) - 0.5
        return thresholds.clip(self.beyond(-1 - SPARE * 0.8), self.beyond(SPARE * 0.8))

    @cached_property
    def rows_plot(self) -> Plot:
        scan, view = self.scan, self.scan.view
        x = view.rows.X[self.rows, scan.feature].astype(np.float64)
        g = view.g.values[self.rows]
        if self.is_jittered:
            low, high = extent(g)
            g = g + JITTERS[: len(g)] * (high - low)
        # The room at the top is for each side's sums.
        y = number_axis("g", g, margins=(0.2, 0.5) if view.lettered else (0.06, 0.3), most_ticks=5)
        gaps = np.isnan(x)
        if self.spread:
            x[~gaps] += self.spread * fanned_out(x[~gaps])
        elif view.lettered and len(scan.values):
            x[~gaps] += side_steps(x[~gaps], g[~gaps] / np.ptp(y.domain), self.high - self.low)
        marks = row_points(view, self.rows[~gaps], x[~gaps], g[~gaps])
        if gaps.any():
            start, end = self.beyond(TRAY[0]), self.beyond(TRAY[1])
            across = np.linspace(start, end, int(gaps.sum()) + 2)[1:-1]
            marks += [
                Boxes(start, y.domain[0], end, y.domain[1], role="missing", shape="band"),
                Labels(
                    (start + end) / 2,
                    y.domain[0],
                    [text("labels.missing")],
                    "below",
                    role="missing",
                ),
                *row_points(view, self.rows[gaps], across, g[gaps], hollow=view.lettered),
            ]
        return Plot(replace(y, grid=False), marks, share=0.44)

    def line(self, scan: Scan, candidates: Indices, role: str, legend: str, shape: Shape) -> Line:
        """The exact gain stays the same from one value to the next, so its curve has steps."""
        y = scan.gains[candidates]
        if scan.is_binned:
            x = self.x_of(candidates)
        else:
            bounds = np.concatenate([[self.ends[0]], scan.values, [self.ends[1]]])
            left = scan.present_left[candidates]
            x, y = np.column_stack([bounds[left], bounds[left + 1]]).ravel(), np.repeat(y, 2)
        return Line(x, y, role=role, legend=legend, shape=shape)

    def gain_plot(self, missing_left: bool, both: bool) -> Plot:
        scan, notation = self.scan, self.scan.view.notation
        shown = scan.curve(missing_left)
        other = scan.curve(not missing_left) if both else shown[:0]
        allowed = scan.found.allowed[shown]

        def legend(left: bool) -> str:
            side = "missing_left" if left else "missing_right"
            return text(f"pictures.legends.{side}") if len(scan.missing_rows) else ""

        marks: list[Mark] = []
        reach = [0.0]
        if (exact := scan.exact) and len(exact.real) and not both:
            side = (
                missing_left
                if len(scan.missing_rows)
                else exact.found.missing_left[exact.showpiece]
            )
            behind = exact.curve(bool(side))
            marks.append(self.line(exact, behind, "faint", text("pictures.legends.exact"), ""))
            reach += extent(exact.gains[behind], 0)
        if len(other):
            marks.append(self.line(scan, other, "muted", legend(not missing_left), "dashed"))
        marks.append(
            self.line(scan, shown, "chosen", legend(missing_left), "thin" if scan.is_binned else "")
        )
        if len(shown) <= MOST_DOTTED_CANDIDATES or scan.is_binned:
            dotted = shown[allowed]
            marks.append(Points(self.x_of(dotted), scan.gains[dotted], radius=3, role="chosen"))
        if not allowed.all():
            banned = shown[~allowed]
            marks.append(
                Points(
                    self.x_of(banned),
                    scan.finite_gains[banned],
                    radius=4 if len(banned) <= MOST_DOTTED_CANDIDATES else 2,
                    shape="cross",
                    legend=text("pictures.legends.forbidden"),
                )
            )
        if notation.gamma and not notation.is_paper:
            marks.append(
                level(self.x_axis, notation.gamma, "ink", f"γ = {show_setting(notation.gamma)}")
            )
            reach.append(notation.gamma)
        if scan.best is not None and scan.best in shown:
            best = np.array([scan.best])
            label = text("pictures.labels.best", gain=show(scan.gains[scan.best]))
            x = self.x_of(best)[0]
            leftward = x > self.beyond(-0.25)
            offset = (self.high - self.low) * (-0.01 if leftward else 0.01)
            low, high = extent(scan.gains[shown], scan.gains[other], reach)
            y = scan.gains[scan.best] + 0.11 * (high - low)
            marks.append(
                Labels(x + offset, y, [label], "before" if leftward else "after", role="chosen")
            )
        gains = (scan.gains[shown], scan.gains[other], reach)
        y_axis = number_axis(text("labels.gain"), *gains, margins=(0.08, 0.16), most_ticks=5)
        return Plot(y_axis, marks, share=0.56)

    def chart(self, missing_left: bool, *, both: bool) -> Chart:
        scan = self.scan
        has_choice = len(scan.side(missing_left)) > 1
        thinnings = [
            text("pictures.legends.jitter") if self.is_jittered else "",
            thinning_caption(len(self.rows), len(scan.rows)),
            thinning_caption(
                len(scan.curve(missing_left)), len(scan.side(missing_left)), "candidates"
            ),
        ]
        return Chart(
            text("pictures.titles.gain_curve" if has_choice else "pictures.titles.one_threshold"),
            self.x_axis,
            # A copy, because "Your turn" resizes it.
            [replace(self.rows_plot), self.gain_plot(missing_left, both)],
            caption=" · ".join(filter(None, thinnings)),
            draggable=True,
        )
