"""Made-up classes of students, small enough to follow by hand."""

from dataclasses import replace
from math import nan

from boostscope.datasets.table import (
    FOR_NUMBERS,
    FOR_TWO_CLASSES,
    Column,
    Table,
    lettered_table,
    named_column,
)


def exam_columns() -> list[Column]:
    return [
        named_column("talented", "no", "yes"),
        named_column("dating", "no", "yes"),
        named_column("hours"),
        named_column("exam_score"),
    ]


def class_of_twelve() -> Table:
    cells: list[list[float]] = [
        [1, 0, 16, 100],
        [0, 0, 16, 70],
        [1, 0, 6, 86],
        [1, 1, 12, 96],
        [1, 1, 4, 80],
        [1, 0, nan, 98],
        [0, 0, 12, 72],
        [0, 1, 8, 58],
        [0, 1, 2, 48],
        [0, 0, 6, 56],
        [0, 1, nan, 54],
        [1, 1, 8, 82],
    ]
    return lettered_table(
        "students",
        exam_columns(),
        cells,
        FOR_NUMBERS,
        base_score=75.0,
        max_depth=2,
        eta=0.5,
        rounds=5,
    )


def three_students() -> Table:
    table = lettered_table(
        "three-students",
        exam_columns(),
        [[1, 0, 16, 100], [0, 0, 16, 70], [1, 0, 6, 86]],
        ("reg:squarederror", "custom"),
        base_score=0.0,
        max_depth=1,
        eta=1.0,
        reg_lambda=0.0,
        rounds=2,
    )
    # The classic example: 60 and 90 by talent, then −5 and +5 on either side of 10 hours.
    first = "split:1:1::0:0.5:left,weight:1:1:L:60,weight:1:1:R:90"
    second = "split:2:1::2:10:left,weight:2:1:L:-5,weight:2:1:R:5"
    return replace(table, presets={"hand-drawn": {"edits": f"{first},{second}"}})


def five_students() -> Table:
    return lettered_table(
        "five-students",
        [named_column("hours"), named_column("result", "fail", "pass")],
        [[16, 1], [12, 1], [8, 0], [6, 1], [4, 0]],
        FOR_TWO_CLASSES,
        base_score=0.5,
        max_depth=2,
        # Each row has h = 0.25, so five rows can never give both sides the default of 1.
        min_child_weight=0.0,
        rounds=2,
    )
