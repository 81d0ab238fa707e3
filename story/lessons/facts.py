"""Numbers that a lesson's argument needs, beyond those that the walkthrough's step shows."""

import numpy as np

from boostscope.story.lessons.sources import Source
from boostscope.story.numbers import show
from boostscope.story.round_view import Indices, RoundView
from boostscope.story.scan import Scan
from boostscope.story.sums import written_sum
from boostscope.story.tree_view import TreeView
from boostscope.wording import text

Sums = tuple[float, float]


def sides_of(scan: Scan, candidate: int) -> tuple[Sums, Sums]:
    found = scan.found
    left = found.left_g[candidate], found.left_h[candidate]
    return left, (found.right_g[candidate], found.right_h[candidate])


def terms_of(view: RoundView, rows: Indices) -> dict[str, str]:
    """The rows by name, and the sums of their g and of their h written out."""
    return {
        "members": text("lessons.between_names").join(map(view.row_name, rows.tolist())),
        "g_terms": written_sum(view.g.values[rows].tolist()),
        "h_terms": written_sum(view.h.values[rows].tolist()),
    }


def total_loss(view: RoundView, *, after: bool) -> float:
    margins = view.replay.margins_after if after else view.replay.margins_before
    return float(view.objective.loss(view.rows.y, margins[:, 0].astype(np.float64)).sum())


def leaf_price(view: RoundView) -> float:
    """What a leaf costs in units of the loss: the paper's γ, and half of the library's."""
    return view.params.gamma / 2


def squared_weights(view: TreeView) -> float:
    return sum(view.leaf_step(leaf) ** 2 for leaf in view.leaves)


def penalty(tree: TreeView, judge: RoundView) -> float:
    """Ω of a tree, under the λ and γ of `judge`."""
    reg_lambda = judge.params.reg_lambda or 0.0
    return leaf_price(judge) * len(tree.leaves) + reg_lambda * squared_weights(tree) / 2


def about_tree(view: TreeView) -> dict[str, float]:
    before, after = total_loss(view, after=False), total_loss(view, after=True)
    return {
        "T": len(view.leaves),
        "price": leaf_price(view),
        "library_gamma": view.params.gamma,
        "squares": squared_weights(view),
        "penalty": penalty(view, view),
        "loss_before": before,
        "loss_after": after,
        "loss_fall": before - after,
        "objective": after + penalty(view, view),
        "best_change": leaf_price(view) * len(view.leaves)
        - sum(map(view.similarity, view.leaves)) / 2,
    }


def about_node(view: TreeView, node: int) -> dict[str, float]:
    numbers = {"lowest": -view.similarity(node) / 2}
    if view.tree.left[node] >= 0:
        left, right = map(view.similarity, view.children(node))
        numbers |= {
            "similarity_left": left,
            "similarity_right": right,
            "saved": float(view.tree.gain[node]) / 2 - leaf_price(view),
        }
    return numbers


def facts_of(source: Source) -> dict[str, str]:
    """Only a table that can be followed by hand has them."""
    view = source.view
    if not (isinstance(view, TreeView) and view.lettered) or view.task.ranks:
        return {}
    rows = view.node_rows(source.node)
    numbers = about_node(view, source.node) | (about_tree(view) if view.class_count == 1 else {})
    numbers["request"] = view.wishes[source.row]
    return {name: show(number) for name, number in numbers.items()} | terms_of(view, rows)
