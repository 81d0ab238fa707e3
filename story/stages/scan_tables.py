"""The tables beside a gain curve: the node's rows by value, and every candidate."""

from dataclasses import replace

from boostscope.runs.position import Focus
from boostscope.story.panels import Cells, FooterLine, Grid
from boostscope.story.pictures.grids import feature_column, numbers, page_of, row_grid
from boostscope.story.scan import Scan, side_name
from boostscope.wording import text


def rows_by_value(scan: Scan, focus: Focus) -> Grid:
    view = scan.view
    columns = [feature_column(view, scan.feature), numbers("g", view.g), numbers("h", view.h)]
    footer = [
        FooterLine([text("labels.left"), "{left_rows}", "{GL}", "{HL}"], "left"),
        FooterLine([text("labels.right"), "{right_rows}", "{GR}", "{HR}"], "right"),
    ]
    paging = Focus(feature=scan.feature, page=0 if focus.view == "candidates" else focus.page)
    return row_grid(
        view, text("pictures.titles.node_rows"), scan.rows, columns, paging, footer=footer
    )


def candidate_grid(scan: Scan, focus: Focus) -> Grid:
    """Every candidate of the feature, for checking by hand."""
    shown, tabs = page_of(scan.real, replace(focus, feature=scan.feature))
    words = scan.in_words(shown)
    allowed = scan.found.allowed[shown].tolist()
    best = (shown == scan.best).tolist()
    remarks = [
        text("labels.best") if is_best else "" if is_allowed else text("labels.forbidden")
        for is_best, is_allowed in zip(best, allowed, strict=True)
    ]
    sides = [text(f"labels.{side_name(left)}") for left in scan.found.missing_left[shown]]
    return Grid(
        text(
            "pictures.titles.candidates",
            feature=scan.column.name,
            node=scan.view.node_name(scan.node),
        ),
        [
            Cells(text("labels.split"), words["question"]),
            Cells(text("labels.missing_go"), sides),
            *(Cells(total, words[total + side], subscript=side) for side in "LR" for total in "GH"),
            Cells(text("labels.gain"), words["gain"], "strong"),
            Cells("", remarks),
        ],
        tabs=tabs,
        role=[
            "chosen" if is_best else "ink" if is_allowed else "faint"
            for is_best, is_allowed in zip(best, allowed, strict=True)
        ],
    )
