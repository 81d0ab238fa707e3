"""Reads the lesson files. `docs/lessons.md` describes their format."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from boostscope.problem import Problem
from boostscope.runs.links import NAME
from boostscope.story.lessons.records import Lesson, LineText, StepText, record_of
from boostscope.wording import LANGUAGE, LANGUAGES

# A teacher's own lessons are appended when the server starts.
LESSON_FILES = sorted((Path(__file__).parent / "course").glob("*.toml"))
# The name of the step that ends every lesson.
RECAP = "recap"
MOST_KILOBYTES, MOST_STEPS, MOST_PANELS, MOST_LINES, MOST_OTHER_SOURCES = 200, 100, 3, 8, 8


def overruled(table: dict[str, Any], notation: str) -> dict[str, Any]:
    """In the paper's notation, the entries under `paper` replace their namesakes."""
    if not isinstance(paper := table.get("paper"), dict):
        return table
    usual = {name: part for name, part in table.items() if name != "paper"}
    return usual | paper if notation == "paper" else usual


def localised(value: Any, language: str, notation: str) -> Any:
    """Picks one language and one notation wherever there are several."""
    if isinstance(value, list):
        return [localised(part, language, notation) for part in value]
    if not isinstance(value, dict):
        return value
    if value and set(value) <= set(LANGUAGES):
        return value.get(language, next(iter(value.values())))
    parts = overruled(value, notation).items()
    return {name: localised(part, language, notation) for name, part in parts}


def written_out(link: str, runs: Mapping[str, str]) -> str:
    """A link may be pasted whole, or begin with the name of a table or of one of the `runs`."""
    first, joint, rest = link.rpartition("?")[2].partition("&")
    return f"{first if '=' in first else runs.get(first, f'data={first}')}{joint}{rest}"


def name_of(path: Path) -> str:
    return re.sub(r"^\d+-", "", path.stem)


def entries_of(path: Path, language: str, notation: str) -> Any:
    try:
        if path.stat().st_size > 1024 * MOST_KILOBYTES:
            raise Problem("lessons.problems.too_large", limit=MOST_KILOBYTES)
        entries = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        parts = overruled(entries, notation).items()
        return {name: localised(part, language, notation) for name, part in parts}
    except (OSError, ValueError, RecursionError) as error:
        raise Problem("lessons.problems.unreadable", place=path.name, reason=error) from None


def flaw_of(step: StepText) -> str | None:
    """Names the message for the first rule that a step's entries break."""
    panels = len(step.panels) + bool(step.line) + bool(step.answer)
    flaws = {
        "silent": not step.say.strip(),
        "panels": not 1 <= panels <= MOST_PANELS,
        "lines": len(step.line) > MOST_LINES,
        "sources": len(step.also) > MOST_OTHER_SOURCES,
        "prefix": not all(re.fullmatch(r"\w+", name, re.ASCII) for name in step.also),
        "same": step.formula == "same" and not step.show,
        "choices": bool(step.choices or step.graded)
        and not (step.answer and 1 <= step.right <= len(step.choices)),
    }
    return None if step.exercise else next(filter(flaws.get, flaws), None)


@cache
def read_lesson(path: Path, language: str, notation: str) -> Lesson:
    entries = entries_of(path, language, notation)
    lesson = record_of(Lesson, entries, path.name)
    if not (lesson.title.strip() and 1 <= len(lesson.step) <= MOST_STEPS):
        raise Problem("lessons.problems.empty", place=path.name, limit=MOST_STEPS)
    steps, taken = [], {RECAP}
    for number, written in enumerate(entries["step"], start=1):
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
        if any(name in taken or not re.fullmatch(NAME, name) for name in step.names):
            raise Problem("lessons.problems.bad_name", place=place, name=step.name)
        if flaw := flaw_of(step):
            limits = {"panels": MOST_PANELS, "lines": MOST_LINES, "sources": MOST_OTHER_SOURCES}
            raise Problem(f"lessons.flaws.{flaw}", place=place, **limits)
        taken.update(step.names)
        steps.append(step)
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
