"""What an experiment reports, and the stopwatch that the timed ones share."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from time import perf_counter

REPEATS = 7
MILLISECONDS, NANOSECONDS = 1e3, 1e9
MEGABYTE = 10**6


@dataclass(frozen=True)
class Reading:
    """One measurement of one side, at one point of the experiment's axis."""

    side: str
    at: float
    value: float
    # Whether the side's answer was the right one.
    agrees: bool = True
    # Anything else that the experiment saw while it measured.
    detail: object = None


Readings = Generator[Reading, None, None]


def take_turns(
    at: float,
    sides: Mapping[str, Callable[[], object]],
    expected: object,
    units_a_second: float = MILLISECONDS,
) -> Readings:
    """Times the sides in turn, so that a busy moment of the computer falls on all of them."""
    for run in sides.values():
        run()  # The first call may compile, and it meets cold memory.
    for _ in range(REPEATS):
        for side, run in sides.items():
            start = perf_counter()
            answer = run()
            seconds = perf_counter() - start
            yield Reading(side, at, seconds * units_a_second, answer == expected)
