"""The tiny tables on which the usual confusions about XGBoost's numbers show."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import nan
from string import ascii_uppercase

from boostscope.datasets.table import Column, Table, named_column, rows_from
from boostscope.wording import text

Cells = list[list[float]]
SIX: Cells = [[1, 46], [2, 50], [3, 54], [5, 66], [6, 70], [8, 74]]
ONE_STUMP = {"tree_method": "exact", "max_depth": 1, "eta": 1.0, "rounds": 1}


def tiny(name: str, columns: Sequence[Column], cells: Cells) -> Table:
    classes = len(columns[-1].categories)
    objective = {0: "reg:squarederror", 2: "binary:logistic"}.get(classes, "multi:softprob")
    return Table(
        name=name,
        title=text("tables.tiny.title"),
        about=text("tables.tiny.about"),
        features=tuple(columns[:-1]),
        target=columns[-1],
        training=rows_from(cells, list(ascii_uppercase[: len(cells)])),
        objectives=(objective,),
        settings=ONE_STUMP | {"base_score": 0.5 if classes else 60.0},
    )


def scores(cells: Cells, *features: str) -> Callable[[str], Table]:
    def load(name: str) -> Table:
        columns = [
            named_column(feature, *(() if feature in ("hours", "attendance") else ("no", "yes")))
            for feature in features
        ]
        return tiny(name, [*columns, named_column("exam_score")], cells)

    return load


def results(hours: Sequence[int], passed: Sequence[int]) -> Callable[[str], Table]:
    cells: Cells = [[*pair] for pair in zip(hours, passed, strict=True)]
    return lambda name: tiny(
        name, [named_column("hours"), named_column("result", "fail", "pass")], cells
    )


def three_species(name: str) -> Table:
    species = named_column("species", "Adelie", "Chinstrap", "Gentoo")
    cells: Cells = [[1, 0], [2, 0], [3, 0], [4, 1], [5, 1], [6, 1], [7, 1], [8, 2], [9, 2]]
    return tiny(name, [named_column("length"), species], cells)


def watched(name: str) -> Table:
    table = scores([[1, 48], [2, 58], [3, 52], [4, 68], [5, 60], [6, 74]], "hours")(name)
    held_out = [[1, 54], [2, 54], [3, 58], [4, 62], [5, 66], [6, 66]]
    return replace(table, held_out=rows_from(held_out, list("GHIJKL")))


def as_typed(cells: Cells, *names: str) -> Callable[[str], Table]:
    """The names are the point of these tables, so they stay as they are in every language."""
    return lambda name: tiny(name, [Column(typed, typed) for typed in names], cells)


def grades(name: str) -> Table:
    grade = replace(named_column("grade"), categories=("1", "2"))
    return tiny(name, [named_column("hours"), grade], [[hours, hours > 3] for hours, _ in SIX])


HABITS: Cells = [[0, 0, 40], [0, 0, 42], [0, 1, 78], [0, 1, 80]]
HABITS += [[1, 0, 82], [1, 0, 84], [1, 1, 42], [1, 1, 44]]
TUTORING: Cells = [[0, 1, 40], [0, 2, 42], [0, 3, 50], [0, 4, 56]]
TUTORING += [[1, hours, score + 30] for _, hours, score in TUTORING]
ATTENDANCE: Cells = [[0.4, 46], [0.5, 50], [0.6, 54], [0.8, 66], [0.9, 70], [0.95, 74]]
PHONES: Cells = [[5, 1, 1, 46], [5, 2, 0, 50], [6, 1, 1, 66], [7, 3, 0, 74]]

MAKERS: dict[str, Callable[[str], Table]] = {
    "tiny-scores": scores(SIX, "hours"),
    "tiny-gaps": scores([*SIX, [nan, 72], [nan, 68]], "hours"),
    "tiny-absent": scores([[1, 50], [2, 52], [3, 48], [4, 50], [nan, 80], [nan, 82]], "hours"),
    "tiny-attendance": scores(ATTENDANCE, "attendance"),
    "tiny-habits": scores(HABITS, "studied", "slept"),
    "tiny-tutoring": scores(TUTORING, "tutored", "hours"),
    "tiny-results": results(range(1, 11), [0, 0, 1, 0, 0, 1, 1, 1, 1, 1]),
    "tiny-separable": results([1, 2, 3, 5, 6, 8], [0, 0, 0, 1, 1, 1]),
    "tiny-rare": results(range(1, 11), [0] * 8 + [1, 1]),
    "tiny-species": three_species,
    "tiny-watched": watched,
    "tiny-chinese": as_typed(SIX, "学习时间", "分数"),
    "tiny-punctuation": as_typed(PHONES, 'screen "in"', "weight [kg]", "age<18", "score"),
    "tiny-grades": grades,
}
TINY_TABLES = {name: partial(make, name) for name, make in MAKERS.items()}
