"""Shares large jobs among threads. Work is divided so that no sum depends on their number."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple, TypeVar

Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Waking a thread takes about as long as visiting this many cells of a table.
CELLS_PER_THREAD = 150_000

_pool = ThreadPoolExecutor(CORES, thread_name_prefix="boostscope-engine")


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
    """Runs every part of a job at once. The calling thread takes the first."""
    if parts == 1:
        return [job(WHOLE)]
    others = [_pool.submit(job, Part(number, parts)) for number in range(1, parts)]
    try:
        mine = job(Part(0, parts))
    except BaseException:
        wait(others)
        raise
    return [mine, *(other.result() for other in others)]


def share(job: Callable[[int, int], Result], size: int, threads: int) -> list[Result]:
    """Calls `job(start, end)` on stretches that cover range(size), one for each thread."""
    if threads == 1 or size < 2:
        return [job(0, size)]
    return run_parts(lambda part: job(*part.of(size)), min(threads, size))
