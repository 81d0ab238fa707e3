"""A node as a single leaf: its rows, their sums and the one weight that they share."""

from boostscope.runs.position import Focus
from boostscope.story.numbers import show
from boostscope.story.panels import FooterLine, Grid, Panel
from boostscope.story.pictures.grids import numbers, row_grid
from boostscope.story.pictures.row_charts import shared_weight_chart
from boostscope.story.tree_view import TreeView
from boostscope.wording import text


def summed_rows(view: TreeView, node: int, focus: Focus) -> Grid:
    footer = [FooterLine([text("labels.sum"), "G = {G}", "H = {H}"])]
    columns = [numbers("g", view.g), numbers("h", view.h)]
    title = text("pictures.titles.node_rows")
    return row_grid(view, title, view.node_rows(node), columns, focus, footer=footer)


def leaf_panels(view: TreeView, node: int, focus: Focus) -> list[Panel]:
    weight = view.weight(node)
    chart = shared_weight_chart(view, view.node_rows(node), weight, f"w = {show(weight)}")
    return [chart, summed_rows(view, node, focus)]
