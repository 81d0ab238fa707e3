"""The lesson files: complete in both languages, and right about every run that they speak of."""

import re
import tomllib
from itertools import product
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from boostscope.cli import main
from boostscope.problem import Problem
from boostscope.runs.links import read_link
from boostscope.story.books import book
from boostscope.story.lessons import files
from boostscope.story.lessons.book import lesson_chapter
from boostscope.story.lessons.checks import add_lessons, faults_of, holds
from boostscope.story.lessons.exercises import KINDS, NOTATIONS
from boostscope.story.lessons.files import LESSON_FILES, course
from boostscope.story.lessons.further import further_reading
from boostscope.wording import LANGUAGES
from support.scenes import TEXT_SLOT

WORDED = {"title", "recap", "notes", "part", "say", "gloss", "why", "choices", "answer"}
OWN_LESSON = """
title = "Our own"
[[step]]
name = "first"
show = "/?data=students&max_depth=1&reg_lambda=3&stage=leaves&node=L&step=weight"
panels = ["weights", 2]
say = "The weight is {w}."
claims = ["w < 0"]
[[step]]
use = "best-leaf/find-weight"
"""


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
    for claim in ("w", "w <", "w ~ 0", "side < 3", "other = 1"):
        with pytest.raises(Problem):
            holds(claim, values)


@pytest.fixture
def folder(tmp_path):
    before = list(LESSON_FILES)
    yield tmp_path
    LESSON_FILES[:] = before
    files.read_lesson.cache_clear()


def test_a_teacher_adds_a_lesson_in_one_language(folder):
    (folder / "own.toml").write_text(OWN_LESSON, "utf-8")
    add_lessons(folder)
    chapter = lesson_chapter(14, "library")
    assert [step.name for step in chapter.steps] == ["first", "find-weight", "recap"]
    # −G / (H + λ) = −92 / 9
    assert chapter.scene(0).values["w"] == "−10.22"


def test_the_manuals_example_is_a_sound_lesson(folder):
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
    (folder / "example.toml").write_text(manual.split("```toml")[1].split("```")[0], "utf-8")
    add_lessons(folder)
    assert course("paper")[-1].title == "A heavy λ"


def test_the_command_stops_at_a_faulty_lesson(folder):
    (folder / "own.toml").write_text(OWN_LESSON.replace("w < 0", "w > 0"), "utf-8")
    with pytest.raises(SystemExit, match=r"^boostscope: In the lesson step own/first: [^\n]*$"):
        main(["--lessons", str(folder)])


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("w < 0", "w > 0", "own/first: The claim “w > 0” is false"),
        ("{w}", "{weigth}", "no value “weigth”"),
        ("say =", "sya =", "an entry “sya”"),
        ('say = "The weight is {w}."', "say = 3", "“say” holds the wrong kind"),
        ("node=L", "node=LLL", "no step"),
        ("reg_lambda=3", "reg_lambda=-3", "reg_lambda"),
        ('"weights", 2', '"weights", 7', "no panel “7”"),
        ("best-leaf/find-weight", "own/first", "no step “own/first”"),
        ('"first"', '"First step"', "needs a name of its own"),
        ('"Our own"', '"Our own', "cannot be read"),
    ],
)
def test_a_faulty_lesson_is_refused_with_its_reason(folder, old, new, complaint):
    (folder / "own.toml").write_text(OWN_LESSON.replace(old, new), "utf-8")
    with pytest.raises(Problem, match=re.escape(complaint)):
        add_lessons(folder)
