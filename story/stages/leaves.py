"""Stage 5: each leaf's weight, what λ and η do to it, and the tree's structure score."""

from dataclasses import replace
from functools import partial

import numpy as np

from boostscope import engine
from boostscope.runs.position import Focus
from boostscope.story.node_search import NodeSearch
from boostscope.story.numbers import count_of, show, show_signed
from boostscope.story.panels import (
    Boxes,
    Cells,
    Chart,
    FooterLine,
    Grid,
    Labels,
    Line,
    Mark,
    Plot,
    Segments,
)
from boostscope.story.pictures.axes import extent, number_axis, slot_axis
from boostscope.story.pictures.grids import leaf_sums, node_grid
from boostscope.story.pictures.marks import bar_chart, spot
from boostscope.story.scene import THE_MODEL, FaceName, Scene, Spotlight, Step, narrate, why
from boostscope.story.stages import costs, line_search, what_if
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text

MOST_WRITTEN_TERMS = 4
MOST_LABELLED_LEAVES = 8


def steps(view: TreeView) -> list[Step]:
    found = [leaf_step(view, leaf) for leaf in view.leaves]
    values: list[tuple[int, FaceName]] = [(leaf, "value") for leaf in view.leaves]
    shrinking = Step("leaves", "eta", partial(shrink, view), reveals=values)
    # What λ does, and the structure score, both assume that each leaf has its best weight.
    if view.is_first_order or any(step.name == "hand" for step in found):
        return [*found, shrinking]
    return [
        *found,
        Step("leaves", "lambda", partial(what_lambda_did, view)),
        shrinking,
        Step("leaves", "structure", partial(structure, view)),
    ]


def leaf_step(view: TreeView, leaf: int) -> Step:
    name, weigh = "weight", line_search.search if view.is_first_order else weight
    if view.typed_weight(leaf) is not None:
        name, weigh = "hand", costs.weight_cost
    build = partial(what_if.offered, NodeSearch(view, leaf), partial(weigh, view, leaf))
    return Step("leaves", name, build, view.paths[leaf], [(leaf, "weight")])


def unpenalised_weight(view: TreeView, leaf: int) -> float:
    return float(engine.leaf_weight(*view.sums(leaf), replace(view.params, reg_lambda=0.0)))


def is_clipped(view: TreeView, leaf: int) -> bool:
    return bool(abs(view.weight(leaf)) == np.float32(view.params.max_delta_step or np.inf))


def parabola_chart(view: TreeView, leaf: int, *, compare: bool) -> Chart:
    best, free = view.weight(leaf), unpenalised_weight(view, leaf)
    unclipped = engine.leaf_weight(*view.sums(leaf), replace(view.params, max_delta_step=0.0))
    low, high = extent([0, 2 * unclipped, 2 * free if compare else 0])
    across = np.linspace(low - 0.15 * (high - low), high + 0.15 * (high - low), 101)
    reg_lambda = view.params.reg_lambda or 0.0
    curve = view.change_in_loss(leaf, across, reg_lambda)
    lowest = float(view.change_in_loss(leaf, np.array(best), reg_lambda))
    marks: list[Mark] = [Line(across, curve, legend=f"λ = {view.values['lambda']}")]
    reach = [lowest]
    if compare and reg_lambda:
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
        text("pictures.titles.parabola", leaf=view.node_name(leaf)),
        number_axis(text("pictures.axes.weight"), across, margins=(0.02, 0.02)),
        [
            Plot(
                number_axis(text("pictures.axes.change"), curve, reach, margins=(0.14, 0.04)), marks
            )
        ],
    )


def weight_grid(view: TreeView, chosen: int, focus: Focus, extra: str = "") -> Grid:
    def columns(shown: list[int]) -> list[Cells]:
        name, *sums = leaf_sums(view, shown)
        weights = Cells("w", [show(view.leaf_step(leaf)) for leaf in shown], "strong")
        if extra == "lambda":
            free = [show(unpenalised_weight(view, leaf)) for leaf in shown]
            return [name, sums[1], Cells(text("labels.without_lambda"), free), weights]
        if extra == "eta":
            values = [show_signed(view.leaf_value(leaf)) for leaf in shown]
            return [name, replace(weights, role=""), Cells("η × w", values, "model")]
        return [name, *sums, weights]

    return node_grid(
        view, text("pictures.titles.leaves"), view.leaves, columns, focus, chosen=chosen
    )


def weight(view: TreeView, leaf: int, focus: Focus) -> Scene:
    return narrate(
        "leaves.weight",
        view.about_node(leaf),
        [THE_MODEL, parabola_chart(view, leaf, compare=False), weight_grid(view, leaf, focus)],
        sentence="sentence_clipped" if is_clipped(view, leaf) else "sentence",
        gloss=view.notation.gloss,
        spotlight=Spotlight(node=view.paths[leaf]),
        notes=[why("lowest_point")],
    )


def what_lambda_did(view: TreeView, focus: Focus) -> Scene:
    leaf = max(view.leaves, key=lambda n: abs(unpenalised_weight(view, n) - view.weight(n)))
    free = show(unpenalised_weight(view, leaf))
    values = view.about_node(leaf) | {"free": free}
    return narrate(
        "leaves.lambda",
        values,
        [
            THE_MODEL,
            parabola_chart(view, leaf, compare=True),
            weight_grid(view, leaf, focus, "lambda"),
        ],
        sentence="sentence" if free != values["w"] else "sentence_idle",
        spotlight=Spotlight(node=view.paths[leaf]),
    )


def shrink(view: TreeView, focus: Focus) -> Scene:
    leaves = view.leaves
    leaf = max(leaves, key=lambda node: abs(view.leaf_step(node)))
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
    chart = Chart(
        text("pictures.titles.eta"),
        slot_axis([view.node_name(n) for n in leaves], text("pictures.axes.leaves"), most_names=10),
        [
            Plot(
                number_axis(text("pictures.axes.weight"), weights, values, 0, margins=(0.12, 0.12)),
                marks,
            )
        ],
    )
    return narrate(
        "leaves.eta",
        view.about_node(leaf)
        | {"w": show(view.leaf_step(leaf)), "value": show(view.leaf_value(leaf))},
        [THE_MODEL, chart, weight_grid(view, leaf, focus, "eta")],
        sentence="sentence" if (view.params.eta or 0) < 1 else "sentence_whole",
        spotlight=Spotlight(node=view.paths[leaf]),
        notes=[why("eta_in_leaf")],
    )


def structure_score(view: TreeView, leaves: list[int]) -> float:
    return view.notation.structure_score(sum(map(view.similarity, leaves)), len(leaves))


def structure(view: TreeView, focus: Focus) -> Scene:
    leaves = view.leaves
    similarities = [view.similarity(leaf) for leaf in leaves]
    total = show(sum(similarities))
    shapes = {"one_leaf": [ROOT], "unpruned": view.tips(pruned=False), "this_tree": leaves}
    if shapes["unpruned"] == leaves:
        del shapes["unpruned"]
    chart = bar_chart(
        text("pictures.titles.structure"),
        text("pictures.axes.structure"),
        [text(f"pictures.shapes.{name}") for name in shapes],
        [structure_score(view, tips) for tips in shapes.values()],
        ["chosen" if name == "this_tree" else "faint" for name in shapes],
    )
    values = view.values | {
        "structure": show(structure_score(view, leaves)),
        "one_leaf": show(structure_score(view, [ROOT])),
        "T": str(len(leaves)),
        "leaves": count_of("leaves", len(leaves)),
        "total": total,
        "terms": " + ".join(map(show, similarities))
        if len(leaves) <= MOST_WRITTEN_TERMS
        else total,
    }

    def columns(shown: list[int]) -> list[Cells]:
        written = [show(view.similarity(leaf)) for leaf in shown]
        return [*leaf_sums(view, shown), Cells(text("labels.similarity"), written, "strong")]

    footer = [FooterLine([text("labels.sum"), "", "", "{total}"])]
    grid = node_grid(view, text("pictures.titles.leaves"), leaves, columns, focus, footer=footer)
    return narrate(
        "leaves.structure",
        values,
        [THE_MODEL, chart, grid],
        sentence="sentence" if len(leaves) > 1 else "sentence_one_leaf",
        notes=[why(f"{view.notation.name}_gain")],
    )
