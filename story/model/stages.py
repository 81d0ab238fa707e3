"""The questions that the Model page asks, in order, and the models that each one suits."""

from collections.abc import Callable
from dataclasses import dataclass

from boostscope.runs.memory import remembered
from boostscope.story.model import (
    curves,
    importance,
    overview,
    prediction,
    quality,
    replay,
    selection,
    shap,
    trees,
    tuning,
)
from boostscope.story.model.imported import ImportedSubject
from boostscope.story.model.learning import metrics_of
from boostscope.story.model.subject import Subject
from boostscope.story.model.view import TREES_A_VOLUME, Page, View


@dataclass(frozen=True)
class Stage:
    pages: Callable[[View], list[Page]]
    suits: Callable[[Subject], object] = lambda _: True
    by_class: bool = False
    by_tree: bool = False
    most_steps_a_batch: int = 8


def is_imported(subject: Subject) -> bool:
    return isinstance(subject, ImportedSubject)


STAGES = {
    "file": Stage(overview.pages, is_imported),
    "curves": Stage(curves.pages, metrics_of),
    "quality": Stage(quality.pages, lambda subject: subject.parts, by_class=True),
    "importance": Stage(importance.pages),
    "selection": Stage(selection.pages, lambda subject: subject.own_run),
    "tuning": Stage(tuning.pages, lambda subject: subject.own_run),
    "trees": Stage(trees.pages, lambda subject: subject.model.trees, by_class=True, by_tree=True),
    "row": Stage(prediction.pages, by_class=True, by_tree=True),
    # One row's values must not wait for the whole table's.
    "shap": Stage(shap.pages, by_class=True, most_steps_a_batch=1),
    "replay": Stage(replay.pages, lambda subject: is_imported(subject) and subject.parts),
}


@remembered(lambda _, names: 200)
def stages_of(subject: Subject) -> list[str]:
    return [name for name, stage in STAGES.items() if stage.suits(subject)]


def volumes_of(subject: Subject, stage: Stage) -> int:
    trees = len(subject.model.trees) // subject.model.class_count
    return max(1, -(-trees // TREES_A_VOLUME)) if stage.by_tree else 1
