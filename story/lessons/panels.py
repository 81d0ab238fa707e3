"""The kinds of panel that only lessons have. `player/static/lessons/` draws them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from boostscope.story.lessons.records import LineText
from boostscope.story.panels import Tab
from boostscope.story.scene import Scene
from boostscope.wording import messages_in


def labels_of(table: str, file: str = "lessons") -> dict[str, str]:
    """One table of a message file, for the player to look its words up in."""
    return {
        key.removeprefix(f"{table}."): message
        for key, message in messages_in(file).items()
        if key.startswith(f"{table}.")
    }


@dataclass(eq=False)
class LessonScene(Scene):
    # Each step has a tree of its own, so the rows' ways through it travel with the step.
    row_paths: Mapping[int, str] = field(default_factory=dict)


@dataclass(eq=False)
class Derivation:
    """The lines so far. The last is the new one."""

    title: str
    lines: Sequence[LineText]
    tabs: Sequence[Tab] = ()
    kind: str = "derivation"


@dataclass(frozen=True)
class Verdict:
    """What is said of any answer from `low` to `high`. A choice counts as its index."""

    name: str
    message: str
    low: float = 0
    high: float = 0


@dataclass(eq=False)
class Question:
    title: str
    # Progress is filed under the key, the variant and the notation.
    key: str
    lesson: str
    notation: str
    # "cursor" takes the candidate under the threshold; "recall" only shows the answer when asked.
    mode: Literal["number", "choice", "cursor", "recall"]
    solution: str
    variant: int = 0
    # A prediction shows its solution after any answer; an exercise lets the learner try again.
    is_graded: bool = False
    choices: Sequence[str] = ()
    # The first that fits the answer is given.
    verdicts: Sequence[Verdict] = ()
    working: Sequence[str] = ()
    # What "Another one" asks for.
    focus: Sequence[str] = ()
    labels: Mapping[str, str] = field(default_factory=lambda: labels_of("question"))
    tabs: Sequence[Tab] = ()
    kind: str = "question"


@dataclass(frozen=True)
class ContentsLine:
    title: str
    length: str
    place: str
    exercises: Sequence[str]
    active: bool


@dataclass(eq=False)
class Contents:
    """The lessons. The player adds how far the learner has come in each."""

    title: str
    lines: Sequence[ContentsLine]
    labels: Mapping[str, str] = field(default_factory=lambda: labels_of("progress"))
    tabs: Sequence[Tab] = ()
    kind: str = "contents"


@dataclass(eq=False)
class Prose:
    title: str
    paragraphs: Sequence[str]
    # "teacher" keeps it off the projector.
    kind: str = "prose"
    tabs: Sequence[Tab] = ()
