"""Checks a lesson before anyone reads it: every step builds, and every claim about a run holds."""

import re
from itertools import accumulate, product
from pathlib import Path
from urllib.parse import parse_qsl

from boostscope.problem import Problem
from boostscope.runs.links import read_link
from boostscope.runs.position import Focus
from boostscope.story.books import own_parameters
from boostscope.story.lessons.claims import holds, value_named
from boostscope.story.lessons.exercises import NOTATIONS
from boostscope.story.lessons.files import LESSON_FILES, name_of, read_lesson
from boostscope.story.lessons.further import further_reading
from boostscope.story.lessons.records import Lesson, StepText
from boostscope.story.lessons.scenes import exercise_scene, key_of, told_scene
from boostscope.story.lessons.sources import SLOT
from boostscope.wording import LANGUAGES, speaking

TEX_SLOT = re.compile(r"@\(?(\w+)")
TEX_BRACE = re.compile(r"\\.|[{}]")


def check_braces(formula: str) -> None:
    steps = [{"{": 1, "}": -1}.get(sign, 0) for sign in TEX_BRACE.findall(formula)]
    if sum(steps) or min(accumulate(steps), default=0) < 0:
        raise Problem("lessons.problems.braces", formula=formula)


def check_page(address: str) -> None:
    page, _, query = address.partition("?")
    if problems := read_link(dict(parse_qsl(query)), own_parameters(page)).problems:
        raise problems[0]


def check_step(lesson: Lesson, step: StepText, notation: str, *, with_claims: bool) -> None:
    if step.exercise:
        exercise_scene(lesson, step, notation, Focus())
        return
    values = told_scene(lesson, step, notation, len(step.line)).values
    prose = [step.say, step.gloss, step.answer, *step.choices, *(line.why for line in step.line)]
    prose += [note.answer for note in further_reading(step, notation)]
    formulas = [step.formula, *(tex for line in step.line for tex in (line.symbols, line.numbers))]
    for name in SLOT.findall(" ".join(prose)) + TEX_SLOT.findall(" ".join(formulas)):
        value_named(name, values)
    for formula in formulas:
        check_braces(formula)
    check_page(step.page)
    for claim in step.claims if with_claims else ():
        if not holds(claim, values):
            raise Problem("lessons.problems.false_claim", claim=claim)


def faults_of(path: Path, notation: str, language: str) -> list[Problem]:
    """Claims name categories and features in English, so only that language checks them."""
    with speaking(language):
        lesson = read_lesson(path, language, notation)
        faults = [
            Problem("lessons.problems.loose_slot", place=path.name, name=name)
            for name in SLOT.findall(lesson.recap + lesson.notes)
        ]
        for step in lesson.step:
            try:
                check_step(lesson, step, notation, with_claims=language == "en")
            except Problem as problem:
                place = key_of(lesson, step)
                faults.append(Problem("lessons.problems.in_step", place=place, problem=problem))
    return faults


def add_lessons(folder: Path) -> None:
    """Appends a teacher's lesson files to the course, or raises a Problem at the first fault."""
    paths = sorted(folder.glob("*.toml"))
    if not paths:
        raise Problem("lessons.problems.no_files", folder=folder)
    # All are listed before any is checked, because one may link to the next.
    for path in paths:
        if name_of(path) in map(name_of, LESSON_FILES):
            raise Problem("lessons.problems.same_name", place=path.name)
        LESSON_FILES.append(path)
    for path, notation, language in product(paths, NOTATIONS, LANGUAGES):
        if faults := faults_of(path, notation, language):
            raise faults[0]
