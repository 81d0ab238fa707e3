"""The steps of hist and approx: bins over the rows, and the two proposals."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from boostscope import engine
from boostscope.datasets import Column
from boostscope.runs.position import Focus
from boostscope.story.cells import cuts_of, in_words_of
from boostscope.story.node_search import NodeSearch
from boostscope.story.numbers import NumberColumn, show
from boostscope.story.panels import (
    Axis,
    Cells,
    Chart,
    Grid,
    Line,
    Mark,
    Plot,
    Points,
    Segments,
)
from boostscope.story.pictures.axes import number_axis, slot_axis
from boostscope.story.pictures.grids import page_of
from boostscope.story.pictures.marks import row_points, thinned, thinning_caption
from boostscope.story.round_view import Values
from boostscope.story.scan import Scan
from boostscope.story.scene import THE_MODEL, Scene, Spotlight, narrate, why
from boostscope.wording import text


def scan_in_focus(search: NodeSearch, focus: Focus) -> Scan:
    return search.scan(focus.feature) if focus.feature in search.features else search.leader


def about_scan(scan: Scan) -> dict[str, str]:
    return scan.view.about_node(scan.node) | {
        "feature": scan.column.name,
        "feature_index": str(scan.feature),
        "max_bin": str(scan.view.params.max_bin),
    }


def bin_names(column: Column, cuts: NDArray[np.float32]) -> list[str]:
    """The last cut lies beyond the data, so the last bin is named by its lower end."""
    if len(column.categories) == len(cuts):
        return list(column.categories)
    edges = cuts_of(column, cuts[:-1])
    return [
        *(f"< {edge}" for edge in edges),
        f"≥ {edges[-1]}" if edges else text("bins.labels.all"),
    ]


def cut_lines(
    cuts: NDArray[np.float32], low: float, high: float, role: str, legend: str = ""
) -> Segments:
    ends = np.ones(len(cuts))
    return Segments(
        cuts,
        low * ends,
        cuts,
        high * ends,
        role=role,
        shape="thin" if len(cuts) > 24 else "",
        legend=legend,
    )


def rows_along(scan: Scan, heights: Values, symbol: str) -> tuple[Axis, list[Mark], str]:
    rows = thinned(scan.rows[: len(scan.values)])
    y_axis = number_axis(symbol, heights[rows], margins=(0.2, 0.2), most_ticks=4)
    points = row_points(scan.view, rows, scan.view.rows.X[rows, scan.feature], heights[rows])
    return replace(y_axis, grid=False), points, thinning_caption(len(rows), len(scan.values))


def bins(search: NodeSearch, focus: Focus) -> Scene:
    """Where the cuts come from: equal slices of the rows or, under approx, of their h."""
    view, scan = search.view, scan_in_focus(search, focus)
    method = view.params.tree_method
    histogram = view.replay.histogram(scan.node, scan.feature)
    cuts = histogram.cuts[:-1]
    present = scan.rows[: len(scan.values)]
    heft = (view.h if method == "approx" else view.row_weights).values[present]
    below = np.concatenate([[0], np.cumsum(heft)]) / (heft.sum() or 1)

    y_axis, points, caption = rows_along(
        scan, *((view.h.values, "h") if method == "approx" else (view.g.values, "g"))
    )
    drawn = thinned(np.arange(len(present)))
    at_cuts = below[np.searchsorted(scan.values, cuts)]
    steps = (
        np.repeat(scan.values[drawn], 2),
        np.column_stack([below[drawn], below[drawn + 1]]).ravel(),
    )
    share_marks = [
        Segments(cuts, at_cuts, cuts, 0 * cuts + 1.08, role="chosen", shape="thin"),
        Line(*steps),
        Points(cuts, at_cuts, radius=3, role="chosen"),
    ]
    chart = Chart(
        text("bins.titles.bins"),
        in_words_of(scan.column, number_axis(scan.column.description, scan.values)),
        [
            Plot(
                y_axis,
                [cut_lines(cuts, *y_axis.domain, "chosen", text("bins.labels.cut")), *points],
                0.5,
            ),
            Plot(
                number_axis(text(f"bins.labels.share_{method}"), [0, 1], most_ticks=3),
                share_marks,
                0.5,
            ),
        ],
        caption,
    )
    values = about_scan(scan) | {
        "distinct": str(len(np.unique(scan.values))),
        "bins": str(len(histogram.cuts)),
        "H_present": show(histogram.h.sum()),
        "H_each": show(histogram.h.sum() / len(histogram.cuts)),
    }
    grid = histogram_grid(
        histogram, focus, scan, {text("labels.rows"): histogram.count, "H": histogram.h}
    )
    return narrate(
        f"bins.{method}",
        values,
        [THE_MODEL, chart, grid],
        spotlight=Spotlight(node=search.path),
        sentence="sentence_few" if values["distinct"] == values["bins"] else "sentence",
        notes=[why(method)],
    )


def proposals(search: NodeSearch, focus: Focus) -> Scene:
    view, scan = search.view, scan_in_focus(search, focus)
    low, high = scan.values[0], scan.values[-1]
    every = {
        kind: view.replay.cuts(scan.node, scan.feature, kind)[:-1] for kind in ("global", "local")
    }
    useful = {kind: cuts[(cuts > low) & (cuts <= high)] for kind, cuts in every.items()}
    y_axis, points, caption = rows_along(scan, view.h.values, "h")
    strips: list[Mark] = []
    for slot, kind in enumerate(every):
        role = "chosen" if kind == view.params.proposal else "muted"
        idle = np.setdiff1d(every[kind], useful[kind])
        strips.append(cut_lines(useful[kind], slot - 0.3, slot + 0.3, role))
        if len(idle):
            strips.append(
                cut_lines(idle, slot - 0.12, slot + 0.12, "faint", text("bins.labels.idle"))
            )
    names = [text(f"bins.labels.{kind}") for kind in every]
    chart = Chart(
        text("bins.titles.proposals"),
        in_words_of(
            scan.column, number_axis(scan.column.description, scan.values, every["global"])
        ),
        [Plot(y_axis, points, 0.55), Plot(slot_axis(names, downward=True), strips, 0.45)],
        caption,
    )
    longest = max(map(len, useful.values()))
    columns = [
        Cells(name, [*cuts_of(scan.column, cuts), *[""] * (longest - len(cuts))])
        for name, cuts in zip(names, useful.values(), strict=True)
    ]
    values = about_scan(scan) | {kind: str(len(cuts)) for kind, cuts in useful.items()}
    return narrate(
        "bins.proposals",
        values,
        [THE_MODEL, chart, Grid(text("bins.titles.cuts"), columns)],
        gloss=f"gloss_{view.params.proposal}",
        spotlight=Spotlight(node=search.path),
    )


def histogram_grid(
    histogram: engine.Histogram,
    focus: Focus,
    scan: Scan,
    columns: dict[str, Values],
    chosen: int = -1,
) -> Grid:
    """A line for each bin, and one for the missing rows if the columns have an entry for them."""
    names = [*bin_names(scan.column, histogram.cuts), text("labels.missing")]
    shown, tabs = page_of(
        np.arange(len(next(iter(columns.values())))), replace(focus, feature=scan.feature)
    )
    return Grid(
        text("bins.titles.table", feature=scan.column.name),
        [
            Cells(text("bins.labels.bin"), [names[at] for at in shown]),
            *(Cells(label, NumberColumn(values).at(shown)) for label, values in columns.items()),
        ],
        tabs=tabs,
        role=["chosen" if at == chosen else "ink" for at in shown],
    )
