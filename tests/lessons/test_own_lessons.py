"""A teacher's own lesson file either becomes a lesson or is refused in one sentence.

FUZZ=30 tries thirty times as many mutations of the course's files.
"""

import os
import random
import re
import tomllib
from pathlib import Path

import orjson
import pytest

from boostscope.cli import main
from boostscope.datasets import BUILT_IN_NAMES
from boostscope.problem import Problem
from boostscope.runs.memory import FOR_BUILT_IN
from boostscope.runs.position import Focus
from boostscope.story.batches import packed_scenes
from boostscope.story.lessons import files
from boostscope.story.lessons.book import LessonChapter, lesson_chapter
from boostscope.story.lessons.checks import add_lessons
from boostscope.story.lessons.files import LESSON_FILES, course
from boostscope.story.lessons.pictures import PICTURES
from boostscope.story.lessons.records import StepText
from support.fuzzing import check_wording, places_in
from support.scenes import TEX_SLOT, TEXT_SLOT, check_chart, scene_at

COURSE = list(LESSON_FILES)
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


def forget_own_lessons():
    LESSON_FILES[:] = COURSE
    FOR_BUILT_IN.forget(lesson_chapter(1, "library").run.table)


@pytest.fixture
def folder(tmp_path):
    yield tmp_path
    forget_own_lessons()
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
        ('"first"', r'"a\nb"', r"not “a\nb”"),
        ('"Our own"', '"Our own', "cannot be read"),
        ('"Our own"', "[" * 5000, "cannot be read"),
        ('"Our own"', f'"{"x" * 210_000}"', "larger than 200 KB"),
        ("{w}", "{weigth}", "There are: G, H,"),
        ("{w}", "{weigth}", "unit, w"),
        ('["w < 0"]', "[3]", "“claims” holds the wrong kind"),
        ("claims =", "minutes = nan\nclaims =", "“minutes” holds the wrong kind"),
        ("claims =", "also.b = 3\nclaims =", "“also” holds the wrong kind"),
        ("claims =", 'pair = "own"\nclaims =', "nothing to link to"),
        ("claims =", 'page = "model?data=nope"\nclaims =', "nope"),
        ("claims =", 'choices = ["a", "b"]\nclaims =', "needs “choices”, an “answer”"),
        ("claims =", "formula = '\\frac{a}{b'\nclaims =", "do not pair up"),
        ('"Our own"', '"Our own"\nrecap = "{w}"', "belong to no step"),
        ('"weights", 2', "", "needs 1 to 3 panels"),
        ('"weights", 2', '"fit"', "“fit” does not suit"),
        ('"weights", 2', '"confusion"', "“confusion” does not suit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_lesson_is_refused_with_its_reason(folder, old, new, complaint):
    (folder / "own.toml").write_text(OWN_LESSON.replace(old, new), "utf-8")
    with pytest.raises(Problem, match=re.escape(complaint)):
        add_lessons(folder)


def test_another_sources_table_keeps_its_own_sums_and_its_chart_has_no_handle(folder):
    scan = "students&stage=splits&node=L&step=missing-left-2"
    panels = f'also.b = "{scan}"\npanels = ["b:2", "b:3"]\nhide = ["g"]'
    (folder / "own.toml").write_text(OWN_LESSON.replace('panels = ["weights", 2]', panels), "utf-8")
    add_lessons(folder)
    chart, grid = lesson_chapter(14, "library").scene(0).panels
    assert not chart.draggable and scene_at(f"data={scan}").panels[1].draggable
    assert [line.cells for line in grid.footer] == [
        ["left", "4 rows", "4"],
        ["right", "2 rows", "2"],
    ]


STAGES = ["step=goal", "stage=residuals", "stage=gradients", "stage=splits", "stage=leaves"]
STAGES += ["stage=splits&step=winner", "stage=splits&step=scan", "stage=update&step=loss"]
SETTINGS = [
    *("booster=gblinear", "booster=dart", "gamma=1e9", "eta=0", "objective=custom", "row=99999"),
    *("objective=reg:absoluteerror", "reg_lambda=0&min_child_weight=0", "round=2", "class=2"),
    *("max_depth=99", "edits=remove:A", "eval_metric=auc", "size=10", "page=all", "view=table"),
    "objective=custom&loss_formula=__import__('os').abort()",
]
ODD_VALUES = [
    *(0, -1, 2, 10**30, 0.5, True, "", " ", "same", "{x}", "@x", "}{", "a\nb", "../..", "٣", "1:2"),
    *([], [[]], [0], ["x"], [{}], {}, {"en": 1}, {"zh": "中"}, {"paper": {"say": 1}}, {"a": []}),
    *("parabola/taylor", "gain", "eta", "model?rounds=0", "__import__('os').abort() = 1"),
]


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_toml(k)} = {as_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return str(value) if type(value) is int else orjson.dumps(value).decode()


def mutated(chance):
    """A step or two of a lesson, with another run, other pictures, or an entry spoilt."""
    lesson = tomllib.loads(chance.choice(COURSE).read_text("utf-8"))
    lesson["step"] = chance.sample(lesson["step"], chance.choice([1, 1, 2]))
    step, (owner, key) = lesson["step"][0], chance.choice(list(places_in(lesson)))
    match chance.randrange(8):
        case 0:
            del owner[key]
        case 1:
            owner[key] = chance.choice(ODD_VALUES)
        case 2:
            step[chance.choice(list(vars(StepText())))] = chance.choice(ODD_VALUES)
        case 3:
            step["show"] = f"{step.get('show', 'students')}&{chance.choice(SETTINGS)}"
        case _:
            settings = chance.choice(["", *SETTINGS])
            link = f"{chance.choice(BUILT_IN_NAMES)}&rounds=2&{settings}&{chance.choice(STAGES)}"
            prefix = chance.choice(["", "", "b:"])
            panel = f"{prefix}{chance.choice([*PICTURES, 1, 2, 3])}"
            entries = {"show": link, "also": {"b": link}, "panels": [panel], "formula": "same"}
            lesson["step"] = [{"name": "a", "say": "Look.", **entries}]
    return "\n".join(f"{name} = {as_toml(value)}" for name, value in lesson.items())


def check_every_scene(chapter):
    """The player must find all that it looks up."""
    assert len(set(chapter.places)) == len(chapter.places)
    batch = orjson.loads(packed_scenes(chapter, 0, len(chapter.steps), Focus(view="notes")))
    for scene in batch["scenes"]:
        panels = [batch["panels"][at] for at in scene["panels"]]
        texts = [scene["sentence"], scene["gloss"], *(note["answer"] for note in scene["notes"])]
        for panel in panels:
            assert scene["cursor"] or not panel.get("draggable")
            if panel["kind"] == "chart":
                check_chart(panel, "")
            for line in panel.get("footer", ()):
                assert len(line["cells"]) == len(panel["columns"])
                texts += line["cells"]
        wanted = {*TEXT_SLOT.findall(" ".join(texts)), *TEX_SLOT.findall(scene["formula"])}
        assert panels and scene["sentence"] and wanted <= scene["values"].keys()


@pytest.mark.filterwarnings("error")
def test_a_mutated_file_is_a_lesson_or_a_problem(folder):
    count, loaded = 200 * int(os.environ.get("FUZZ", 1)), 0
    run = lesson_chapter(1, "paper").run
    for seed in range(count):
        (own := folder / str(seed)).mkdir()
        (own / "own.toml").write_text(written := mutated(random.Random(seed)), "utf-8")
        try:
            try:
                add_lessons(own)
            except Problem as problem:
                check_wording(problem)
            else:
                check_every_scene(LessonChapter(run, len(LESSON_FILES), False))
                loaded += 1
        except Exception as error:
            error.add_note(f"Seed {seed}:\n{written}")
            raise
        forget_own_lessons()
    assert 0.2 * count < loaded < 0.8 * count
