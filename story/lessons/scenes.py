"""Turns a step of a lesson file into a scene."""

from dataclasses import replace
from zlib import crc32

from boostscope.problem import Problem
from boostscope.runs.position import Focus
from boostscope.story.batches import rows_on_show
from boostscope.story.lessons.exercises import KINDS, VARIANTS, exercise_of, verdicts_on
from boostscope.story.lessons.facts import facts_of
from boostscope.story.lessons.panels import Derivation, LessonScene, Question, Verdict
from boostscope.story.lessons.pictures import PICTURES
from boostscope.story.lessons.records import Lesson, StepText
from boostscope.story.lessons.sources import Source, link_in
from boostscope.story.numbers import show
from boostscope.story.panels import Chart, Grid, Panel
from boostscope.story.scene import Cursor, Note
from boostscope.wording import has_message, template, text

PANEL_NUMBERS = tuple("123456789")


def key_of(lesson: Lesson, step: StepText) -> str:
    return f"{lesson.name}/{step.name}"


def sources_of(step: StepText, notation: str) -> dict[str, Source]:
    """By the prefix of their values. The step's own has none."""
    links = ({"": step.show} if step.show else {}) | step.also
    return {name: Source(link_in(link, notation)) for name, link in links.items()}


def prefixed(prefix: str, values: dict[str, str]) -> dict[str, str]:
    return {f"{prefix}_{name}" if prefix else name: value for name, value in values.items()}


def picture_of(name: int | str, sources: dict[str, Source]) -> tuple[Panel, dict[str, str]]:
    """A panel's number or a picture's name, after "source:" unless it is the step's own."""
    prefix, _, picture = str(name).rpartition(":")
    if prefix not in sources or picture not in (*PANEL_NUMBERS, *PICTURES):
        raise Problem("lessons.problems.no_such_panel", panel=name)
    source = sources[prefix]
    if picture in PANEL_NUMBERS:
        panel = source.panel(int(picture))
        return (source.settled(panel) if prefix else panel), {}
    draw, suits = PICTURES[picture]
    if not suits(source.view):
        raise Problem("lessons.problems.unsuited_picture", panel=name)
    panel, values = draw(source)
    return panel, prefixed(prefix, values)


def without_columns(grid: Grid, hidden: list[str]) -> Grid:
    kept = [at for at, column in enumerate(grid.columns) if column.label not in hidden]
    if not kept:
        raise Problem("lessons.problems.all_hidden")
    footer = [replace(line, cells=[line.cells[at] for at in kept]) for line in grid.footer]
    return replace(grid, columns=[grid.columns[at] for at in kept], footer=footer)


def cursor_saying(cursor: Cursor, step: StepText) -> Cursor:
    """The lesson speaks of the first threshold. Any other gets the walkthrough's verdict."""
    own = len(cursor.sentences)
    # A question stays, wherever the threshold goes.
    says = [own] * len(cursor.says) if step.answer else list(cursor.says)
    says[cursor.start] = own
    return replace(cursor, sentences=[*cursor.sentences, step.say], says=says)


def follow_source(scene: LessonScene, step: StepText, own: Source, panels: list[Panel]) -> None:
    """Takes over the walkthrough step's macros, spotlight and threshold."""
    formula = own.scene.formula if step.formula == "same" else step.formula
    scene.formula = formula and own.view.preamble + formula
    scene.spotlight = own.scene.spotlight
    # "Why doesn't my number match?"
    scene.notes = [note for note in own.scene.notes if note.leads and not step.answer]
    rows = [row for row in rows_on_show(panels) if row < len(own.view.rows)]
    scene.row_paths = paths = dict(zip(rows, own.chapter.row_paths(rows), strict=True))
    if own.scene.cursor and any(isinstance(one, Chart) and one.draggable for one in panels):
        scene.cursor = cursor_saying(own.scene.cursor, step)
    elif node := scene.spotlight.node:
        for grid in [one for one in panels if isinstance(one, Grid) and one.row]:
            inside = [paths.get(row, "").startswith(node) for row in grid.row or ()]
            if not all(inside):
                grid.role = ["chosen" if is_inside else "ink" for is_inside in inside]
    if 1 not in step.panels:
        scene.spotlight = replace(scene.spotlight, trial=())


def told_scene(lesson: Lesson, step: StepText, notation: str, lines: int) -> LessonScene:
    """`lines` says how much of the step's derivation is unfolded."""
    sources = sources_of(step, notation)
    scene = LessonScene(step.say, step.formula, step.gloss, {}, [])
    for prefix, source in sources.items():
        scene.values |= prefixed(prefix, facts_of(source) | source.values)
    panels: list[Panel] = []
    for name in step.panels:
        panel, values = picture_of(name, sources)
        # A grid is copied even if nothing is hidden, because its rows may be lit below.
        panels.append(without_columns(panel, step.hide) if isinstance(panel, Grid) else panel)
        scene.values |= values

    if own := sources.get(""):
        follow_source(scene, step, own, panels)
    if lines:
        title = text("lessons.titles.derivation", line=lines, lines=len(step.line))
        panels.append(Derivation(title, step.line[:lines]))
    if step.answer:
        panels.insert(0, written_question(lesson, step, notation))
    scene.panels = panels
    return scene


def written_question(lesson: Lesson, step: StepText, notation: str) -> Question:
    kind = "exercise" if step.graded else "predict" if step.choices else "recall"
    return Question(
        text(f"lessons.titles.{kind}"),
        key_of(lesson, step),
        lesson.title,
        notation,
        "choice" if step.choices else "recall",
        step.answer,
        is_graded=step.graded,
        choices=step.choices,
        verdicts=[Verdict("right", text("lessons.question.right"), step.right - 1, step.right - 1)],
    )


def exercise_scene(lesson: Lesson, step: StepText, notation: str, focus: Focus) -> LessonScene:
    if step.exercise not in KINDS:
        raise Problem("lessons.problems.no_such_exercise", name=step.exercise)

    def wording(part: str) -> str:
        # A kind such as logistic_gain takes whatever wording it lacks from the plain gain.
        kinds = step.exercise, step.exercise.partition("_")[2]
        keys = [f"lesson_exercises.{kind}.{part}" for kind in kinds]
        ends = f"_{notation}", ""
        found = [key + end for key in keys for end in ends if has_message(key + end)]
        return template(found[0]) if found else ""

    variant = (focus.candidate or 0) % VARIANTS
    # Two lessons that set the same kind of exercise begin on different tables.
    table = (variant + crc32(lesson.name.encode())) % VARIANTS
    exercise = exercise_of(step.exercise, table, notation)
    choices, cursor = exercise.choices, exercise.cursor
    answer = choices[int(exercise.answer)] if choices else show(exercise.answer)
    question = Question(
        text("lessons.titles.exercise"),
        key_of(lesson, step),
        lesson.title,
        notation,
        "cursor" if cursor else "choice" if choices else "number",
        wording("solution"),
        variant=variant,
        is_graded=True,
        choices=choices,
        verdicts=verdicts_on(exercise),
        working=wording("formula").splitlines(),
        focus=[f"candidate={(variant + 1) % VARIANTS}"],
    )
    return LessonScene(
        wording("question"),
        "",
        wording("given"),
        {**exercise.values, "answer": answer},
        [question, *exercise.panels],
        exercise.spotlight,
        notes=[Note(text("lessons.hint"), wording("hint"))],
        cursor=cursor and replace(cursor, sentences=[wording("question")]),
    )
