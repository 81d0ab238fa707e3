"""Arithmetic written out, as plain text."""

from collections.abc import Iterable

from boostscope.story.numbers import show


def bracketed(number: float) -> str:
    """In brackets where a sign or a power of ten would misread, as before a square."""
    shown = show(number)
    return f"({shown})" if number < 0 or "×" in shown else shown


def written_sum(terms: Iterable[float]) -> str:
    """Such as "5 + (−3) + 2"."""
    first, *others = list(terms) or [0]
    return " + ".join([show(first), *map(bracketed, others)])
