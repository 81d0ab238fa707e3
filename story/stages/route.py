"""One row's way down the finished tree."""

from itertools import pairwise

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.panels import Cells
from boostscope.story.pictures.grids import choosing_grid, numbers
from boostscope.story.pictures.row_charts import grouped_chart
from boostscope.story.round_view import Indices
from boostscope.story.scene import THE_MODEL, Scene, Spotlight, narrate, why
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text

MOST_WRITTEN_TURNS = 4


def way_down(view: TreeView, row: int) -> list[int]:
    """The nodes that a row passes, from the root to its leaf."""
    nodes = [int(view.leaf_of_row[row])]
    while nodes[0] != ROOT:
        nodes.insert(0, int(view.tree.parent[nodes[0]]))
    return nodes


def first_row_with_a_gap(view: TreeView) -> int:
    """A row that shows the default branch at work, or else the first."""
    for node in view.splits:
        if not view.tree.pruned[node]:
            rows = view.node_rows(node)
            gaps = rows[np.isnan(view.rows.X[rows, view.tree.feature[node]])]
            if len(gaps):
                return int(gaps[0])
    return 0


def route(view: TreeView, values: dict[str, str], spotlight: Spotlight, focus: Focus) -> Scene:
    row = spotlight.row or 0
    sentence, turns = "sentence" if len(view.leaves) > 1 else "sentence_one_leaf", []
    for node, child in pairwise(way_down(view, row)):
        feature = int(view.tree.feature[node])
        name = view.table.features[feature].name
        side = text("labels.left" if view.paths[child].endswith("L") else "labels.right")
        cell = view.feature_cells(feature, np.array([row]))[0]
        turns.append(text("update.route.turn", feature=name, value=cell, side=side))
        if np.isnan(view.rows.X[row, feature]) and sentence == "sentence":
            sentence = "sentence_missing"
            values |= {"feature": name, "side": side}
    if len(turns) > MOST_WRITTEN_TURNS:
        turns[: 1 - MOST_WRITTEN_TURNS] = ["…"]
    values["turns"] = text("update.route.between").join(turns)

    chart = grouped_chart(
        view,
        text("pictures.titles.landing"),
        view.leaves,
        view.leaf_of_row,
        [view.leaf_value(leaf) for leaf in view.leaves],
        text("pictures.legends.value"),
        chosen=row,
    )

    def leaf_names(rows: Indices) -> Cells:
        return Cells(text("labels.leaf"), [view.node_name(leaf) for leaf in view.leaf_of_row[rows]])

    columns = [leaf_names, numbers(text("labels.adds"), view.row_leaf_values, "model")]
    return narrate(
        "update.route",
        values,
        [THE_MODEL, chart, choosing_grid(view, columns, focus)],
        sentence=sentence,
        gloss="gloss" if turns else "gloss_one_leaf",
        spotlight=spotlight,
        notes=[why("unseen_missing")],
    )
