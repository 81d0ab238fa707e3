"""Exercises on leaves and whole trees. A slip is the engine's answer under the wrong settings."""

from dataclasses import replace

import numpy as np

from boostscope import engine
from boostscope.runs.links import Link
from boostscope.runs.position import Focus, Position
from boostscope.story.grown import tree_of
from boostscope.story.lessons.facts import (
    leaf_price,
    penalty,
    squared_weights,
    terms_of,
)
from boostscope.story.lessons.practice import Draw, Exercise, rows_with
from boostscope.story.lessons.row_exercises import with_whole_leaves
from boostscope.story.lessons.sources import Source
from boostscope.story.lessons.trees import plain_tree
from boostscope.story.numbers import show, show_signed
from boostscope.story.panels import Grid, Panel
from boostscope.story.pictures.grids import feature_column, leaf_sums, node_grid, numbers
from boostscope.story.scene import Spotlight
from boostscope.story.stages.leaves import structure_score, unpenalised_weight
from boostscope.story.stages.route import way_down
from boostscope.story.sums import bracketed, written_sum
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text

# Several terms, each rounded to two decimals.
SLACK_OF_A_SUM = 0.021


def tree_penalty(draw: Draw) -> Exercise | None:
    gamma = draw.pick([4.0, 10.0, 20.0])
    view = tree_of(with_whole_leaves(draw.exam(8, max_depth=2, eta=1.0, gamma=gamma)))
    if len(view.leaves) != 3:
        return None
    answer, prices = penalty(view, view), leaf_price(view) * len(view.leaves)
    weights = [view.leaf_step(leaf) for leaf in view.leaves]
    slips = {
        "penalty_half": 2 * answer - prices,
        "no_price": answer - prices,
        "one_price": answer - prices + leaf_price(view),
        "library_gamma" if draw.notation == "library" else "doubled_price": answer + prices,
    }
    terms = " + ".join(f"{bracketed(weight)}²" for weight in weights)
    values = {"T": str(len(weights)), "terms": terms, "squares": show(squared_weights(view))}
    return Exercise(view.values | values, [plain_tree(view, "weights")], answer, slips)


def about_leaf(view: TreeView, leaf: int) -> dict[str, str]:
    return view.about_node(leaf) | terms_of(view, view.node_rows(leaf))


def leaf_weight(draw: Draw, view: TreeView) -> Exercise | None:
    leaf = draw.pick(view.leaves)
    count, weight = len(view.node_rows(leaf)), view.weight(leaf)
    if leaf == ROOT or count == 1:
        return None
    slips = {"weight_sign": -weight, "no_lambda": unpenalised_weight(view, leaf)}
    if view.task.classifies:
        slips["rows_for_h"] = engine.leaf_weight(view.sums(leaf)[0], count, view.params)
        columns = numbers("y", view.targets), numbers("p", view.predictions, "model")
    else:
        columns = numbers("g", view.g), numbers("h", view.h)
    slips["early_eta"] = view.leaf_value(leaf)
    panels: list[Panel] = [
        plain_tree(view, "names"),
        rows_with(view, feature_column(view, 0), *columns),
    ]
    spotlight = Spotlight(node=view.paths[leaf])
    return Exercise(about_leaf(view, leaf), panels, weight, slips, spotlight=spotlight)


def cover(draw: Draw) -> Exercise | None:
    view = tree_of(draw.pass_or_fail(4, rounds=2, eta=1.0), 2)
    grid = rows_with(view, numbers("y", view.targets), numbers("p", view.predictions, "model"))
    slips = {"rows_for_h": len(view.rows), "p_for_h": view.predictions.values.sum()}
    return Exercise(about_leaf(view, ROOT), [grid], view.sums(ROOT)[1], slips, SLACK_OF_A_SUM)


def leaves_grid(view: TreeView) -> Grid:
    title = text("pictures.titles.leaves")
    return node_grid(view, title, view.leaves, lambda shown: leaf_sums(view, shown), Focus())


def new_prediction(draw: Draw) -> Exercise | None:
    view = tree_of(draw.exam())
    leaf = draw.pick(view.leaves)
    row = int(view.node_rows(leaf)[0])
    start, value = view.margins.values[row], view.leaf_value(leaf)
    slips = {
        "no_eta": start + view.weight(leaf),
        "no_lambda": start + (view.params.eta or 0) * unpenalised_weight(view, leaf),
        "weight_sign": start - value,
        "only_value": value,
    }
    return Exercise(
        view.about_row(row) | view.about_node(leaf),
        [plain_tree(view, "names"), leaves_grid(view)],
        view.margins_after.values[row],
        slips,
        spotlight=Spotlight(node=view.paths[leaf]),
    )


def structure(draw: Draw) -> Exercise | None:
    view = tree_of(draw.exam(gamma=draw.pick([10.0, 20.0, 40.0])))
    if len(view.leaves) == 1:
        return None
    answer, prices = structure_score(view, view.leaves), view.notation.gamma * len(view.leaves)
    plain = replace(view.params, reg_lambda=0.0)
    unpenalised = sum(engine.node_score(*view.sums(leaf), plain) for leaf in view.leaves)
    factor = 2 if view.notation.is_paper else 0.5
    slips = {
        "structure_sign": 2 * prices - answer,
        f"half_{draw.notation}": factor * (answer - prices) + prices,
        "no_lambda": view.notation.structure_score(unpenalised, len(view.leaves)),
        "no_price": answer - prices,
    }
    values = {"terms": written_sum(map(view.similarity, view.leaves)), "T": str(len(view.leaves))}
    panels: list[Panel] = [plain_tree(view, "names"), leaves_grid(view)]
    return Exercise(view.values | values, panels, answer, slips, SLACK_OF_A_SUM)


def route(draw: Draw) -> Exercise | None:
    view = tree_of(draw.exam(12, 3, talent=16, max_depth=2, reg_lambda=0.0))
    row = draw.pick(np.flatnonzero(np.isnan(view.rows.X[:, 1])).tolist())
    *splits, leaf = way_down(view, row)
    asking = [node for node in splits if view.tree.feature[node] == 1]
    if len(view.leaves) < 4 or len(asking) != 1 or any(map(view.asks_presence, view.splits)):
        return None
    as_zero = int(view.tree.leaves_of(np.nan_to_num(view.rows.X[[row]]))[0])
    side = text("labels.left" if view.tree.missing_left[asking[0]] else "labels.right")
    talented = view.feature_cells(0, np.array([row]))[0]
    return Exercise(
        {"talented": talented, "side": side, "question": view.question(asking[0]).whole},
        [plain_tree(view, "values")],
        view.leaves.index(leaf),
        {"as_zero": view.leaves.index(as_zero)} if as_zero != leaf else {},
        choices=[f"{view.paths[tip]} ({show_signed(view.leaf_value(tip))})" for tip in view.leaves],
    )


def prune(draw: Draw) -> Exercise | None:
    gamma = draw.pick([10.0, 20.0, 30.0, 50.0])
    run = draw.exam(6, talent=16, max_depth=3, reg_lambda=0.0, gamma=gamma)
    view = tree_of(run)
    cut, grown = int(view.tree.pruned.sum()), len(view.tips(pruned=False))
    if not (2 <= cut < len(view.splits) <= 5):
        return None
    tree = Source(Link(run, Position(stage="splits", step="grown"))).panel(1)
    values = view.values | {"cut": str(cut), "grown": str(grown)}
    return Exercise(values, [tree], len(view.leaves), {"counted_splits": len(view.leaves) - 1})
