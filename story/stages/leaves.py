"""Stage 5: each leaf's weight, what λ and η do to it, and the tree's structure score."""

from dataclasses import replace
from functools import partial

from boostscope import engine
from boostscope.runs.position import Focus
from boostscope.story.node_search import NodeSearch
from boostscope.story.numbers import count_of, show, show_signed
from boostscope.story.panels import (
    Cells,
    FooterLine,
    Grid,
)
from boostscope.story.pictures.grids import leaf_sums, node_grid
from boostscope.story.pictures.marks import bar_chart
from boostscope.story.scene import THE_MODEL, FaceName, Scene, Spotlight, Step, narrate, why
from boostscope.story.stages import costs, line_search, what_if
from boostscope.story.stages.leaf_charts import (
    about_leaf,
    is_clipped,
    parabola_chart,
    shrinking_chart,
)
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text

MOST_WRITTEN_TERMS = 4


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


def weight_sentence(view: TreeView, leaf: int) -> str:
    sum_g, sum_h = view.sums(leaf)
    if sum_h <= 0:
        return "sentence_flat"
    if is_clipped(view, leaf):
        return "sentence_clipped"
    if sum_g == 0:
        return "sentence_balanced"
    return "sentence" if len(view.node_rows(leaf)) > 1 else "sentence_one_row"


def weight(view: TreeView, leaf: int, focus: Focus) -> Scene:
    sentence = weight_sentence(view, leaf)
    return narrate(
        "leaves.weight",
        about_leaf(view, leaf),
        [THE_MODEL, parabola_chart(view, leaf), weight_grid(view, leaf, focus)],
        sentence=sentence,
        formula="formula_flat" if sentence == "sentence_flat" else "formula",
        gloss=view.notation.gloss,
        spotlight=Spotlight(node=view.paths[leaf]),
        notes=[why("lowest_point")],
    )


def what_lambda_did(view: TreeView, focus: Focus) -> Scene:
    leaf = max(view.leaves, key=lambda n: abs(unpenalised_weight(view, n) - view.weight(n)))
    free = unpenalised_weight(view, leaf)
    values = about_leaf(view, leaf) | {"free": show(free)}
    sentence = "sentence_only" if leaf == ROOT else "sentence"
    if values["free"] == values["w"]:
        sentence = "sentence_idle"
    if not any(unpenalised_weight(view, node) for node in view.leaves):
        sentence = "sentence_zero"
    return narrate(
        "leaves.lambda",
        values,
        [THE_MODEL, parabola_chart(view, leaf, free), weight_grid(view, leaf, focus, "lambda")],
        sentence=sentence,
        formula="formula" if view.sums(leaf)[1] > 0 else "formula_flat",
        spotlight=Spotlight(node=view.paths[leaf]),
    )


def shrink(view: TreeView, focus: Focus) -> Scene:
    leaf = max(view.leaves, key=lambda node: abs(view.leaf_step(node)))
    eta, step = view.params.eta or 0, view.leaf_step(leaf)
    holds = {"still": eta == 0, "zero": step == 0, "whole": eta == 1, "beyond": eta > 1}
    return narrate(
        "leaves.eta",
        about_leaf(view, leaf) | {"w": show(step), "value": show(view.leaf_value(leaf))},
        [THE_MODEL, shrinking_chart(view), weight_grid(view, leaf, focus, "eta")],
        sentence=next((f"sentence_{name}" for name in holds if holds[name]), "sentence"),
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
