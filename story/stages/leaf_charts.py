"""How a leaf is shown: its name, its parabola, and its weight before and after η."""

from dataclasses import replace

import numpy as np

from boostscope import engine
from boostscope.story.numbers import show, show_signed
from boostscope.story.panels import (
    Boxes,
    Chart,
    Labels,
    Line,
    Mark,
    Plot,
    Segments,
)
from boostscope.story.pictures.axes import extent, number_axis, slot_axis
from boostscope.story.pictures.marks import spot
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text

MOST_LABELLED_LEAVES = 8


def about_leaf(view: TreeView, leaf: int) -> dict[str, str]:
    """Names the leaf for the start of a sentence, and for the middle."""
    values, kind = view.about_node(leaf), "only" if leaf == ROOT else "named"
    return values | {
        "Leaf": text(f"leaves.{kind}.opening", node=values["node"]),
        "leaf": text(f"leaves.{kind}.within", node=values["node"]),
    }


def is_clipped(view: TreeView, leaf: int) -> bool:
    return bool(abs(view.weight(leaf)) == np.float32(view.params.max_delta_step or np.inf))


def parabola_chart(view: TreeView, leaf: int, free: float | None = None) -> Chart:
    """`free` is the weight without λ, to compare with."""
    best = view.weight(leaf)
    unclipped = engine.leaf_weight(*view.sums(leaf), replace(view.params, max_delta_step=0.0))
    low, high = extent([0, 2 * unclipped, 2 * (free or 0)])
    across = np.linspace(low - 0.15 * (high - low), high + 0.15 * (high - low), 101)
    reg_lambda = view.params.reg_lambda or 0.0
    curve = view.change_in_loss(leaf, across, reg_lambda)
    lowest = float(view.change_in_loss(leaf, np.array(best), reg_lambda))
    marks: list[Mark] = [Line(across, curve, legend=f"λ = {view.values['lambda']}")]
    reach = [lowest]
    if free is not None and reg_lambda:
        reach.append(float(view.change_in_loss(leaf, np.array(free), 0.0)))
        free_curve = view.change_in_loss(leaf, across, 0.0)
        marks.append(Line(across, free_curve, role="muted", shape="dashed", legend="λ = 0"))
        marks += spot(free, reach[1], show(free), "muted", "below")
    if is_clipped(view, leaf):
        limit = text("pictures.legends.limit")
        marks.append(Segments(best, min(curve), best, max(curve), shape="dashed", legend=limit))
    marks += spot(
        best, lowest, f"w = {show(best)}", "model", "above" if len(reach) > 1 else "below"
    )
    return Chart(
        text("pictures.titles.parabola", leaf=about_leaf(view, leaf)["leaf"]),
        number_axis(text("pictures.axes.weight"), across, margins=(0.02, 0.02)),
        [
            Plot(
                number_axis(text("pictures.axes.change"), curve, reach, margins=(0.14, 0.04)), marks
            )
        ],
    )


def shrinking_chart(view: TreeView) -> Chart:
    leaves = view.leaves
    weights = np.array([view.leaf_step(node) for node in leaves])
    values = np.array([view.leaf_value(node) for node in leaves])
    slots = np.arange(len(leaves))
    paths = [view.paths[node] for node in leaves]
    edges = (slots - 0.3, 0 * slots, slots + 0.3)
    marks: list[Mark] = [
        Boxes(*edges, weights, role="muted", shape="hollow", node=paths, legend="w"),
        Boxes(*edges, values, role="model", node=paths, legend="η × w"),
    ]
    if len(leaves) <= MOST_LABELLED_LEAVES:
        written = [show_signed(value) for value in values]
        marks.append(
            Labels(
                slots,
                values,
                written,
                ["below" if v < 0 else "above" for v in values],
                role="model",
            )
        )
    return Chart(
        text("pictures.titles.eta"),
        slot_axis([view.node_name(n) for n in leaves], text("pictures.axes.leaves"), most_names=10),
        [
            Plot(
                number_axis(text("pictures.axes.weight"), weights, values, 0, margins=(0.12, 0.12)),
                marks,
            )
        ],
    )
