"""The weighted quantile sketch: two chunks summarised, pruned and merged by the engine's code."""

from itertools import pairwise

import numpy as np

from boostscope.engine import Summary
from boostscope.story.hood.dozen import Dozen, Pictures, picture
from boostscope.story.hood.source import Quote
from boostscope.story.hood.strips import SLOTS, Strips
from boostscope.story.numbers import show, show_each
from boostscope.story.panels import Boxes, Chart, Line, Mark, Plot
from boostscope.story.pictures.axes import number_axis
from boostscope.story.scene import Scene
from boostscope.story.sums import written_sum
from boostscope.wording import text

# Under squared error, a row's h is its sample weight. These make the rows weigh differently.
WEIGHTS = np.array([1, 2, 3, 1, 2, 1, 2, 1, 3, 1, 2, 2], np.float32)
CHUNKS = (slice(0, 6), slice(6, 12))
STEPS = 2
SUMMARISING = Quote(Summary.of, "is_new = np.ones", "return Summary", ["return Summary"])
PRUNING = Quote(Summary.prune, "def prune", "kept =", ["goals =", "nearest ="])
MERGING = Quote(Summary.merge, "def merge", "return", ["return"])
ERROR = Quote(Summary.error.fget, "def error", "return", ["between ="])  # type: ignore[attr-defined]


class Sketched:
    def __init__(self, dozen: Dozen) -> None:
        self.dozen = dozen
        self.truth = Summary.of(dozen.hours, WEIGHTS)
        self.exact = [Summary.of(dozen.hours[chunk], WEIGHTS[chunk]) for chunk in CHUNKS]
        self.pruned = [summary.prune(STEPS) for summary in self.exact]
        self.merged = self.pruned[0].merge(self.pruned[1])
        self.final = self.merged.prune(STEPS + 1)
        self.width = SLOTS / len(self.truth)

    def strips(self, summaries: list[Summary]) -> Strips:
        """A column for each value, and a lane for each chunk's summary."""
        strips = Strips(text("hood.summaries"), text("hood.rank_bounds"))
        strips.names.append((0, self.dozen.feature))
        for index, value in enumerate(show_each(self.truth.values)):
            strips.note(0, self.width * (index + 0.5), value, "ink")
        for number, summary in enumerate(summaries, start=1):
            self.draw(strips, number, text("hood.chunk", number=number), summary)
        return strips

    def draw(
        self, strips: Strips, lane: float, name: str, summary: Summary, role: str = "muted"
    ) -> None:
        slots = self.width * np.searchsorted(self.truth.values, summary.values)
        texts = bounds_texts(summary, summary.values)
        strips.cells(lane, name, texts, role, slots=slots, width=self.width)

    def chart(self, title: str, truth: Summary, summary: Summary) -> Chart:
        """The true ranks as a staircase, inside the summary's bounds."""
        stairs = (
            np.repeat(truth.values, 2),
            np.column_stack([truth.rank_min, truth.rank_max]).ravel(),
        )
        values = summary.values
        low, high, _ = summary.bounds([(one + other) / 2 for one, other in pairwise(values)])
        kept = values - 0.15, summary.rank_min, values + 0.15, summary.rank_max
        marks: list[Mark] = [
            Boxes(
                values[:-1],
                low,
                values[1:],
                high,
                role="chosen",
                shape="soft",
                legend=text("hood.bounds"),
            ),
            Boxes(*kept, role="chosen", legend=text("hood.kept_value")),
            Line(*stairs, legend=text("hood.true_rank")),
        ]
        ranks = number_axis(text("hood.rank"), [0, truth.total], whole=True)
        return Chart(
            title, number_axis(self.dozen.feature, self.truth.values), [Plot(ranks, marks)]
        )

    def first_chart(self, summary: Summary) -> Chart:
        return self.chart(text("hood.chunk", number=1), self.exact[0], summary)

    def whole_chart(self, summary: Summary) -> Chart:
        return self.chart(text("hood.both_chunks"), self.truth, summary)


def bounds_texts(summary: Summary, values: np.ndarray) -> list[str]:
    lows, highs, _ = summary.bounds(values)
    return [f"{show(low)} … {show(high)}" for low, high in zip(lows, highs, strict=True)]


def weights(dozen: Dozen) -> Scene:
    sketched, rows = Sketched(dozen), dozen.rows
    strips = Strips(text("hood.two_chunks"), text("hood.question_mark"))
    dozen.draw_rows(strips, 1.3, ["row", "value"], rows)
    strips.cells(3.3, "h", show_each(WEIGHTS), dozen.usual_roles(rows), rows)
    strips.groups((1.3, 3.3), 0.3, [text("hood.chunk", number=number) for number in (1, 2)])
    truth = sketched.truth
    middle = len(truth) // 2
    values = {
        "value": show(truth.values[middle]),
        "terms": written_sum(
            WEIGHTS[row] for row in dozen.column if dozen.hours[row] < truth.values[middle]
        ),
        "rank": show(truth.rank_min[middle]),
        "total": show(truth.total),
    }
    return picture("weights", values, strips, sketched.whole_chart(truth), SUMMARISING)


def summarise(dozen: Dozen) -> Scene:
    sketched = Sketched(dozen)
    first = sketched.exact[0]
    values = {
        "value": show(first.values[1]),
        "low": show(first.rank_min[1]),
        "high": show(first.rank_max[1]),
    }
    strips = sketched.strips(sketched.exact)
    return picture("summarise", values, strips, sketched.first_chart(first), SUMMARISING)


def error_values(summary: Summary) -> dict[str, str]:
    unknown = show(summary.error * summary.total)
    return {"unknown": unknown, "total": show(summary.total), "error": show(summary.error)}


def prune(dozen: Dozen) -> Scene:
    sketched = Sketched(dozen)
    strips, first = sketched.strips(sketched.exact), sketched.pruned[0]
    for number, summary in enumerate(sketched.pruned, start=1):
        sketched.draw(strips, number + 2.6, text("hood.pruned", number=number), summary, "chosen")
    values = error_values(first) | {"b": str(STEPS), "kept": str(len(first))}
    return picture("prune", values, strips, sketched.first_chart(first), PRUNING)


def merge(dozen: Dozen) -> Scene:
    sketched = Sketched(dozen)
    strips, merged = sketched.strips(sketched.pruned), sketched.merged
    for lane, summary in enumerate(sketched.pruned, start=1):
        others = np.setdiff1d(merged.values, summary.values)
        slots = sketched.width * np.searchsorted(sketched.truth.values, others)
        strips.cells(
            lane, "", bounds_texts(summary, others), "faint", slots=slots, width=sketched.width
        )
    sketched.draw(strips, 3.6, text("hood.merged"), merged, "chosen")
    at = len(merged) // 2
    values = {"value": show(merged.values[at])}
    for suffix, summary in zip(("_1", "_2", ""), [*sketched.pruned, merged], strict=True):
        low, high, _ = summary.bounds(merged.values[at])
        values |= {f"low{suffix}": show(low), f"high{suffix}": show(high)}
    return picture("merge", values, strips, sketched.whole_chart(merged), MERGING)


def bound(dozen: Dozen) -> Scene:
    sketched = Sketched(dozen)
    strips, merged, final = sketched.strips(sketched.pruned), sketched.merged, sketched.final
    sketched.draw(strips, 3.6, text("hood.merged"), merged)
    sketched.draw(strips, 4.6, text("hood.pruned_again"), final, "chosen")
    values = error_values(final) | {
        "b": str(STEPS + 1),
        "before": show(merged.error),
        "bound": show(merged.error + 1 / (STEPS + 1)),
        "kept": ", ".join(show_each(final.values)),
    }
    return picture("bound", values, strips, sketched.whole_chart(final), ERROR)


PICTURES: Pictures = {
    "weights": weights,
    "summarise": summarise,
    "prune": prune,
    "merge": merge,
    "bound": bound,
}
