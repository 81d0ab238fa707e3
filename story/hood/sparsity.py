"""Sparsity-aware search: only the present values are visited, and the missing rows tried twice."""

from functools import partial

from boostscope.engine.exact import search_columns
from boostscope.engine.nodes import goes_left
from boostscope.engine.scan import sides
from boostscope.story.hood.columns import (
    best_of_scan,
    rows_below,
    scan_of,
    scan_strips,
    sums_of,
    table_to_column,
)
from boostscope.story.hood.dozen import Dozen, Pictures, picture
from boostscope.story.hood.source import Quote
from boostscope.story.hood.strips import Strips
from boostscope.story.numbers import show
from boostscope.story.scene import Scene
from boostscope.wording import text

PRESENT_ONLY = Quote(search_columns, "column = entries", "has_missing =", ["sum_column("])
LEFT_OVER = Quote(search_columns, "never visited", "missing_h =", ["missing_g =", "missing_h ="])
EITHER_SIDE = Quote(sides, "below, present", "return", ["left_g, left_h ="])
ROUTING = Quote(goes_left, "def goes_left", "return", ["return"])


def who_is_missing(dozen: Dozen) -> str:
    first, last = dozen.names(dozen.missing)
    return text("labels.listed", first=first, last=last)


def present(dozen: Dozen) -> Scene:
    values = {
        "who": who_is_missing(dozen),
        "feature": dozen.feature,
        "rows": len(dozen.rows),
        "missing": len(dozen.missing),
        "present": len(dozen.column),
    }
    strips = table_to_column(dozen, text("hood.present_only"))
    return picture("present", values, strips, dozen.grid(), PRESENT_ONLY)


def left_over(dozen: Dozen) -> Scene:
    column, missing = dozen.column, dozen.missing
    strips = Strips(text("hood.present_only"), text("hood.question_mark"))
    dozen.draw_rows(strips, 1, ["row", "value", "g", "h"], column + missing)
    strips.note(0, len(column) / 2, text("hood.visited"), "ink")
    strips.note(0, len(dozen.rows), text("hood.never_visited"), "missing", "before")
    strips.note(5.1, len(column) / 2, sums_of(dozen, column), "ink")
    strips.note(5.1, len(dozen.rows), sums_of(dozen, missing), "missing", "before")
    values = {"who": who_is_missing(dozen)}
    for name, each in (("G", dozen.g), ("H", dozen.h)):
        whole, seen = each.sum(), each[column].sum()
        values |= {name: show(whole), f"{name}P": show(seen), f"{name}M": show(whole - seen)}
    return picture("left_over", values, strips, dozen.grid(), LEFT_OVER)


def scan(dozen: Dozen, missing_left: bool) -> Scene:
    found, chosen = dozen.candidates, best_of_scan(dozen, missing_left)
    name = "down" if missing_left else "up"
    strips = scan_strips(dozen, rows_below(dozen, chosen), text(f"hood.scan_{name}"), missing_left)
    shown = range(len(found)) if missing_left else scan_of(dozen, False)
    values = dozen.split_values(found, chosen) | {"who": who_is_missing(dozen)}
    return picture(name, values, strips, dozen.gain_chart(found, shown, chosen), EITHER_SIDE)


def default(dozen: Dozen) -> Scene:
    found = dozen.candidates
    assert found.best is not None
    missing_left = bool(found.missing_left[found.best])
    values = dozen.split_values(found, found.best) | {
        "side": text("labels.left" if missing_left else "labels.right"),
        "up": show(dozen.gain(found, best_of_scan(dozen, False))),
        "down": show(dozen.gain(found, best_of_scan(dozen, True))),
    }
    strips = scan_strips(dozen, rows_below(dozen, found.best), text("hood.kept"), missing_left)
    chart = dozen.gain_chart(found, range(len(found)), found.best)
    return picture("default", values, strips, chart, ROUTING)


PICTURES: Pictures = {
    "present": present,
    "left-over": left_over,
    "up": partial(scan, missing_left=False),
    "down": partial(scan, missing_left=True),
    "default": default,
}
