"""The two kinds of panel that only the Model page has."""

from collections.abc import Sequence
from dataclasses import dataclass

from boostscope.story.panels import Tab


@dataclass(frozen=True)
class Tile:
    """A cell of a matrix. `shade` runs from 0 to 1. With a request, it is a button."""

    text: str
    note: str = ""
    shade: float = 0
    role: str = "model"
    request: str = ""
    # All of it in words, for a screen reader.
    spoken: str = ""


@dataclass(eq=False)
class Matrix:
    title: str
    row_label: str
    row_names: Sequence[str]
    column_label: str
    column_names: Sequence[str]
    tiles: Sequence[Sequence[Tile]]
    caption: str = ""
    tabs: Sequence[Tab] = ()
    kind: str = "matrix"


@dataclass(eq=False)
class Histogram:
    """Bars side by side. Heights and levels run from 0 to 1."""

    roles: Sequence[str]
    heights: Sequence[float]
    # Of each bar, the part that is of the predicted class.
    solid: Sequence[float]
    # Where the target is a quantity: each bar's mean of it.
    levels: Sequence[float | None]
    # How many bars lie before the threshold.
    cut: int | None
    ends: tuple[str, str]


@dataclass(eq=False)
class SpreadNode:
    path: str
    title: str
    note: str
    edge: str
    takes_missing: bool
    share: float
    is_leaf: bool
    histogram: Histogram | None
    # Asks for the levels below, where they are left out.
    focus: str = ""


@dataclass(eq=False)
class SpreadTree:
    """A tree, or its part from the first node down, with the rows' distribution in each node."""

    title: str
    nodes: Sequence[SpreadNode]
    # Pairs of a look and its meaning.
    legend: Sequence[tuple[str, str]]
    tabs: Sequence[Tab] = ()
    kind: str = "spread-tree"
