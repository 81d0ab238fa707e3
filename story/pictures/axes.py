"""Axes with round ticks."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from boostscope.story.numbers import show_setting
from boostscope.story.panels import Axis


def finite_ends(part: ArrayLike) -> tuple[float, ...]:
    values = np.asarray(part)
    if values.size == 0:
        return ()
    # On a short array, argmin is several times as quick as min.
    low, high = float(values.item(values.argmin())), float(values.item(values.argmax()))
    if math.isfinite(low) and math.isfinite(high):
        return low, high
    return finite_ends(values[np.isfinite(values)])


def extent(*series: ArrayLike) -> tuple[float, float]:
    """The lowest and highest finite value, moved apart if they are the same."""
    ends = [end for part in series for end in finite_ends(part)]
    if not ends:
        return -1.0, 1.0
    low, high = min(ends), max(ends)
    if high - low > 1e-6 * max(abs(low), abs(high)):
        return low, high
    reach = abs(high) / 2 or 1.0
    return low - reach, high + reach


def round_ticks(low: float, high: float, most: int, whole: bool) -> list[tuple[float, str]]:
    rough = (high - low) / most
    power = 10 ** math.floor(math.log10(rough))
    spacing = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    if whole:
        spacing = max(spacing, 1)
    multiples = range(math.ceil(low / spacing), math.floor(high / spacing) + 1)
    return [(float(multiple * spacing), show_setting(multiple * spacing)) for multiple in multiples]


def number_axis(
    label: str,
    *series: ArrayLike,
    margins: tuple[float, float] = (0.08, 0.08),
    most_ticks: int = 8,
    whole: bool = False,
) -> Axis:
    """An axis over all the series, with a share of their range to spare at each end."""
    low, high = extent(*series)
    domain = (low - margins[0] * (high - low), high + margins[1] * (high - low))
    return Axis(domain, round_ticks(*domain, most_ticks, whole) if most_ticks else [], label)


def slot_axis(
    names: Sequence[str], label: str = "", *, downward: bool = False, most_names: int = 16
) -> Axis:
    """An axis with one slot for each name, at 0, 1, 2..."""
    ends = (-0.6, len(names) - 0.4)
    ticks = list(enumerate(names)) if len(names) <= most_names else []
    return Axis(ends[::-1] if downward else ends, ticks, label, grid=False)
