"""The steps that join the classes: one margin each, and the softmax across them."""

import numpy as np
from numpy.typing import NDArray

from boostscope.runs.position import Focus
from boostscope.story.numbers import NumberColumn, show
from boostscope.story.panels import Boxes, Chart, Grid
from boostscope.story.pictures.grids import choosing_grid, numbers
from boostscope.story.pictures.marks import MOST_BARS, bar_chart
from boostscope.story.round_view import RoundView
from boostscope.story.scene import Scene, Spotlight, narrate
from boostscope.wording import text

MOST_WRITTEN_CLASSES = 4


def shown_classes(view: RoundView, marked: int, most: int) -> list[int]:
    others = [other for other in range(view.class_count) if other != marked]
    return sorted([marked, *others[: most - 1]])


def class_bars(
    view: RoundView, name: str, row: int, amounts: NDArray[np.float32], marked: int
) -> Chart:
    classes = shown_classes(view, marked, MOST_BARS)
    return bar_chart(
        text(f"softmax.titles.{name}", row=view.row_name(row)),
        text(f"pictures.axes.{name}"),
        [view.table.target.categories[k] for k in classes],
        amounts[classes].tolist(),
        ["chosen" if k == marked else "faint" for k in classes],
    )


def probability_grid(view: RoundView, margins: NDArray[np.float32], focus: Focus) -> Grid:
    probabilities = view.objective.predict(margins)
    columns = [
        numbers(
            view.table.target.categories[k], NumberColumn(probabilities[:, k].round(4)), "model"
        )
        for k in shown_classes(view, view.class_index, MOST_WRITTEN_CLASSES)
    ]
    return choosing_grid(view, columns, focus)


def softmax_values(
    view: RoundView, row: int, margins: NDArray[np.float32], marked: int
) -> dict[str, str]:
    written = shown_classes(view, marked, MOST_WRITTEN_CLASSES)
    terms = [f"e^{{{show(margins[k])}}}" for k in written]
    return view.values | {
        "row": view.row_name(row),
        "class": view.table.target.categories[marked],
        "m": show(margins[marked]),
        "p": show(view.objective.predict(margins)[marked]),
        "terms": " + ".join([*terms, *[r"\dots"] * (len(written) < view.class_count)]),
    }


def link(view: RoundView, focus: Focus) -> Scene:
    row, marked = view.chosen_row(focus), view.class_index
    margins = view.replay.margins_for_gradients
    return narrate(
        "softmax.link",
        softmax_values(view, row, margins[row], marked),
        [
            class_bars(view, "margin", row, margins[row], marked),
            class_bars(view, "probability", row, view.objective.predict(margins[row]), marked),
            probability_grid(view, margins, focus),
        ],
        gloss="gloss_later" if marked else "gloss",
        spotlight=Spotlight(row=row),
    )


def join(view: RoundView, row: int, focus: Focus) -> Scene:
    """The end of a round: every class has moved, and the probabilities follow."""
    true_class = int(view.rows.y[row])
    margins = view.replay.margins_after
    before = view.objective.predict(view.replay.margins_before[row])
    bars = class_bars(view, "probability", row, view.objective.predict(margins[row]), true_class)
    classes = shown_classes(view, true_class, MOST_BARS)
    slots = np.arange(len(classes))
    outline = Boxes(
        0 * slots,
        slots + 0.26,
        before[classes],
        slots + 0.34,
        role="muted",
        legend=text("labels.before"),
    )
    bars.plots[0].marks = [*bars.plots[0].marks, outline]
    return narrate(
        "softmax.join",
        softmax_values(view, row, margins[row], true_class) | {"before": show(before[true_class])},
        [
            class_bars(view, "margin", row, margins[row], true_class),
            bars,
            probability_grid(view, margins, focus),
        ],
        spotlight=Spotlight(row=row),
    )
