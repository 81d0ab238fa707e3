"""An experiment's readings taken together, and the rule that says whether a side has won."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal

from boostscope.experiments.systems.catalogue import Experiment
from boostscope.experiments.systems.readings import Reading

Verdict = Literal["lower", "higher", "unclear"]
# Timings closer than this factor are not told apart, however steady they are.
LEAST_RATIO = 1.05
# A lead this large survives a second lost turn, as when the browser takes a core for a moment.
LARGE_RATIO = 1.25


def compare(ours: Sequence[float], theirs: Sequence[float], least: float = LEAST_RATIO) -> Verdict:
    """A side wins by a clear ratio of medians, in all turns but one or two in seven."""

    def wins(one: Sequence[float], other: Sequence[float]) -> bool:
        lost = sum(mine >= yours for mine, yours in zip(one, other, strict=True))
        is_large = median(other) >= LARGE_RATIO * median(one)
        return 7 * lost <= len(one) * (1 + is_large) and median(other) >= least * median(one)

    return "lower" if wins(ours, theirs) else "higher" if wins(theirs, ours) else "unclear"


@dataclass(frozen=True)
class Outcome:
    experiment: Experiment
    readings: Sequence[Reading] = ()

    @property
    def is_complete(self) -> bool:
        return len(self.readings) == self.experiment.total

    @property
    def agrees(self) -> bool:
        return all(reading.agrees for reading in self.readings)

    def of(self, side: str, at: float) -> list[Reading]:
        return [one for one in self.readings if (one.side, one.at) == (side, at)]

    def values(self, side: str, at: float) -> list[float]:
        return [reading.value for reading in self.of(side, at)]

    def median(self, side: str, at: float) -> float:
        return median(self.values(side, at))

    def typical(self, side: str, at: float) -> Reading:
        """The reading in the middle."""
        readings = sorted(self.of(side, at), key=lambda reading: reading.value)
        return readings[len(readings) // 2]

    def verdict(self, side: str, other: str, at: float) -> Verdict:
        return compare(self.values(side, at), self.values(other, at))
