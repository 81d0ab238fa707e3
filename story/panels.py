"""The kinds of panel that the player can draw, as plain data.

A `role` names what a thing means (left, right, missing, chosen, model, ink, muted, faint); the
player's style sheet gives each its colour. A field with a list has one entry for each shape.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

Shape = Literal["", "soft", "hollow", "cross", "dashed", "thin", "arrow", "band"]
Side = Literal["above", "below", "before", "after", "on"]
COORDINATES = {"x", "y", "x0", "x1", "y0", "y1", "size"}


@dataclass(eq=False, kw_only=True)
class Linked:
    """What a shape or a table's line stands for, and what clicking it asks for."""

    role: str | Sequence[str] = "ink"
    row: Sequence[int] | None = None
    node: Sequence[str] | None = None
    focus: Sequence[str] | None = None
    place: Sequence[str] | None = None
    request: Sequence[str] | None = None


@dataclass(eq=False, kw_only=True)
class Mark(Linked):
    shape: Shape = ""
    legend: str = ""

    def __post_init__(self) -> None:
        fields = vars(self)
        for name in fields.keys() & COORDINATES:
            if fields[name] is not None:
                fields[name] = coordinates(fields[name])


def coordinates(values: ArrayLike) -> NDArray[np.floating]:
    """Float32 halves a batch's size, and is used wherever it can hold the values."""
    wide = np.array(values, dtype=np.float64, ndmin=1, order="C")
    squares = np.vdot(wide, wide)
    return wide.astype(np.float32) if squares == 0 or 1e-60 < squares < 1e60 else wide


@dataclass(eq=False)
class Points(Mark):
    x: ArrayLike
    y: ArrayLike
    radius: float = 4
    size: ArrayLike | None = None
    label: Sequence[str] | None = None
    kind: str = "points"


@dataclass(eq=False)
class Line(Mark):
    x: ArrayLike
    y: ArrayLike
    kind: str = "line"


@dataclass(eq=False)
class Segments(Mark):
    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    bend: float = 0
    kind: str = "segments"


@dataclass(eq=False)
class Boxes(Mark):
    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    kind: str = "boxes"


@dataclass(eq=False)
class Labels(Mark):
    x: ArrayLike
    y: ArrayLike
    text: Sequence[str]
    side: Side | Sequence[Side] = "above"
    kind: str = "labels"


@dataclass(frozen=True)
class Axis:
    domain: tuple[float, float]
    ticks: Sequence[tuple[float, str]]
    label: str = ""
    grid: bool = True


@dataclass(eq=False)
class Plot:
    y: Axis
    marks: Sequence[Mark]
    share: float = 1.0


@dataclass(frozen=True)
class Tab:
    label: str
    focus: str
    active: bool


@dataclass(frozen=True)
class PageTab(Tab):
    """Leads to one page of a long table. `whole` asks for all of them."""

    whole: str


@dataclass(eq=False)
class Chart:
    """Plots stacked on one x axis. A draggable chart carries the handle of its scene's cursor."""

    title: str
    x: Axis
    plots: Sequence[Plot]
    caption: str = ""
    tabs: Sequence[Tab] = ()
    draggable: bool = False
    kind: str = "chart"


@dataclass(eq=False)
class Cells:
    label: str
    cells: Sequence[str]
    role: str = ""
    # The lines in which the learner changed this column.
    edited: Sequence[int] = ()
    # A label may be a user's own, so it has no markup.
    subscript: str = ""


@dataclass(eq=False)
class FooterLine:
    """A line of sums. Its cells are templates, so they can follow the cursor."""

    cells: Sequence[str]
    role: str = "ink"


@dataclass(eq=False)
class Grid(Linked):
    title: str
    columns: Sequence[Cells]
    footer: Sequence[FooterLine] = ()
    tabs: Sequence[Tab] = ()
    kind: str = "table"
    # If this is only part of a table: the focus under which the same step has all of it.
    whole: str = ""

    def __post_init__(self) -> None:
        pages = [tab.whole for tab in self.tabs if isinstance(tab, PageTab)]
        self.whole = self.whole or next(iter(pages), "")


@dataclass(eq=False)
class Face:
    """How a node looks from step `since` on. Without a title it is not drawn."""

    since: int
    title: str = ""
    note: str = ""
    short: str = ""
    role: str = ""
    place: str = ""


@dataclass(eq=False)
class Branch:
    """A node of the tree, and the edge that leads to it."""

    path: str
    edge: str
    takes_missing: bool
    share: float
    faces: list[Face]


@dataclass(eq=False)
class TreeDrawing:
    title: str
    nodes: Sequence[Branch]
    tabs: Sequence[Tab] = ()
    kind: str = "tree"


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    value: str
    # Pairs of value and label. Without any, the value is typed.
    choices: Sequence[tuple[str, str]] = ()
    blank: str = ""


@dataclass(frozen=True)
class Submit:
    """A button that sends `request` and its fields to the page, and then goes to `place`."""

    label: str
    request: str
    fields: Sequence[Field] = ()
    place: str = ""


@dataclass(eq=False)
class Form:
    title: str
    groups: Sequence[Submit]
    tabs: Sequence[Tab] = ()
    kind: str = "form"


class Panel(Protocol):
    """Any dataclass with `eq=False` whose `kind` the player has a drawing for."""

    title: str
    tabs: Sequence[Tab]
    kind: str
