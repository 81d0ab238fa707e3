"""The learner's own changes to a run, and how a link spells them.

An edit is fields joined by colons; a link joins its edits by commas. Rounds and classes count
from 1, columns from 0 with the target last, and an empty value is a missing one.

    split:ROUND:CLASS:NODE:COLUMN:THRESHOLD:left|right      cell:ROW:COLUMN:VALUE
    stop:ROUND:CLASS:NODE                                   add:VALUE:...:TARGET
    weight:ROUND:CLASS:NODE:WEIGHT                          remove:ROW
"""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import ClassVar

from boostscope.engine.setting import LARGEST_FLOAT32
from boostscope.problem import Problem

MOST_EDITS = 120


@dataclass(frozen=True)
class NodeEdit:
    round: int
    class_number: int
    node: str

    @property
    def place(self) -> tuple[int, int, str]:
        return self.round, self.class_number, self.node


@dataclass(frozen=True)
class SplitEdit(NodeEdit):
    word: ClassVar[str] = "split"
    feature: int
    threshold: float
    missing_side: str


@dataclass(frozen=True)
class StopEdit(NodeEdit):
    word: ClassVar[str] = "stop"


@dataclass(frozen=True)
class WeightEdit(NodeEdit):
    word: ClassVar[str] = "weight"
    weight: float


@dataclass(frozen=True)
class CellEdit:
    word: ClassVar[str] = "cell"
    row: str
    column: int
    value: float | None


@dataclass(frozen=True)
class AddedRow:
    word: ClassVar[str] = "add"
    values: tuple[float | None, ...]


@dataclass(frozen=True)
class RemovedRow:
    word: ClassVar[str] = "remove"
    row: str


RowEdit = CellEdit | AddedRow | RemovedRow
Edit = SplitEdit | StopEdit | WeightEdit | RowEdit


def write_edit(edit: Edit) -> str:
    fields = edit.values if isinstance(edit, AddedRow) else astuple(edit)
    words = ("" if field is None else str(field).removesuffix(".0") for field in fields)
    return ":".join([edit.word, *words])


def write_edits(edits: Sequence[Edit]) -> str:
    return ",".join(map(write_edit, edits))


def finite(word: str) -> float:
    value = float(word)
    # The shortest spelling of the largest float32 is a little more than it.
    if not abs(value) <= LARGEST_FLOAT32 * (1 + 2e-8):
        raise ValueError(word)
    return min(max(value, -LARGEST_FLOAT32), LARGEST_FLOAT32)


def cell(word: str) -> float | None:
    return finite(word) if word else None


def whole(word: str, lowest: int) -> int:
    if not re.fullmatch("[0-9]{1,7}", word) or int(word) < lowest:
        raise ValueError(word)
    return int(word)


def node_of(round_word: str, class_word: str, path: str) -> tuple[int, int, str]:
    if not re.fullmatch("[LR]{0,12}", path):
        raise ValueError(path)
    return whole(round_word, 1), whole(class_word, 1), path


def read_edit(written: str) -> Edit:
    try:
        match written.split(":"):
            case ["split", number, part, path, feature, threshold, "left" | "right" as side]:
                node = node_of(number, part, path)
                return SplitEdit(*node, whole(feature, 0), finite(threshold), side)
            case ["stop", number, part, path]:
                return StopEdit(*node_of(number, part, path))
            case ["weight", number, part, path, weight]:
                return WeightEdit(*node_of(number, part, path), finite(weight))
            case ["cell", row, column, value]:
                return CellEdit(row, whole(column, 0), cell(value))
            case ["add", *values]:
                return AddedRow(tuple(map(cell, values)))
            case ["remove", row]:
                return RemovedRow(row)
    except ValueError:
        pass
    raise Problem("problems.edits.unreadable", edit=written)


def read_edits(written: str, problems: list[Problem]) -> tuple[Edit, ...]:
    edits = []
    for word in filter(None, written.split(",")[: MOST_EDITS + 1]):
        try:
            edits.append(read_edit(word))
        except Problem as problem:
            problems.append(problem)
    return tuple(edits)
