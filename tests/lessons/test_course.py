"""The lesson files: complete in both languages, and right about every run that they speak of."""

import tomllib
from itertools import product
from urllib.parse import parse_qsl

import pytest

from boostscope.problem import Problem
from boostscope.runs.links import read_link
from boostscope.story.books import book
from boostscope.story.lessons.book import lesson_chapter
from boostscope.story.lessons.checks import faults_of
from boostscope.story.lessons.claims import holds
from boostscope.story.lessons.exercises import KINDS, NOTATIONS
from boostscope.story.lessons.files import LESSON_FILES, course
from boostscope.story.lessons.further import further_reading
from boostscope.wording import LANGUAGES
from support.scenes import TEXT_SLOT

WORDED = {"title", "recap", "notes", "part", "say", "gloss", "why", "choices", "answer"}


@pytest.mark.parametrize("path", LESSON_FILES, ids=lambda path: path.stem)
def test_every_step_builds_and_every_claim_holds(path):
    for notation, language in [*product(NOTATIONS, ["en"]), ("paper", "zh")]:
        assert [str(fault) for fault in faults_of(path, notation, language)] == []


def worded_entries(entries):
    if isinstance(entries, list):
        for entry in entries:
            yield from worded_entries(entry)
    elif isinstance(entries, dict):
        for name, entry in entries.items():
            yield from [entry] if name in WORDED else worded_entries(entry)


@pytest.mark.parametrize("path", LESSON_FILES, ids=lambda path: path.stem)
def test_every_text_is_in_both_languages_with_the_same_numbers(path):
    entries = list(worded_entries(tomllib.loads(path.read_text("utf-8"))))
    assert len(entries) > 10
    for entry in entries:
        assert tuple(entry) == LANGUAGES
        english, chinese = (set(TEXT_SLOT.findall(str(entry[name]))) for name in LANGUAGES)
        assert english == chinese, entry
        assert isinstance(entry["en"], str) or len(entry["en"]) == len(entry["zh"])


def test_each_lesson_asks_for_a_prediction_and_ends_in_exercises():
    *lessons, route = course("library")
    assert len(lessons) == 12
    for lesson in lessons:
        assert any(step.choices and not step.graded for step in lesson.step), lesson.name
        assert all(step.is_graded for step in lesson.step[-2:]), lesson.name
        assert 5 <= lesson.minutes <= 10 and lesson.notes and lesson.recap
    assert {step.exercise for lesson in lessons for step in lesson.step} == {"", *KINDS}
    assert sum(step.minutes for step in route.step) == route.minutes == 45
    assert 28 <= len(lesson_chapter(13, "library").steps) <= 32


def test_every_link_to_another_page_names_a_step_that_exists():
    steps = [step for lesson in course("paper") for step in lesson.step if step.page or step.pair]
    requests = {note.request for step in steps for note in further_reading(step, "paper")} - {None}
    pages = set()
    for request in map(dict, map(parse_qsl, requests)):
        other = book(request["page"])
        link = read_link(dict(parse_qsl(request["query"])), other.OWN_PARAMETERS)
        assert link.problems == () and link.run.notation == "paper"
        assert other.open_chapter(link).has(link.position), request
        pages.add(request["page"])
    assert {"walkthrough", "playground", "model", "hood"} <= pages


def test_a_claim_can_fail():
    values = {"w": "−16.8", "free": "−21", "side": "left"}
    assert holds("free < w < 0", values) and holds("side = 'left'", values)
    assert not holds("w < free", values) and not holds("free < w > 0", values)
    assert holds("0 < tiny < small", {"tiny": "9×10⁻⁸", "small": "1×10⁻⁶"})
    for claim in ("w", "w <", "w ~ 0", "side < 3", "other = 1", "side < 'right'"):
        with pytest.raises(Problem):
            holds(claim, values)
