"""Tables of rows and of nodes. A long one is shown a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from boostscope.problem import Problem
from boostscope.runs.position import ALL_PAGES, Focus
from boostscope.story.cells import cells_of
from boostscope.story.numbers import NumberColumn, show_each
from boostscope.story.panels import Cells, FooterLine, Grid, PageTab, Tab
from boostscope.story.round_view import Indices, RoundView
from boostscope.story.tree_view import TreeView
from boostscope.wording import text

LINES_A_PAGE = 600
MOST_FEATURE_COLUMNS = 12
# Room for g and h of the longest table allowed, and a few seconds' work.
MOST_CELLS_SAVED, USUAL_WIDTH = 3_000_000, 8
# A column of a table of rows: given the rows on the page, it gives their cells.
RowColumn = Callable[[Indices], Cells]


def page_of(
    lines: Indices, focus: Focus, size: int = LINES_A_PAGE, width: int = USUAL_WIDTH
) -> tuple[Indices, list[Tab]]:
    """The lines on the page that was asked for, and tabs to its neighbours."""
    if focus.page == ALL_PAGES:
        if len(lines) * width > MOST_CELLS_SAVED:
            raise Problem("problems.work.whole_table", limit=MOST_CELLS_SAVED)
        return lines, []
    if len(lines) <= size:
        return lines, []
    last = (len(lines) - 1) // size
    page = min(focus.page, last)
    tabs: list[Tab] = [
        PageTab(
            f"{near * size + 1:,}–{min(len(lines), (near + 1) * size):,}",
            replace(focus, page=near).query,
            near == page,
            replace(focus, page=ALL_PAGES).query,
        )
        for near in sorted({max(0, page - 1), page, min(last, page + 1), last})
    ]
    return lines[page * size :][:size], tabs


def numbers(label: str, column: NumberColumn, role: str = "") -> RowColumn:
    return lambda rows: Cells(label, column.at(rows), role)


def feature_column(view: RoundView, feature: int) -> RowColumn:
    return lambda rows: Cells(view.table.features[feature].name, view.feature_cells(feature, rows))


def row_grid(
    view: RoundView,
    title: str,
    rows: Indices,
    columns: Sequence[RowColumn],
    focus: Focus,
    *,
    footer: Sequence[FooterLine] = (),
) -> Grid:
    shown, tabs = page_of(rows, focus, width=1 + len(columns))
    names = Cells(text("labels.row"), view.rows.names[shown].tolist())
    return Grid(
        title,
        [names, *(column(shown) for column in columns)],
        footer,
        tabs,
        row=shown.tolist(),
    )


def choosing_grid(view: RoundView, columns: Sequence[RowColumn], focus: Focus) -> Grid:
    """All rows, any of which can be clicked to become the one that the step is about."""
    grid = row_grid(view, text("pictures.titles.pick"), view.all_rows, columns, focus)
    page = Focus(page=focus.page).query
    grid.focus = [f"row={row}&{page}" for row in grid.row or ()]
    return grid


def data_grid(view: RoundView, focus: Focus) -> Grid:
    """The training rows with their features and target."""
    table = view.table
    count = len(table.features)
    count = count if focus.page == ALL_PAGES else min(count, MOST_FEATURE_COLUMNS)
    columns = [feature_column(view, feature) for feature in range(count)]
    columns.append(
        lambda rows: Cells(table.target.name, cells_of(table.target, view.rows.y[rows]), "strong")
    )
    queries, weights = view.rows.queries, view.training.data.weights
    if queries is not None:
        columns.append(numbers(text("labels.query"), NumberColumn(queries + 1)))
    if weights is not None:
        columns.append(numbers(text("labels.weight"), NumberColumn(weights)))
    if count == len(table.features):
        return row_grid(view, text("pictures.titles.data"), view.all_rows, columns, focus)
    grid = row_grid(view, text("pictures.titles.wide"), view.all_rows, columns, focus)
    return replace(grid, whole=replace(focus, page=ALL_PAGES).query)


def node_grid(
    view: TreeView,
    title: str,
    nodes: Sequence[int],
    columns: Callable[[list[int]], Sequence[Cells]],
    focus: Focus,
    *,
    chosen: int | None = None,
    footer: Sequence[FooterLine] = (),
) -> Grid:
    page, tabs = page_of(np.array(nodes, dtype=np.intp), focus)
    shown = page.tolist()
    return Grid(
        title,
        columns(shown),
        footer,
        tabs,
        node=[view.paths[node] for node in shown],
        role=["chosen" if node == chosen else "ink" for node in shown],
    )


def leaf_sums(view: TreeView, leaves: Sequence[int]) -> list[Cells]:
    """The columns that a table of leaves begins with."""
    sums = np.array([view.sums(leaf) for leaf in leaves])
    return [
        Cells(text("labels.leaf"), [view.node_name(leaf) for leaf in leaves]),
        Cells("G", show_each(sums[:, 0])),
        Cells("H", show_each(sums[:, 1])),
    ]
