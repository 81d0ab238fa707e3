"""The Model page has a chapter for each question. Next leads from one to the following."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from itertools import count

from boostscope.runs.links import Link
from boostscope.runs.position import LAST, Position
from boostscope.story.chapter import Chapter, Jump, Outline
from boostscope.story.model import (
    case,
    curves,
    importance,
    overview,
    prediction,
    quality,
    replay,
    scores,
    selection,
    shap,
    trees,
    tuning,
)
from boostscope.story.model.imported import IMPORT_PARAMETERS, ImportedSubject, subject_of
from boostscope.story.model.subject import Subject
from boostscope.story.model.view import TREES_A_VOLUME, Page, View
from boostscope.story.notation import definitions
from boostscope.story.scene import Step
from boostscope.wording import messages_in, text

OWN_PARAMETERS = (*IMPORT_PARAMETERS, *case.PARAMETERS, *tuning.PARAMETERS, *selection.PARAMETERS)
MILLISECONDS_A_STEP = 1500


@dataclass(frozen=True)
class Stage:
    pages: Callable[[View], list[Page]]
    suits: Callable[[Subject], object] = lambda _: True
    by_class: bool = False
    by_tree: bool = False


def is_imported(subject: Subject) -> bool:
    return isinstance(subject, ImportedSubject)


STAGES = {
    "file": Stage(overview.pages, is_imported),
    "curves": Stage(curves.pages, lambda subject: subject.parts and subject.whole.rounds),
    "quality": Stage(quality.pages, lambda subject: subject.parts, by_class=True),
    "importance": Stage(importance.pages),
    "selection": Stage(selection.pages, lambda subject: subject.own_run),
    "tuning": Stage(tuning.pages, lambda subject: subject.own_run),
    "trees": Stage(trees.pages, lambda subject: subject.model.trees, by_class=True, by_tree=True),
    "row": Stage(prediction.pages, by_class=True, by_tree=True),
    "shap": Stage(shap.pages, by_class=True),
    "replay": Stage(replay.pages, lambda subject: is_imported(subject) and subject.parts),
}


class ModelChapter(Chapter):
    def __init__(self, link: Link) -> None:
        subject, position = subject_of(link), link.position
        self.stage_names = [name for name, stage in STAGES.items() if stage.suits(subject)]
        self.name = position.stage if position.stage in self.stage_names else self.stage_names[0]
        self.stage = STAGES[self.name]
        view = View(subject, link, min(position.class_number, subject.model.class_count) - 1)
        self.volumes = -(-len(view.trees) // TREES_A_VOLUME) if self.stage.by_tree else 1
        view.volume = max(0, min((position.round - 1) // TREES_A_VOLUME, self.volumes - 1))
        self.view, self.pages = view, self.stage.pages(view)
        self.steps_a_batch = 4 if len(self.pages) > 2 else 1
        steps = [Step(self.name, page.name, page.build) for page in self.pages]
        super().__init__(link.run, self.pages[0].tree, view.class_index + 1, steps)
        self.places = [view.place(self.name, page.name, page.tree) for page in self.pages]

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


def open_chapter(link: Link) -> Chapter:
    chapter = ModelChapter(link)
    # Whatever is wrong with the link is said now, and not at some later step.
    case.changes_in(chapter.view)
    tuning.ranges_in(link.own)
    scores.folds_in(link.own)
    selection.kind_in(link.own)
    return chapter
