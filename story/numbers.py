"""How numbers are written. The player formats nothing: every digit on screen comes from here."""

import math
from functools import cached_property, lru_cache
from typing import SupportsFloat

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boostscope.wording import template, text

SIGNIFICANT_DIGITS = 4
FEWEST_DECIMALS = 2
PLAIN_SIZES = (1e-5, 1e9)
# The engine works in float32, so −8.39999962 is its way of saying −8.4.
FLOAT32_NOISE = 3e-7
NEARLY_ONE = 0.99995
# Hand calculation rounds a final 5 upwards; Python would round it to even.
HALVES_UP = 1 + 1e-12
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
NO_NUMBER = "–"
# A column up to this long is written out once, for all the steps that show some of it.
MOST_WRITTEN_AHEAD = 1000


def typeset(digits: str) -> str:
    """Python's spelling of a number, with a true minus and a power of ten."""
    if "e" not in digits:
        return digits.replace("-", "−")
    mantissa, exponent = digits.split("e")
    return f"{typeset(mantissa)}×10{str(int(exponent)).translate(SUPERSCRIPTS)}"


def decimals_for(size: float) -> int:
    return max(FEWEST_DECIMALS, SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(size)))


def show(number: SupportsFloat) -> str:
    """Four digits and at least two decimals. Trailing zeros stay only on a rounded number."""
    return digits_of(float(number))


# Neighbouring steps, and runs that differ in one setting, show mostly the same numbers.
@lru_cache(maxsize=2**14)
def digits_of(value: float) -> str:
    size = abs(value)
    if not PLAIN_SIZES[0] <= size < PLAIN_SIZES[1]:
        return typeset(f"{value + 0.0:.3g}") if math.isfinite(value) else NO_NUMBER
    decimals = decimals_for(size)
    if NEARLY_ONE <= value < 1 - FLOAT32_NOISE:
        # A probability must not read 1.0000 where 1 − p is still at work.
        decimals = 1 - math.floor(math.log10(1 - value))
    digits = f"{value * HALVES_UP:.{decimals}f}"
    if abs(float(digits) - value) <= FLOAT32_NOISE * size:
        digits = digits.rstrip("0").rstrip(".")
    return digits.replace("-", "−")


def show_each(values: ArrayLike) -> list[str]:
    return list(map(digits_of, np.asarray(values, dtype=np.float64).tolist()))


def show_signed(number: SupportsFloat) -> str:
    return f"+{show(number)}" if float(number) > 0 else show(number)


@lru_cache(maxsize=2**10)
def show_setting(number: float) -> str:
    """A setting as it was typed."""
    return typeset(f"{number + 0.0:.8g}")


def show_cell(value: np.float32) -> str:
    """A table's own value, with the digits that tell it from every other float32."""
    if np.isnan(value):
        return text("labels.missing")
    if value == 0 or PLAIN_SIZES[0] <= abs(value) < PLAIN_SIZES[1]:
        return typeset(np.format_float_positional(value + np.float32(0), trim="-"))
    return typeset(np.format_float_scientific(value, trim="-"))


def show_thresholds(thresholds: ArrayLike, sorted_values: NDArray[np.float32]) -> list[str]:
    """Each threshold in few digits, but enough to part the values just as the engine does."""
    exact = np.asarray(thresholds, dtype=np.float32)
    short = [f"{value:.6g}" for value in exact.tolist()]
    as_read = np.array(short, dtype=np.float32)
    misleads = sorted_values.searchsorted(as_read) != sorted_values.searchsorted(exact)
    return [
        show_cell(exact[at]) if misleading or "e" in digits else typeset(digits)
        for at, (digits, misleading) in enumerate(zip(short, misleads.tolist(), strict=True))
    ]


def without_noise(sums: ArrayLike, size_of_terms: float) -> NDArray[np.float64]:
    """Zero for a sum that differs from it only by the float32 rounding of its terms."""
    values = np.asarray(sums, dtype=np.float64)
    return np.where(np.abs(values) <= FLOAT32_NOISE * size_of_terms, 0.0, values)


def surviving_digits(differences: ArrayLike, size_of_terms: float) -> NDArray[np.float64]:
    """Drops the digits of a float32 difference that are only the rounding of its large terms.

    On three students the library's gain of 0.667969 is 0.6667 by hand; both are 0.67.
    """
    values = np.asarray(differences, dtype=np.float64)
    if not 0 < size_of_terms < math.inf:
        return values
    decimals = math.floor(-math.log10(FLOAT32_NOISE * size_of_terms))
    would_show = decimals <= FEWEST_DECIMALS or np.abs(values) < 10.0 ** (
        SIGNIFICANT_DIGITS - 1 - decimals
    )
    return np.where(would_show, values.round(decimals), values)


def shared_decimals(values: NDArray[np.float64]) -> int | None:
    """The decimals that suit a whole column, or None if it needs powers of ten."""
    sample = values[:: max(1, len(values) // 1000)]
    sizes = np.sort(np.abs(sample[sample != 0]))
    if len(sizes) == 0:
        return 0
    typical = float(sizes[len(sizes) * 3 // 4])
    if not (PLAIN_SIZES[0] <= typical and sizes[-1] < PLAIN_SIZES[1]):
        return None
    most = decimals_for(typical)

    def are_exact(some: NDArray[np.float64], decimals: int) -> bool:
        return bool((np.abs(some.round(decimals) - some) <= FLOAT32_NOISE * np.abs(some)).all())

    # The sample settles most columns, without a pass over all of a long one.
    if not are_exact(sample, most - 1):
        return most
    return next((d for d in range(most) if are_exact(sample, d) and are_exact(values, d)), most)


class NumberColumn:
    """Values that are written with the same decimals, so that they line up in a table."""

    def __init__(self, values: ArrayLike) -> None:
        self.values = np.asarray(values, dtype=np.float64)

    @cached_property
    def decimals(self) -> int | None:
        return shared_decimals(self.values)

    def written(self, values: NDArray[np.float64]) -> NDArray[np.object_]:
        # Rows in the same leaves have the same numbers, so each is written only once.
        distinct, which = np.unique(values, return_inverse=True)
        if self.decimals is None:
            return np.array(show_each(distinct), dtype=object)[which]
        # Adding 0.0 turns a rounded −0 into 0.
        rounded = (distinct * HALVES_UP).round(self.decimals) + 0.0
        line = f"%.{self.decimals}f " * len(rounded) % tuple(rounded.tolist())
        return np.array(line.replace("-", "−").split(), dtype=object)[which]

    @cached_property
    def all_written(self) -> NDArray[np.object_]:
        return self.written(self.values)

    def at(self, rows: ArrayLike) -> list[str]:
        lines = np.asarray(rows, dtype=np.intp)
        is_short = len(self.values) <= MOST_WRITTEN_AHEAD
        cells = self.all_written[lines] if is_short else self.written(self.values[lines])
        return list(cells.tolist())

    def __getitem__(self, row: int) -> str:
        return self.at([row])[0]


def count_of(noun: str, count: int) -> str:
    """Such as "1 row" or "12 rows"."""
    return counts_of(noun, [count])[0]


def counts_of(noun: str, counts: list[int]) -> list[str]:
    one, many = template(f"counts.{noun}.one"), template(f"counts.{noun}.many")
    return [counted(one if count == 1 else many, count) for count in counts]


@lru_cache(maxsize=2**11)
def counted(words: str, count: int) -> str:
    return words.replace("{count}", f"{count:,}")
