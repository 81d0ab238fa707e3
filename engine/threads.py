"""Shares large jobs among threads. Work is divided so that no sum depends on their number."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Waking a thread takes about as long as visiting this many cells of a table.
CELLS_PER_THREAD = 150_000

_pool = ThreadPoolExecutor(CORES, thread_name_prefix="boostscope-engine")


def thread_count(nthread: int, cells: int) -> int:
    """How many threads a job of this size deserves. An `nthread` of 0 or -1 means every core."""
    return max(1, min(nthread if nthread > 0 else CORES, cells // CELLS_PER_THREAD))


def spans(count: int, parts: int) -> list[tuple[int, int]]:
    """Cuts range(count) into at most `parts` stretches of nearly equal length."""
    parts = max(1, min(parts, count))
    return [(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


def run_all(job: Callable[..., Result], tasks: Sequence[tuple[object, ...]]) -> list[Result]:
    """Calls `job(*task)` for every task at once. The calling thread takes the first."""
    if len(tasks) == 1:
        return [job(*tasks[0])]
    others = [_pool.submit(job, *task) for task in tasks[1:]]
    try:
        mine = job(*tasks[0])
    except BaseException:
        wait(others)
        raise
    return [mine, *(other.result() for other in others)]


def share(job: Callable[[int, int], Result], count: int, threads: int) -> list[Result]:
    """Calls `job(start, end)` on stretches that cover range(count), one for each thread."""
    return [job(0, count)] if threads == 1 else run_all(job, spans(count, threads))
