"""The playground's own kinds of panel. `player/static/playground/` draws them.

They hold what every step shares. What changes comes in the step's values, under the names that
their templates give.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from boostscope.story.panels import Chart, Tab


@dataclass(eq=False)
class Dots:
    """The training points, then the held-out ones. Places are shares of the plane."""

    across: ArrayLike
    up: ArrayLike
    # None on a curve.
    classes: ArrayLike | None
    training_count: int
    added_count: int
    descriptions: Sequence[str]


@dataclass(eq=False)
class Surface:
    title: str
    axes: Chart
    # Along each axis, the share of the plane that holds the missing values.
    strips: Sequence[float]
    dots: Dots
    # These three are templates, so that a changed setting leaves the panel itself as it is.
    edges: str
    cells: str
    dot_sizes: str
    tabs: Sequence[Tab] = ()
    kind: str = "surface"


@dataclass(frozen=True)
class Still:
    """What one round adds: a picture for each class that has a margin."""

    pictures: Sequence[str]
    number: str
    caption: str
    name: str


@dataclass(frozen=True)
class Action:
    label: str
    request: str


@dataclass(eq=False)
class Filmstrip:
    title: str
    edges: Sequence[ArrayLike]
    strips: Sequence[float]
    stills: Sequence[Still]
    # They open the step's last round in the walkthrough.
    openers: Sequence[Action]
    tabs: Sequence[Tab] = ()
    kind: str = "filmstrip"


@dataclass(frozen=True)
class Reading:
    """A loss curve, and the template of its value at the step."""

    label: str
    value: str
    role: str
    is_held_out: bool
    heights: ArrayLike


@dataclass(eq=False)
class LossCurves:
    title: str
    chart: Chart
    # For each step, its share of the way across the chart.
    places: ArrayLike
    readings: Sequence[Reading]
    tabs: Sequence[Tab] = ()
    kind: str = "losses"


@dataclass(eq=False)
class PointKey:
    """Explains the dots, and chooses the class that a click adds."""

    invitation: str
    classes: Sequence[str]
    undo: Sequence[Action]
    training: str
    held_out: str
    shading: str
    title: str = ""
    tabs: Sequence[Tab] = ()
    kind: str = "key"
