"""The built-in tables by name."""

from collections.abc import Callable
from functools import cache

from boostscope.datasets import made_up, penguins, pima, shapes, students, tiny
from boostscope.datasets.table import Table
from boostscope.problem import Problem
from boostscope.wording import LANGUAGE

LOADERS: dict[str, Callable[[], Table]] = {
    "students": students.class_of_twelve,
    "three-students": students.three_students,
    "five-students": students.five_students,
    "pima": pima.pima,
    "penguins": penguins.penguins,
    "outliers": made_up.rents,
    "counts": made_up.ice_creams,
    "ranking": made_up.searches,
}
BUILT_IN_NAMES = tuple(LOADERS)
LOADERS |= shapes.SHAPES | tiny.TINY_TABLES


def built_in(name: str) -> Table:
    """The table as published. Pima's zeros are still zeros: see `Table.with_zeros_missing`."""
    if name not in LOADERS:
        raise Problem("problems.unknown_table", name=name, known=", ".join(BUILT_IN_NAMES))
    return loaded(name, LANGUAGE.get())


@cache
def loaded(name: str, _language: str) -> Table:
    """Once for each language, because the loaders take their names from the message files."""
    return LOADERS[name]()
