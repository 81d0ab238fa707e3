"""The course as a book: a chapter for each lesson."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate

from boostscope.datasets import built_in
from boostscope.runs.links import Link
from boostscope.runs.memory import about, remembered
from boostscope.runs.position import LAST, Focus, Position
from boostscope.runs.run import Run
from boostscope.story.chapter import Chapter, Jump, Outline
from boostscope.story.lessons.files import LESSON_FILES, RECAP, course
from boostscope.story.lessons.further import further_reading
from boostscope.story.lessons.panels import Contents, ContentsLine, LessonScene, Prose, labels_of
from boostscope.story.lessons.records import Lesson, StepText
from boostscope.story.lessons.scenes import exercise_scene, key_of, told_scene
from boostscope.story.notation import Notation, definitions
from boostscope.story.scene import Action, Scene, Step
from boostscope.wording import messages_in, template, text

OWN_PARAMETERS = ()
CONTENTS, NOTES = "contents", "notes"
MILLISECONDS_A_STEP = 15_000


def heading(lesson: Lesson, number: int) -> str:
    """A timed route through the lessons is not one of them, and has no number."""
    return lesson.title if lesson.is_timed else f"{number}. {lesson.title}"


def clock(minutes: float) -> str:
    return "{}:{:02}".format(*divmod(round(60 * minutes), 60))


class LessonChapter(Chapter):
    """As homework it stands alone, without the teacher's notes or links to anything else."""

    def __init__(self, run: Run, number: int, is_homework: bool) -> None:
        self.course = course(run.notation)
        self.lesson = self.course[number - 1]
        self.is_homework = is_homework
        self.parts: dict[str, str] = {}
        self.starts = [0.0, *accumulate(step.minutes for step in self.lesson.step)]
        super().__init__(run, number, 1, list(self.unfolded_steps()))

    def unfolded_steps(self) -> Iterator[Step]:
        stage = ""
        for step, start in zip(self.lesson.step, self.starts, strict=False):
            if step.part or not stage:
                stage = step.name
                self.parts[stage] = step.part or text("labels.stages.start")
            for line, name in enumerate(step.names, start=bool(step.line)):
                yield Step(stage, name, partial(self.told, step, line, start))
        self.parts[RECAP] = text("lessons.titles.recap")
        yield Step(RECAP, RECAP, self.recap)

    @property
    def key(self) -> Hashable:
        return super().key, self.is_homework

    def told(self, step: StepText, line: int, start: float, focus: Focus) -> Scene:
        notation = self.run.notation
        if step.exercise:
            scene = exercise_scene(self.lesson, step, notation, focus)
        else:
            scene = told_scene(self.lesson, step, notation, line)
            notes = further_reading(step, notation)
            # There is room for two links, and the step's own come first.
            notes += scene.notes if len(notes) < 2 else []
            scene.notes = [note for note in notes if not (self.is_homework and note.place)]
        return self.with_menus(scene, focus, start)

    def recap(self, focus: Focus) -> Scene:
        points = Prose(text("lessons.titles.points"), self.lesson.recap.strip().splitlines())
        scene = LessonScene(
            template("lessons.end.sentence" if points.paragraphs else "lessons.end.bare"),
            "",
            template("lessons.end.gloss"),
            {"title": self.lesson.title},
            [points, self.contents()] if points.paragraphs else [self.contents()],
        )
        return self.with_menus(scene, focus, self.starts[-1])

    def with_menus(self, scene: Scene, focus: Focus, start: float) -> Scene:
        if self.is_homework:
            return scene
        notes = text("lessons.titles.notes")
        labels = {
            NOTES: f"{notes} · {clock(start)}" if self.lesson.is_timed else notes,
            CONTENTS: text("lessons.titles.contents"),
        }
        if not (self.lesson.notes.strip() or self.lesson.is_timed):
            del labels[NOTES]
        scene.actions = [
            Action(label, Focus(candidate=focus.candidate, view=view).query)
            for view, label in labels.items()
        ]
        if focus.view in labels:
            scene.dialog = self.notes() if focus.view == NOTES else self.contents()
        return scene

    def notes(self) -> Prose:
        paragraphs = self.lesson.notes.strip().splitlines()
        if self.lesson.is_timed:
            timed = zip(self.lesson.step, self.starts, strict=False)
            plan = [f"**{clock(start)}** {step.part}" for step, start in timed if step.part]
            paragraphs.insert(0, " · ".join([*plan, f"**{clock(self.starts[-1])}**"]))
        return Prose(text("lessons.titles.notes"), paragraphs, "teacher")

    @property
    def reachable(self) -> dict[int, Lesson]:
        return {self.round: self.lesson} if self.is_homework else dict(enumerate(self.course, 1))

    def contents(self) -> Contents:
        lines = [
            ContentsLine(
                heading(lesson, number),
                text("lessons.minutes", count=f"{lesson.minutes:g}"),
                Position(number).query,
                [key_of(lesson, step) for step in lesson.step if step.is_graded],
                number == self.round,
            )
            for number, lesson in self.reachable.items()
        ]
        return Contents(text("lessons.titles.progress"), lines)

    def outline(self) -> Outline:
        number, reachable = self.round, self.reachable
        macros = Notation(self.run.notation, self.run.params, False).macros
        for table in ("lessons", f"lessons_{self.run.notation}"):
            macros |= labels_of(table, "macros")
        following = Position(number + 1).query
        leads_on = number + 1 in reachable and not reachable[number + 1].is_timed
        return Outline(
            id=self.lesson.name,
            round=number,
            title=heading(self.lesson, number),
            steps=self.step_entries(),
            stages=[
                Jump(label, Position(number, stage=stage).query, name=stage)
                for stage, label in self.parts.items()
            ],
            rounds=[
                Jump(heading(lesson, other), Position(other).query, other == number)
                for other, lesson in reachable.items()
                if not self.is_homework
            ],
            before=Position(number - 1, step=LAST).query if number - 1 in reachable else None,
            after=dict.fromkeys(("step", "stage", "tree"), following) if leads_on else None,
            labels=messages_in("player") | labels_of("player"),
            preamble=definitions(macros),
            milliseconds_a_step=MILLISECONDS_A_STEP,
        )


@remembered(about(kilobytes=16))
def numbered_lesson(run: Run, number: int, is_homework: bool) -> LessonChapter:
    return LessonChapter(run, number, is_homework)


def lesson_chapter(number: int, notation: str, *, is_homework: bool = False) -> LessonChapter:
    # Lessons bring their own tables. Of the visitor's run, only the notation matters.
    run = replace(Run.of(built_in("students")), notation=notation)
    return numbered_lesson(run, min(number, len(LESSON_FILES)), is_homework)


def open_chapter(link: Link) -> Chapter:
    return lesson_chapter(link.position.round, link.run.notation)
