"""Checks a lesson before anyone reads it: every step builds, and every claim about a run holds."""

import operator
import re
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path

from boostscope.problem import Problem
from boostscope.runs.position import Focus
from boostscope.story.lessons.exercises import NOTATIONS
from boostscope.story.lessons.files import LESSON_FILES, StepText, name_of, read_lesson
from boostscope.story.lessons.further import further_reading
from boostscope.story.lessons.scenes import exercise_scene, key_of, told_scene
from boostscope.wording import LANGUAGES, speaking

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
SLOT = re.compile(r"\{(\w+)\}")
TEX_SLOT = re.compile(r"@\(?(\w+)")


def operand(word: str, values: Mapping[str, str]) -> float | str:
    """A number, a 'quoted text', or the name of a value as the screen shows it."""
    is_name = word.isidentifier()
    if is_name and word not in values:
        raise Problem("lessons.problems.no_such_value", name=word)
    shown = values[word] if is_name else word.strip("'")
    try:
        return float(shown.replace("−", "-"))
    except ValueError:
        return shown


def holds(claim: str, values: Mapping[str, str]) -> bool:
    """A claim is a chain of comparisons, such as "0 < new < old"."""
    words = re.findall(r"'[^']*'|\S+", claim)
    operands, signs = [operand(word, values) for word in words[::2]], words[1::2]
    is_chain = len(operands) == len(signs) + 1 > 1 and set(signs) <= set(COMPARISONS)
    if not is_chain or len(set(map(type, operands))) > 1:
        raise Problem("lessons.problems.unreadable_claim", claim=claim)
    return all(
        COMPARISONS[sign](left, right)
        for left, sign, right in zip(operands, signs, operands[1:], strict=False)
    )


def slots_of(step: StepText) -> Iterator[str]:
    prose = [step.say, step.gloss, step.answer, *step.choices, *(line.why for line in step.line)]
    formulas = [step.formula, *(f"{line.symbols} {line.numbers}" for line in step.line)]
    yield from SLOT.findall(" ".join(prose))
    yield from TEX_SLOT.findall(" ".join(formulas))


def faults_of(path: Path, notation: str, language: str) -> list[Problem]:
    """Claims name categories and features in English, so only that language checks them."""
    with speaking(language):
        lesson = read_lesson(path, language, notation)
        faults = []
        for step in lesson.step:
            try:
                if step.exercise:
                    exercise_scene(lesson, step, notation, Focus())
                    continue
                values = told_scene(lesson, step, notation, len(step.line)).values
                further_reading(step, notation)
                for name in slots_of(step):
                    operand(name, values)
                for claim in step.claims if language == "en" else ():
                    if not holds(claim, values):
                        raise Problem("lessons.problems.false_claim", claim=claim)
            except Problem as problem:
                place = key_of(lesson, step)
                faults.append(Problem("lessons.problems.in_step", place=place, problem=problem))
    return faults


def add_lessons(folder: Path) -> None:
    """Appends a teacher's lesson files to the course, or raises a Problem at the first fault."""
    paths = sorted(folder.glob("*.toml"))
    if not paths:
        raise Problem("lessons.problems.no_files", folder=folder)
    for path in paths:
        if name_of(path) in map(name_of, LESSON_FILES):
            raise Problem("lessons.problems.same_name", place=path.name)
        LESSON_FILES.append(path)
        for notation, language in product(NOTATIONS, LANGUAGES):
            if faults := faults_of(path, notation, language):
                raise faults[0]
