"""The twelve students that every picture is drawn on, and what the engine makes of them."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from boostscope import engine
from boostscope.engine.columns import ROW, sorted_columns
from boostscope.runs.run import Run
from boostscope.runs.trainings import trained
from boostscope.story.hood.source import Quote
from boostscope.story.hood.strips import Strips
from boostscope.story.notation import Notation
from boostscope.story.numbers import show, show_cell, show_each
from boostscope.story.panels import (
    Cells,
    Chart,
    Grid,
    Labels,
    Line,
    Mark,
    Panel,
    Plot,
    Points,
    Shape,
)
from boostscope.story.pictures.axes import number_axis
from boostscope.story.scene import Scene, narrate
from boostscope.wording import text

HOURS = 2
ROOT, LEFT, RIGHT = 0, 1, 2


class Dozen:
    """The first tree of the walkthrough's opening run, at its root."""

    def __init__(self, run: Run) -> None:
        self.run, self.table = run, run.table
        self.notation = Notation(run.notation, run.params.effective(), has_sample_weights=False)
        self.training = trained(run)
        self.replay = engine.Replay(self.training, 0)
        self.g, self.h = self.replay.g, self.replay.h
        self.pairs = np.column_stack([self.g, self.h])
        self.hours = self.table.training.X[:, HOURS]
        self.feature = self.table.features[HOURS].name
        self.rows = list(range(len(self.hours)))
        self.columns = sorted_columns(self.training.data, nthread=1)
        self.column = self.column_of(HOURS)
        self.missing = [row for row in self.rows if row not in self.column]
        self.candidates = self.replay.candidates(ROOT, HOURS)

    def column_of(self, feature: int) -> list[int]:
        return [int(entry & ROW) for entry in self.columns.of(feature)]

    def names(self, rows: Sequence[int]) -> list[str]:
        return [str(self.table.training.names[row]) for row in rows]

    def values(self, rows: Sequence[int]) -> list[str]:
        """A cell has no room for the word, so a question mark stands for a missing value."""
        return ["?" if row in self.missing else show(self.hours[row]) for row in rows]

    def usual_roles(self, rows: Sequence[int]) -> list[str]:
        return ["missing" if row in self.missing else "muted" for row in rows]

    def draw_rows(
        self,
        strips: Strips,
        lane: float,
        parts: Sequence[str],
        rows: Sequence[int],
        roles: Sequence[str] | None = None,
    ) -> None:
        """A lane for each of the parts: row, column, value, g or h."""
        lanes = {
            "row": (text("labels.row"), self.names(rows)),
            "column": (text("hood.column"), self.names(rows)),
            "value": (self.feature, self.values(rows)),
            "g": ("g", show_each(self.g[list(rows)])),
            "h": ("h", show_each(self.h[list(rows)])),
        }
        for offset, part in enumerate(parts):
            strips.cells(lane + offset, *lanes[part], roles or self.usual_roles(rows), rows)

    def grid(self, *more: Cells, role: str | Sequence[str] = "ink") -> Grid:
        columns = [
            Cells(text("labels.row"), self.names(self.rows)),
            Cells(self.feature, [show_cell(value) for value in self.hours]),
            Cells("g", show_each(self.g)),
            Cells("h", show_each(self.h)),
        ]
        return Grid(text("hood.students"), [*columns, *more], row=self.rows, role=role)

    def gain(self, found: engine.Candidates, index: int) -> float:
        return self.notation.gain(float(found.gain[index]))

    def split_values(self, found: engine.Candidates, index: int) -> dict[str, str]:
        """What a candidate's gain formula needs."""
        sums = {"GL": found.left_g, "HL": found.left_h, "GR": found.right_g, "HR": found.right_h}
        return {name: show(column[index]) for name, column in sums.items()} | {
            "G": show(self.replay.tree.sum_g[ROOT]),
            "H": show(self.replay.tree.sum_h[ROOT]),
            "lambda": show(self.notation.params.reg_lambda or 0),
            "gamma": show(self.notation.gamma),
            "gain": show(self.gain(found, index)),
            "threshold": show(found.threshold[index]),
            "feature": self.feature,
        }

    def gain_chart(
        self, found: engine.Candidates, shown: Sequence[int], chosen: int | None
    ) -> Chart:
        """The gains of some candidates, on axes that suit all of them."""
        gains = self.notation.gain(found.gain.astype(np.float64))
        # "Is it missing?" has no threshold within the data, and is drawn just beside it.
        x = np.clip(found.threshold, np.nanmin(self.hours) - 1, np.nanmax(self.hours) + 1)
        marks: list[Mark] = []
        for side in ("right", "left"):
            scan = [at for at in shown if found.missing_left[at] == (side == "left")]
            if scan:
                legend, is_dashed = text(f"hood.missing_{side}"), side == "left"
                shape: Shape = "dashed" if is_dashed else ""
                marks.append(Line(x[scan], gains[scan], role="muted", shape=shape, legend=legend))
                marks.append(Points(x[scan], gains[scan], shape="hollow" if is_dashed else ""))
        if chosen is not None:
            place = [x[chosen]], [gains[chosen]]
            marks.append(Points(*place, radius=7, role="chosen"))
            marks.append(
                Labels([x[chosen] + 0.3], place[1], [show(gains[chosen])], "after", role="chosen")
            )
        gain_axis = number_axis(text("labels.gain"), gains, [0], margins=(0.03, 0.1))
        x_axis = number_axis(text("hood.threshold_on", feature=self.feature), x)
        return Chart(text("hood.gains"), x_axis, [Plot(gain_axis, marks)])


def picture(
    name: str, values: Mapping[str, object], strips: Strips, beside: Panel, quote: Quote
) -> Scene:
    """The scene whose wording is the table `name` in hood_pictures.toml."""
    source = quote.panel(text(f"hood_pictures.{name}.code"))
    written = {key: str(value) for key, value in values.items()}
    return narrate(f"hood_pictures.{name}", written, [strips.chart(), beside, source])


# An idea's steps, by name.
Pictures = Mapping[str, Callable[[Dozen], Scene]]
