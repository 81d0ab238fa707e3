"""A scene is what one step shows: a sentence, a formula and panels, all as data.

Sentences and formulas are templates. The player fills them from `values` and, while the learner
drags, from the cursor's columns.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlencode

from numpy.typing import ArrayLike

from boostscope.runs.position import Focus
from boostscope.story.panels import Panel
from boostscope.wording import template, text

# Stands for the chapter's one drawing of its tree (or its coefficients), which the steps share.
THE_MODEL: Literal["model"] = "model"
FaceName = Literal["waiting", "split", "leaf", "cut", "gone", "weight", "value"]


@dataclass(frozen=True)
class Note:
    """A question under the formula. It opens its answer, or asks for another view."""

    question: str
    answer: str = ""
    focus: str | None = None
    # Under the answer: pairs of a label and a request, such as a `visit`.
    leads: Sequence[tuple[str, str]] = ()
    # Instead of opening anything, it may go straight to a place, or make a request.
    place: str | None = None
    request: str | None = None


def visit(page: str, query: str = "") -> str:
    """The request that takes the learner to another page, at the link with this query."""
    return urlencode({"do": "visit", "page": page, "query": query})


@dataclass(frozen=True)
class Action:
    """A button above the sentence. It asks for another view, or for a change to the run.

    `focus` and `request` are templates, so they can name the candidate under the cursor.
    """

    label: str
    focus: str = ""
    request: str = ""
    place: str = ""
    is_main: bool = False


@dataclass(frozen=True)
class TrialNode:
    """A node of the split being tried, drawn over the tree. Its texts are templates."""

    path: str
    title: str
    note: str
    short: str
    role: str
    # None keeps the edge that the node already has.
    edge: str | None = None
    takes_missing: bool | None = None
    share: float | None = None


@dataclass(frozen=True)
class Spotlight:
    """What the step is about: a node, a row, or a row's way down the tree."""

    node: str | None = None
    row: int | None = None
    trail: str | None = None
    trial: Sequence[TrialNode] = ()


@dataclass(eq=False)
class Cursor:
    """The candidates that the threshold can be dragged over, one entry each."""

    start: int
    x: ArrayLike
    y: ArrayLike
    end: float
    columns: Mapping[str, Sequence[str]]
    sentences: Sequence[str]
    says: Sequence[int]
    # A row goes left if its rank is below the candidate's count. Missing rows have rank −1.
    left_counts: Sequence[int]
    rows: Sequence[int]
    ranks: Sequence[int]
    missing_side: str
    side_labels: Sequence[str] = ("G {GL} · H {HL}", "G {GR} · H {HR}")


@dataclass(eq=False)
class Scene:
    sentence: str
    formula: str
    gloss: str
    values: dict[str, str]
    panels: Sequence[Panel | Literal["model"]]
    spotlight: Spotlight = field(default_factory=Spotlight)
    notes: Sequence[Note] = ()
    actions: Sequence[Action] = ()
    cursor: Cursor | None = None
    dialog: Panel | None = None


@dataclass(frozen=True)
class Step:
    """A named step. Its scene is built only when someone asks for it."""

    stage: str
    name: str
    build: Callable[[Focus], Scene]
    node: str = ""
    # The nodes that change their look at this step.
    reveals: Sequence[tuple[int, FaceName]] = ()


def narrate(
    key: str,
    values: Mapping[str, str],
    panels: Sequence[Panel | Literal["model"]],
    *,
    sentence: str = "sentence",
    formula: str = "formula",
    gloss: str = "gloss",
    spotlight: Spotlight | None = None,
    notes: Sequence[Note] = (),
) -> Scene:
    """The scene whose wording is the message table `key`, or the named variants in it."""
    return Scene(
        sentence=template(f"{key}.{sentence}"),
        formula=template(f"{key}.{formula}"),
        gloss=template(f"{key}.{gloss}"),
        values=dict(values),
        panels=panels,
        spotlight=spotlight or Spotlight(),
        notes=notes,
    )


def why(name: str) -> Note:
    return Note(text(f"notes.{name}.question"), template(f"notes.{name}.answer"))
