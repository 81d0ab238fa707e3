"""Shares large jobs among threads. Work is divided so that no sum depends on their number."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from boostscope.engine.workers import CORES, CREW

Result = TypeVar("Result")

# A part of a job must visit this many cells of a table to be worth handing over.
CELLS_PER_THREAD = 40_000


def thread_count(nthread: int, cells: int) -> int:
    """How many threads a job of this size deserves. An `nthread` of 0 or -1 means every core."""
    return max(1, min(nthread if nthread > 0 else CORES, cells // CELLS_PER_THREAD))


class Part(NamedTuple):
    """One thread's part of a job."""

    number: int
    parts: int

    def of(self, size: int) -> tuple[int, int]:
        """This part's stretch of range(size)."""
        return size * self.number // self.parts, size * (self.number + 1) // self.parts


WHOLE = Part(0, 1)


def run_parts(job: Callable[[Part], Result], parts: int) -> list[Result]:
    """Runs every part of a job at once. The calling thread takes those that find no worker."""
    if parts == 1:
        return [job(WHOLE)]
    workers = CREW.borrow(parts - 1)
    own = parts - len(workers)
    pending = [w.start(partial(job, Part(number, parts))) for number, w in enumerate(workers, own)]
    try:
        results = [job(Part(number, parts)) for number in range(own)]
    finally:
        try:
            outcomes = [ticket.outcome() for ticket in pending]
        finally:
            CREW.give_back(workers)
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            raise outcome
    return results + outcomes


def share(job: Callable[[int, int], Result], size: int, threads: int) -> list[Result]:
    """Calls `job(start, end)` on stretches that cover range(size), one for each thread."""
    if threads == 1 or size < 2:
        return [job(0, size)]
    return run_parts(lambda part: job(*part.of(size)), min(threads, size))
