"""Threads that stay awake between the short jobs of one tree.

A level of a tree can take less time than waking a sleeping thread. So each side of a hand-over
watches a counter for a moment before it sleeps. The counters are only hints: jobs and results
travel through ordinary queues.
"""

import os
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

import numpy as np

from boostscope.engine.compiling import Array, kernel
from boostscope.engine.machine import settle

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
POSTED, DONE = 0, 16  # Far enough apart to lie in different cache lines.
PATIENCE = 50_000  # Glances at a counter before sleeping: well under a millisecond.
HEAD_START = 1500  # Lets the caller reach its kernel and release Python's lock first.


@kernel
def _await_result(counters: Array, ticket: int) -> None:
    for _ in range(PATIENCE):
        settle()
        if counters[DONE] >= ticket:
            return


@kernel
def _await_job(counters: Array, finished: int) -> None:
    counters[DONE] = finished
    sightings = 0  # A loop that only waited, reading nothing, would be removed by the compiler.
    for _ in range(PATIENCE):
        settle()
        sightings += counters[POSTED] > finished
        if sightings > HEAD_START:
            return


class Ticket:
    """A job that runs once, in whichever thread gets to it first."""

    def __init__(self, job: Callable[[], Any], counters: Array, number: int) -> None:
        self._jobs, self._counters, self.number = [job], counters, number
        self._outcome: SimpleQueue[Any] = SimpleQueue()

    def try_to_run(self) -> bool:
        try:
            job = self._jobs.pop()
        except IndexError:
            return False
        try:
            self._outcome.put(job())
        except BaseException as error:
            self._outcome.put(error)
        return True

    def outcome(self) -> Any:
        """The job's result or exception. On a busy computer the caller may end up doing it."""
        if not self.try_to_run():
            _await_result(self._counters, self.number)
        return self._outcome.get()


class Worker:
    def __init__(self) -> None:
        self._counters = np.zeros(2 * DONE, np.int64)
        self._tickets: SimpleQueue[Ticket] = SimpleQueue()
        threading.Thread(target=self._serve, name="boostscope-engine", daemon=True).start()

    def start(self, job: Callable[[], Any]) -> Ticket:
        ticket = Ticket(job, self._counters, int(self._counters[POSTED]) + 1)
        self._tickets.put(ticket)
        self._counters[POSTED] = ticket.number
        return ticket

    def _serve(self) -> None:
        while True:
            ticket = self._tickets.get()
            if ticket.try_to_run():  # A worker that came too late has no core to spare: it sleeps.
                _await_job(self._counters, ticket.number)
            del ticket  # It may hold a large result.


class Crew:
    """One worker for each further core, started when first needed and shared by all callers."""

    def __init__(self) -> None:
        self.reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.reset)

    def reset(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._unstarted = max(CORES - 1, 1)

    def borrow(self, most: int) -> list[Worker]:
        """As many as are free. Callers who come later do their own work."""
        with self._lock:
            while len(self._idle) < most and self._unstarted:
                self._idle.append(Worker())
                self._unstarted -= 1
            lent, self._idle = self._idle[:most], self._idle[most:]
        return lent

    def give_back(self, workers: list[Worker]) -> None:
        with self._lock:
            self._idle = workers + self._idle


CREW = Crew()
