"""Column blocks: sort once, keep the row numbers, and scan."""

import math
from functools import partial

import numpy as np

from boostscope.engine.columns import ROW, divide_column, read_keys
from boostscope.engine.exact import sum_column
from boostscope.engine.gain import judge_split
from boostscope.experiments.systems.sorting import SortsEveryNode
from boostscope.story.hood.dozen import HOURS, LEFT, ROOT, Dozen, Pictures, picture
from boostscope.story.hood.source import Quote
from boostscope.story.hood.strips import Strips
from boostscope.story.numbers import show
from boostscope.story.scene import Scene
from boostscope.wording import text

ROWS_MOVED = 4
SORTING_A_NODE = Quote(SortsEveryNode.sort_node, "def sort_node", "unpack_keys", ["keys.sort"])
KEEPING_ROWS = Quote(read_keys, "for position", "previous = value", ["column[position] ="])
SCANNING = Quote(sum_column, "entry = column", "total = add_pairs", ["total = add_pairs"])
JUDGING = Quote(judge_split, "def judge_split", "return gain", ["gain = score"])
DIVIDING = Quote(divide_column, "left = went_left", "lefts += left", ["target[", "spare["])


def unsorted(dozen: Dozen) -> Scene:
    strips = Strips(text("hood.in_table_order"), text("hood.question_mark"))
    dozen.draw_rows(strips, 0.5, ["row", "value", "g", "h"], dozen.rows)
    count = len(dozen.rows)
    values = {"feature": dozen.feature, "n": count, "sorting": round(count * math.log2(count))}
    return picture("unsorted", values, strips, dozen.grid(), SORTING_A_NODE)


def table_to_column(dozen: Dozen, title: str) -> Strips:
    strips, column = Strips(title, text("hood.question_mark")), dozen.column
    dozen.draw_rows(strips, 0, ["value", "row"], dozen.rows)
    strips.threads((1, 3.8), column, range(len(column)), rows=column)
    dozen.draw_rows(strips, 3.8, ["column"], column, ["chosen"] * len(column))
    dozen.draw_rows(strips, 4.8, ["value"], column, ["faint"] * len(column))
    return strips


def sort(dozen: Dozen) -> Scene:
    strips = table_to_column(dozen, text("hood.sorted_once"))
    values = {"feature": dozen.feature, "order": ", ".join(dozen.names(dozen.column))}
    return picture("sort", values, strips, dozen.grid(), KEEPING_ROWS)


def sums_of(dozen: Dozen, rows: list[int]) -> str:
    return f"G {show(dozen.g[rows].sum())} · H {show(dozen.h[rows].sum())}"


def scan_strips(dozen: Dozen, passed: int, title: str, missing_left: bool = False) -> Strips:
    """The column with its first rows on the left, and the missing rows on their side."""
    column, missing = dozen.column, dozen.missing
    roles = ["left"] * passed + ["right"] * (len(column) - passed)
    absent = ["missing"] * len(missing)
    rows = missing + column if missing_left else column + missing
    roles = absent + roles if missing_left else roles + absent
    wall = passed + len(missing) * missing_left
    strips = Strips(title, text("hood.question_mark"))
    dozen.draw_rows(strips, 1, ["row", "value", "g", "h"], rows, roles)
    strips.wall(wall, 0.2, 4)
    strips.note(0, wall, text("labels.left"), "left", "before")
    strips.note(0, wall, text("labels.right"), "right", "after")
    strips.note(5.1, 0, sums_of(dozen, rows[:wall]), "left", "after")
    strips.note(5.1, len(rows), sums_of(dozen, rows[wall:]), "right", "before")
    return strips


def scan_of(dozen: Dozen, missing_left: bool) -> list[int]:
    return [int(at) for at in np.flatnonzero(dozen.candidates.missing_left == missing_left)]


def rows_below(dozen: Dozen, candidate: int) -> int:
    return int((dozen.hours < dozen.candidates.threshold[candidate]).sum())


def move(dozen: Dozen, count: int) -> Scene:
    found, row, before = dozen.candidates, dozen.column[count - 1], dozen.column[: count - 1]
    met = [at for at in scan_of(dozen, False) if rows_below(dozen, at) <= count]
    is_candidate = rows_below(dozen, met[-1]) == count
    strips = scan_strips(dozen, count, text("hood.scanning"))
    values = dozen.split_values(found, met[-1]) | {
        "who": dozen.names([row])[0],
        "next": dozen.names([dozen.column[count]])[0],
        "value": show(dozen.hours[row]),
    }
    for name, column in (("G", dozen.g), ("H", dozen.h)):
        old, own = column[before].sum(), column[row]
        values |= {f"old_{name}": show(old), name.lower(): show(own), f"{name}L": show(old + own)}
    chart = dozen.gain_chart(found, met, met[-1] if is_candidate else None)
    return picture("move" if is_candidate else "tie", values, strips, chart, SCANNING)


def best_of_scan(dozen: Dozen, missing_left: bool) -> int:
    return max(scan_of(dozen, missing_left), key=lambda at: float(dozen.candidates.gain[at]))


def best(dozen: Dozen) -> Scene:
    found, chosen = dozen.candidates, best_of_scan(dozen, False)
    strips = scan_strips(dozen, rows_below(dozen, chosen), text("hood.scanning"))
    chart = dozen.gain_chart(found, scan_of(dozen, False), chosen)
    return picture("best", dozen.split_values(found, chosen), strips, chart, JUDGING)


def divide(dozen: Dozen) -> Scene:
    whole, column = dozen.columns.of(HOURS), dozen.column
    went_left = np.isin(dozen.rows, dozen.replay.rows(LEFT))
    divided = np.empty_like(whole)
    lefts = divide_column(whole, divided, went_left, np.empty_like(whole))
    after = [int(entry & ROW) for entry in divided]
    sides = ["left" if left else "right" for left in went_left]
    strips = Strips(text("hood.dividing"))
    dozen.draw_rows(strips, 0, ["value", "column"], column, [sides[row] for row in column])
    places = [after.index(row) for row in column]
    strips.threads((1, 3.8), range(len(column)), places, [sides[row] for row in column], column)
    dozen.draw_rows(strips, 3.8, ["column", "value"], after, [sides[row] for row in after])
    strips.wall(lefts, 3.8, 4.8)
    values = {
        "feature": dozen.table.features[dozen.replay.tree.feature[ROOT]].name,
        "left": ", ".join(dozen.names(after[:lefts])),
        "right": ", ".join(dozen.names(after[lefts:])),
    }
    return picture("divide", values, strips, dozen.grid(role=sides), DIVIDING)


PICTURES: Pictures = {
    "unsorted": unsorted,
    "sort": sort,
    **{f"move-{count}": partial(move, count=count) for count in range(1, ROWS_MOVED + 1)},
    "best": best,
    "divide": divide,
}
