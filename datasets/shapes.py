"""Generated curves and regions for the playground. The same settings give the same points."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from boostscope.datasets.table import (
    FOR_NUMBERS,
    Column,
    Table,
    hold_out_a_third,
    named_column,
    rows_from,
)
from boostscope.wording import text

Values = NDArray[np.float64]
Places = NDArray[np.inexact]
# Given a source of chance, a size and a noise: a column for each feature, then the target.
Recipe = Callable[[np.random.RandomState, int, float], list[Values]]

CLASSES = ("circle", "triangle", "square")
USUAL_NOISE = 0.2
# Few enough decimals that a point can be copied to a blackboard.
DECIMALS = 2
ONE_OUTLIER_IN = 15


def wave(chance: np.random.RandomState, size: int, noise: float) -> list[Values]:
    x = chance.uniform(0, 10, size)
    return [x, np.sin(x) + noise * chance.normal(size=size)]


def steps(chance: np.random.RandomState, size: int, noise: float) -> list[Values]:
    x = chance.uniform(0, 10, size)
    heights = np.array([0.0, 1.5, 0.5, 2.0])[np.digitize(x, [2.5, 5, 7.5])]
    return [x, heights + noise * chance.normal(size=size)]


def spikes(chance: np.random.RandomState, size: int, noise: float) -> list[Values]:
    x = chance.uniform(0, 10, size)
    y = 0.3 * x + noise * chance.normal(size=size)
    outliers = y[::ONE_OUTLIER_IN]
    outliers += chance.choice([-1, 1], len(outliers)) * chance.uniform(2, 3.5, len(outliers))
    return [x, y]


def taking_turns(size: int, classes: int) -> Values:
    return np.arange(size, dtype=np.float64) % classes


def scattered(chance: np.random.RandomState, places: Places, spread: float) -> list[Values]:
    """The two coordinates of places in the complex plane, each moved by chance."""
    return [part + spread * chance.normal(size=len(places)) for part in (places.real, places.imag)]


def moons(chance: np.random.RandomState, size: int, noise: float) -> list[Values]:
    y = taking_turns(size, 2)
    upper_moon = np.exp(1j * chance.uniform(0, np.pi, size)) - (0.5 + 0.25j)
    return [*scattered(chance, upper_moon * (1 - 2 * y), noise), y]


def circles(chance: np.random.RandomState, size: int, noise: float) -> list[Values]:
    y = taking_turns(size, 2)
    rings = (1.5 - 0.9 * y) * np.exp(1j * chance.uniform(0, 2 * np.pi, size))
    return [*scattered(chance, rings, noise), y]


def xor(chance: np.random.RandomState, size: int, noise: float) -> list[Values]:
    across, up = chance.uniform(-2, 2, (2, size))
    return [*scattered(chance, across + 1j * up, noise), 1.0 * (across * up < 0)]


def spiral(chance: np.random.RandomState, size: int, noise: float) -> list[Values]:
    y = taking_turns(size, 2)
    # The root spreads the points evenly along an arm, whose outer turns are longer.
    along = np.sqrt(chance.uniform(0.01, 1, size))
    arms = 3 * along * np.exp(1j * np.pi * (3 * along + y))
    return [*scattered(chance, arms, noise * 0.7), y]


def blobs(chance: np.random.RandomState, size: int, noise: float) -> list[Values]:
    y = taking_turns(size, 3)
    centres = np.exp(1j * np.pi * (0.5 + 2 * y / 3))
    return [*scattered(chance, centres, 0.25 + noise), y]


@dataclass(frozen=True)
class Shape:
    recipe: Recipe
    # None for a curve, whose target is a number.
    classes: int | None = None

    @property
    def columns(self) -> list[Column]:
        if not self.classes:
            return [named_column("x"), named_column("y")]
        marker = named_column("marker", *CLASSES[: self.classes])
        return [named_column("x1"), named_column("x2"), marker]

    @property
    def objectives(self) -> tuple[str, ...]:
        if not self.classes:
            return FOR_NUMBERS
        return ("binary:logistic",) if self.classes == 2 else ("multi:softprob",)

    @property
    def usual_size(self) -> int:
        return 300 if self.classes else 150

    def table(self, size: int, noise: float, missing_share: float) -> Table:
        # Unlike the newer generators, RandomState promises the same numbers in every release.
        chance = np.random.RandomState(1)
        cells = np.column_stack(self.recipe(chance, size, noise)).round(DECIMALS) + 0.0
        features = cells[:, :-1]
        features[chance.uniform(size=features.shape) < missing_share] = np.nan
        training, held_out = hold_out_a_third(rows_from(cells))
        name, (*columns, target) = self.recipe.__name__, self.columns
        return Table(
            name=name,
            title=text(f"tables.{name}.title"),
            about=text(f"tables.{name}.about"),
            features=tuple(columns),
            target=target,
            training=training,
            held_out=held_out,
            objectives=self.objectives,
            settings={
                "tree_method": "exact",
                "max_depth": 3,
                "rounds": 50,
                "size": self.usual_size,
                "noise": USUAL_NOISE,
            },
            generate=self.table,
        )


CURVES = [Shape(wave), Shape(steps), Shape(spikes)]
REGIONS = [Shape(moons, 2), Shape(circles, 2), Shape(xor, 2), Shape(spiral, 2), Shape(blobs, 3)]
SHAPES: dict[str, Callable[[], Table]] = {
    shape.recipe.__name__: partial(shape.table, shape.usual_size, USUAL_NOISE, 0.0)
    for shape in CURVES + REGIONS
}
