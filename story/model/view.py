"""What a stage of the Model page is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from boostscope.runs.links import Link
from boostscope.runs.position import Focus, Position
from boostscope.story.model.subject import Subject
from boostscope.story.scene import Note, Scene
from boostscope.wording import template, text

# The steps of a longer model are parted into volumes, so that no outline grows without bound.
TREES_A_VOLUME = 500


@dataclass(frozen=True)
class Page:
    """One step of a stage. In the stages that go tree by tree, `tree` counts from 1."""

    name: str
    build: Callable[[Focus], Scene]
    tree: int = 1


@dataclass(frozen=True, eq=False)
class View:
    subject: Subject
    link: Link
    class_index: int = 0
    volume: int = 0

    @property
    def own(self) -> Mapping[str, str]:
        return self.link.own

    @cached_property
    def trees(self) -> list[int]:
        """The model's trees that add to this class."""
        return self.subject.trees_of(self.class_index)

    @property
    def tree_numbers(self) -> range:
        """Those of this volume, counted from 1."""
        return range(1, len(self.trees) + 1)[self.volume * TREES_A_VOLUME :][:TREES_A_VOLUME]

    @cached_property
    def values(self) -> dict[str, str]:
        """What any sentence may refer to."""
        subject = self.subject
        return {
            "class": subject.class_name(self.class_index),
            "target": subject.table.target.name,
            "size": subject.count_of_rounds(subject.model.rounds),
            "margin": text(f"model.words.{'prediction' if self.is_plain else 'margin'}"),
        }

    @property
    def is_plain(self) -> bool:
        """Whether the margin is itself the prediction."""
        return self.subject.task.margin == "ŷ"

    def place(self, stage: str, step: str = "", tree: int = 1) -> str:
        return Position(tree, self.class_index + 1, stage, step=step).query


def explained(key: str) -> Note:
    return Note(text(f"{key}.question"), template(f"{key}.answer"))


def rows_of_part(part: str, count: int) -> str:
    """Such as "12 held-out rows"."""
    return text(f"model.quality.{part}{'_one' if count == 1 else ''}", count=f"{count:,}")
