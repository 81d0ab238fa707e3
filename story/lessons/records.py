"""What a lesson consists of. `docs/lessons.md` describes each entry."""

from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, TypeVar, get_args, get_origin

from boostscope.problem import Problem

Record = TypeVar("Record", "LineText", "StepText", "Lesson")
MOST_MINUTES = 600


@dataclass(frozen=True)
class LineText:
    """One line of a derivation."""

    why: str = ""
    symbols: str = ""
    numbers: str = ""


@dataclass(frozen=True)
class StepText:
    name: str = ""
    # Begins a new part of the lesson.
    part: str = ""
    # A step of another lesson, as "lesson/step", to stand here.
    use: str = ""
    minutes: float = 0.0
    say: str = ""
    formula: str = ""
    gloss: str = ""
    # The walkthrough's steps that supply the numbers and pictures.
    show: str = ""
    also: dict[str, str] = field(default_factory=dict)
    panels: list[int | str] = field(default_factory=list)
    hide: list[str] = field(default_factory=list)
    claims: list[str] = field(default_factory=list)
    line: list[LineText] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    right: int = 0
    answer: str = ""
    graded: bool = False
    exercise: str = ""
    # Further reading.
    asides: list[str] = field(default_factory=list)
    see: str = ""
    pair: str = ""
    page: str = ""

    @property
    def is_graded(self) -> bool:
        return self.graded or bool(self.exercise)

    @property
    def names(self) -> list[str]:
        """In links. A derivation takes a step for each of its lines."""
        return [self.name, *(f"{self.name}-{line}" for line in range(2, len(self.line) + 1))]


@dataclass(frozen=True)
class Lesson:
    name: str = ""
    title: str = ""
    minutes: float = 0.0
    recap: str = ""
    notes: str = ""
    runs: dict[str, str] = field(default_factory=dict)
    step: list[StepText] = field(default_factory=list)

    @property
    def is_timed(self) -> bool:
        return any(step.minutes for step in self.step)


def is_of_type(value: object, wanted: Any) -> bool:
    """A record within a record is checked when its turn comes."""
    if get_origin(wanted) is list:
        return isinstance(value, list) and all(is_of_type(v, *get_args(wanted)) for v in value)
    if get_origin(wanted) is dict:
        return isinstance(value, dict) and all(isinstance(v, str) for v in value.values())
    if wanted is float:
        return isinstance(value, int | float) and 0 <= value <= MOST_MINUTES
    return type(value) in (get_args(wanted) or [dict if is_dataclass(wanted) else wanted])


def record_of(kind: type[Record], entries: Any, place: str) -> Record:
    """Refuses an entry that the record lacks, or one of another type."""
    types = {each.name: each.type for each in fields(kind)}
    for name, value in entries.items():
        if name not in types:
            raise Problem("lessons.problems.unknown_entry", place=place, entry=name)
        if not is_of_type(value, types[name]):
            raise Problem("lessons.problems.wrong_type", place=place, entry=name)
    return kind(**entries)
