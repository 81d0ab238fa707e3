"""The Model page has a chapter for each question. Next leads from one to the following."""

from collections.abc import Hashable
from dataclasses import replace
from itertools import count

from boostscope.datasets import Table
from boostscope.runs.links import Link
from boostscope.runs.memory import remembered
from boostscope.runs.position import LAST, Position
from boostscope.story.chapter import Chapter, Jump, Outline
from boostscope.story.model import (
    IMPORT_PARAMETERS,
    case,
    scores,
    selection,
    tuning,
)
from boostscope.story.model.imported import subject_of
from boostscope.story.model.stages import STAGES, stages_of, volumes_of
from boostscope.story.model.subject import Subject
from boostscope.story.model.view import TREES_A_VOLUME, View
from boostscope.story.notation import definitions
from boostscope.story.scene import Step
from boostscope.wording import messages_in, text

OWN_PARAMETERS = (*IMPORT_PARAMETERS, *case.PARAMETERS, *tuning.PARAMETERS, *selection.PARAMETERS)
MILLISECONDS_A_STEP = 1500
BYTES_A_STEP, BYTES_A_TREE = 800, 100


class ModelChapter(Chapter):
    def __init__(self, view: View, name: str) -> None:
        self.view, self.name, self.stage = view, name, STAGES[name]
        self.stage_names = stages_of(view.subject)
        self.volumes = volumes_of(view.subject, self.stage)
        self.pages = self.stage.pages(view)
        self.most_steps_a_batch = self.stage.most_steps_a_batch
        # Scenes of a visitor's own model are cached with it, and go when it does.
        self.filed_under = view.subject.table
        steps = [Step(name, page.name, page.build) for page in self.pages]
        super().__init__(view.link.run, self.pages[0].tree, view.class_index + 1, steps)
        self.places = [view.place(name, page.name, page.tree) for page in self.pages]

    @property
    def key(self) -> Hashable:
        view = self.view
        # A job that has ended never changes, but a link can name one that is still running.
        jobs = [module.finished_job(view) is None for module in (tuning, selection) if view.own]
        return type(self), view.subject.key, self.run, self.places[0], *view.own.items(), *jobs

    def locate(self, position: Position) -> int:
        last = len(self.pages) - 1
        if position.step == LAST:
            return last
        if self.stage.by_tree:
            return max(0, min(position.round - self.round, last))
        return next((at for at, page in enumerate(self.pages) if page.name == position.step), 0)

    def has(self, position: Position) -> bool:
        page = self.pages[self.locate(position)]
        return (
            position.stage in ("", self.name)
            and position.class_number == self.class_number
            and (position.step == LAST or position.round == page.tree)
            and position.step in ("", LAST, page.name)
        )

    def neighbours(self) -> tuple[str | None, str | None]:
        view, at = self.view, self.stage_names.index(self.name)
        before = after = None
        if view.volume:
            before = view.place(self.name, tree=self.round - 1)
        elif at:
            before = view.place(self.stage_names[at - 1], LAST, max(1, len(view.trees)))
        if view.volume + 1 < self.volumes:
            after = view.place(self.name, tree=self.round + TREES_A_VOLUME)
        elif at + 1 < len(self.stage_names):
            after = view.place(self.stage_names[at + 1])
        return before, after

    def class_jumps(self) -> list[Jump]:
        subject, here = self.view.subject, Position(stage=self.name)
        classes = subject.model.class_count
        by_class = self.stage.by_class or (self.name == "importance" and subject.is_linear)
        return [
            Jump(
                subject.class_name(index),
                replace(here, class_number=index + 1).query,
                index == self.view.class_index,
            )
            for index in range(classes if classes > 1 and by_class else 0)
        ]

    def volume_jumps(self) -> list[Jump]:
        view = self.view
        firsts = zip(range(self.volumes if self.volumes > 1 else 0), count(1, TREES_A_VOLUME))
        return [
            Jump(f"{first}+", view.place(self.name, tree=first), volume == view.volume)
            for volume, first in firsts
        ]

    def outline(self) -> Outline:
        view, (before, after) = self.view, self.neighbours()
        subject, volumes = view.subject, self.volume_jumps()
        return Outline(
            id=self.places[0],
            round=self.round,
            class_number=self.class_number,
            title=view.values["size"] if subject.model.trees else text("model.words.linear"),
            steps=self.step_entries(),
            stages=[
                Jump(text(f"model.stages.{name}"), view.place(name), name=name)
                for name in self.stage_names
            ],
            classes=self.class_jumps(),
            rounds=volumes,
            before=before,
            after=dict.fromkeys(("step", "stage", "tree"), after) if after else None,
            labels=messages_in("player")
            | {
                "rounds": text("labels.tree.rounds") if volumes else "",
                "scrubber": text(f"model.stages.{self.name}"),
                "deeper": text("model.trees.deeper"),
            },
            preamble=definitions(subject.notation.macros | subject.task.macros),
            milliseconds_a_step=MILLISECONDS_A_STEP if self.stage.by_tree else None,
        )


def size_of_chapter(_: Table, chapter: ModelChapter) -> int:
    return BYTES_A_STEP * (10 + len(chapter.steps)) + BYTES_A_TREE * len(chapter.view.trees)


def chapter_key(subject: Subject, link: Link, *place: object) -> Hashable:
    return subject, link.run, *link.own.items(), *place


@remembered(size_of_chapter, chapter_key)
def chapter_of(
    subject: Subject, link: Link, name: str, class_index: int, volume: int
) -> ModelChapter:
    view = View(subject, link, class_index, volume)
    # Whatever is wrong with the link is said now, and not at some later step.
    case.changes_in(view)
    tuning.ranges_in(link.own)
    scores.folds_in(link.own)
    selection.kind_in(link.own)
    return ModelChapter(view, name)


def open_chapter(link: Link) -> Chapter:
    subject, position = subject_of(link), link.position
    names = stages_of(subject)
    name = position.stage if position.stage in names else names[0]
    class_index = min(position.class_number, subject.model.class_count) - 1
    volume = min((position.round - 1) // TREES_A_VOLUME, volumes_of(subject, STAGES[name]) - 1)
    return chapter_of(subject, link, name, class_index, volume)
