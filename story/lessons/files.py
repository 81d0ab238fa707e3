"""Reads the lesson files. `docs/lessons.md` describes their format."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from boostscope.problem import Problem
from boostscope.runs.links import NAME
from boostscope.wording import LANGUAGE, LANGUAGES

# A teacher's own lessons are appended when the server starts.
LESSON_FILES = sorted((Path(__file__).parent / "course").glob("*.toml"))
# The name of the step that ends every lesson.
RECAP = "recap"
Record = TypeVar("Record", "LineText", "StepText", "Lesson")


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


def localised(value: Any, language: str, notation: str) -> Any:
    """Picks one language wherever there are several, and lets a `paper` table overrule the rest."""
    if isinstance(value, list):
        return [localised(part, language, notation) for part in value]
    if not isinstance(value, dict):
        return value
    if value and set(value) <= set(LANGUAGES):
        return value.get(language, next(iter(value.values())))
    if isinstance(value.get("paper"), dict):
        value = dict(value)
        paper = value.pop("paper")
        value |= paper if notation == "paper" else {}
    return {name: localised(part, language, notation) for name, part in value.items()}


def record_of(kind: type[Record], entries: Any, place: str) -> Record:
    """Refuses an entry that the record lacks, or one of another type than its default."""
    if not isinstance(entries, dict):
        raise Problem("lessons.problems.wrong_type", place=place, entry=entries)
    blank = kind()
    for name, value in entries.items():
        if name not in {each.name for each in fields(kind)}:
            raise Problem("lessons.problems.unknown_entry", place=place, entry=name)
        wanted = type(getattr(blank, name))
        if not isinstance(value, (int, float) if wanted is float else wanted):
            raise Problem("lessons.problems.wrong_type", place=place, entry=name)
    return kind(**entries)


def written_out(link: str, runs: Mapping[str, str]) -> str:
    """A link may be pasted whole, or begin with the name of a table or of one of the `runs`."""
    first, joint, rest = str(link).rpartition("?")[2].partition("&")
    return f"{first if '=' in first else runs.get(first, f'data={first}')}{joint}{rest}"


def name_of(path: Path) -> str:
    return re.sub(r"^\d+-", "", path.stem)


@cache
def read_lesson(path: Path, language: str, notation: str) -> Lesson:
    try:
        entries = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise Problem("lessons.problems.unreadable", place=path.name, reason=error) from None
    entries = localised(entries, language, notation)
    lesson = record_of(Lesson, entries, path.name)
    steps: list[StepText] = []
    for number, written in enumerate(entries.get("step", ()), start=1):
        place = f"{path.name} [{number}]"
        step = record_of(StepText, written, place)
        step = replace(
            step,
            show=step.show and written_out(step.show, lesson.runs),
            also={name: written_out(link, lesson.runs) for name, link in step.also.items()},
            line=[record_of(LineText, line, place) for line in step.line],
        )
        if step.use:
            own = {name: getattr(step, name) for name in [*written, "part"]}
            step = replace(step_at(step.use, language, notation, before=path)[1], **own)
        if not re.fullmatch(NAME, step.name) or step.name in [RECAP, *(s.name for s in steps)]:
            raise Problem("lessons.problems.bad_name", place=place, name=step.name)
        steps.append(step)
    if not (lesson.title and steps):
        raise Problem("lessons.problems.empty", place=path.name)
    return replace(lesson, name=name_of(path), step=steps)


def step_at(
    address: str, language: str, notation: str, before: Path | None = None
) -> tuple[int, StepText]:
    """The step at "lesson/step", and its lesson's number. `before` rules out circles."""
    lesson_name, _, name = address.partition("/")
    paths = LESSON_FILES[: LESSON_FILES.index(before)] if before else LESSON_FILES
    for number, path in enumerate(paths, start=1):
        if name_of(path) == lesson_name:
            for step in read_lesson(path, language, notation).step:
                if step.name == name:
                    return number, step
    raise Problem("lessons.problems.no_such_step", step=address)


def course(notation: str) -> list[Lesson]:
    return [read_lesson(path, LANGUAGE.get(), notation) for path in LESSON_FILES]
