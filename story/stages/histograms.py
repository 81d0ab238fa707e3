"""A node's histogram: G and H per bin, added up from its rows or got by subtraction."""

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.cells import cuts_of
from boostscope.story.node_search import NodeSearch
from boostscope.story.numbers import count_of, show
from boostscope.story.panels import Axis, Boxes, Chart, Mark, Plot
from boostscope.story.pictures.axes import number_axis
from boostscope.story.pictures.marks import thinned
from boostscope.story.round_view import Values
from boostscope.story.scene import THE_MODEL, Scene, Spotlight, narrate
from boostscope.story.stages.bins import about_scan, bin_names, histogram_grid, scan_in_focus
from boostscope.wording import text

MOST_EDGE_TICKS = 8


def histogram(search: NodeSearch, focus: Focus) -> Scene:
    view, node, scan = search.view, search.node, scan_in_focus(search, focus)
    family = {"own": node}
    if subtracted := view.replay.subtracted(node):
        parent = int(view.tree.parent[node])
        family |= {"parent": parent, "sibling": sum(view.children(parent)) - node}
    found = {name: view.replay.histogram(member, scan.feature) for name, member in family.items()}
    own = found["own"]
    has_gaps = any(part.missing_count for part in found.values())
    size = len(own.cuts) + has_gaps
    sum_g = {
        name: view.tidy_sums(family[name], np.append(part.g, part.missing_g)[:size])
        for name, part in found.items()
    }
    sum_h = {name: np.append(part.h, part.missing_h)[:size] for name, part in found.items()}
    counts = np.append(own.count, own.missing_count)[:size]
    # The formula follows a bin that says something: a full one, with some of the sibling in it.
    example = int(np.argmax(own.count * (1 + found["sibling"].count if subtracted else 1)))

    edges = thinned(np.arange(len(own.cuts) - 1), MOST_EDGE_TICKS - 1)
    ticks = list(zip((edges + 0.5).tolist(), cuts_of(scan.column, own.cuts[edges]), strict=True))
    if len(scan.column.categories) == len(own.cuts):
        ticks = list(enumerate(scan.column.categories))
    elif scan.column.time_unit:
        ticks = ticks[::2]
    x_axis = Axis((-0.7, size - 0.3), ticks, text("bins.labels.axis", feature=scan.column.name))
    plots = [
        histogram_plot(symbol, sums, len(own.cuts)) for symbol, sums in (("G", sum_g), ("H", sum_h))
    ]
    chart = Chart(
        text("bins.titles.subtraction" if subtracted else "bins.titles.histogram"), x_axis, plots
    )

    values = about_scan(scan) | {
        "bin": bin_names(scan.column, own.cuts)[example],
        "bin_rows": count_of("rows", int(counts[example])),
    }
    for name in family:
        values |= {f"G_{name}": show(sum_g[name][example]), f"H_{name}": show(sum_h[name][example])}
    columns = {text("labels.rows"): counts, "G": sum_g["own"], "H": sum_h["own"]}
    if subtracted:
        columns = {
            text(f"bins.labels.G_{name}"): sum_g[name] for name in ("parent", "sibling", "own")
        }
    return narrate(
        "bins.subtraction" if subtracted else "bins.histogram",
        values,
        [THE_MODEL, chart, histogram_grid(own, focus, scan, columns, example)],
        spotlight=Spotlight(node=search.path),
    )


def histogram_plot(symbol: str, sums: dict[str, Values], bin_count: int) -> Plot:
    slots = np.arange(len(sums["own"]))
    spans = {
        "parent": (-0.42, 0.42),
        "sibling": (-0.36, -0.02),
        "own": (0.02, 0.36) if len(sums) > 1 else (-0.4, 0.4),
    }
    roles = {"parent": "muted", "sibling": "faint", "own": "chosen"}
    marks: list[Mark] = [
        Boxes(
            slots + start,
            0 * slots,
            slots + end,
            sums[name],
            role=roles[name],
            shape="hollow" if name == "parent" else "",
            legend=text(f"bins.labels.{name}") if symbol == "G" and len(sums) > 1 else "",
        )
        for name, (start, end) in spans.items()
        if name in sums
    ]
    y_axis = number_axis(symbol, *sums.values(), 0, most_ticks=4)
    if len(slots) > bin_count:
        legend = text("labels.missing") if symbol == "H" else ""
        marks.insert(
            0,
            Boxes(
                bin_count - 0.5,
                y_axis.domain[0],
                bin_count + 0.5,
                y_axis.domain[1],
                role="missing",
                shape="band",
                legend=legend,
            ),
        )
    return Plot(y_axis, marks, 0.5)
