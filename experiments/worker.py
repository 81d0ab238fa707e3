"""One process that does long work a job at a time, so that the server stays free for stepping."""

import os
import pickle
import secrets
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Condition, Event, Thread, Timer
from typing import Any, Literal

from cachetools import LRUCache

from boostscope.experiments import worker_process
from boostscope.experiments.worker_process import END, STOP, Work
from boostscope.problem import Problem

MOST_SECONDS = 120
MOST_WAITING = 100
JOBS_KEPT = 500
# Work that does not yield this soon after Stop is ended along with its process.
SECONDS_TO_STOP = 3
State = Literal["waiting", "running", "done", "stopped", "failed"]


@dataclass(eq=False)
class Job:
    owner: str
    # Says what the work is about, so that a ticket never shows results beside other settings.
    subject: str
    ticket: str = field(default_factory=lambda: secrets.token_hex(8))
    state: State = "waiting"
    # All that the work has yielded so far.
    results: list[Any] = field(default_factory=list)
    problem: Problem | None = None
    ended: Event = field(default_factory=Event)

    def end(self, state: State) -> None:
        self.state = state
        self.ended.set()


class Worker:
    def __init__(self, most_seconds: float = MOST_SECONDS) -> None:
        self.most_seconds = most_seconds
        self.jobs: LRUCache[str, Job] = LRUCache(JOBS_KEPT)
        self.queue: deque[tuple[Job, bytes]] = deque()
        self.current: Job | None = None
        self.is_stopping = False
        self.process: subprocess.Popen[bytes] | None = None
        self.guard = Condition()
        Thread(target=self._serve, daemon=True).start()

    def submit(self, owner: str, subject: str, work: Work) -> Job:
        """Queues the work. An owner has one job at a time, so any earlier one is stopped."""
        order = pickle.dumps(work)
        with self.guard:
            self.stop(owner)
            if len(self.queue) >= MOST_WAITING:
                raise Problem("jobs.problems.busy", limit=MOST_WAITING)
            job = Job(owner, subject)
            self.jobs[job.ticket] = job
            self.queue.append((job, order))
            self.guard.notify()
            return job

    def find(self, ticket: str, subject: str) -> Job | None:
        with self.guard:
            job = self.jobs.get(ticket)
        return job if job and job.subject == subject else None

    def jobs_before(self, job: Job) -> int:
        with self.guard:
            line = [*filter(None, [self.current]), *(other for other, _ in self.queue)]
            return line.index(job) if job in line else 0

    def stop(self, owner: str) -> None:
        """Stops the owner's job, if there is one. It keeps its results so far."""
        with self.guard:
            for entry in [entry for entry in self.queue if entry[0].owner == owner]:
                self.queue.remove(entry)
                entry[0].end("stopped")
            if self.current and self.current.owner == owner:
                self._interrupt(self.current)

    def close(self) -> None:
        """Ends the process. The next job starts another."""
        with self.guard:
            if self.process and self.current:
                # Its pipes are being read. The reader closes them.
                self.process.kill()
            else:
                self._discard_process()

    def _discard_process(self) -> None:
        with self.guard:
            if process := self.process:
                self.process = None
                process.kill()
                with suppress(OSError), process:
                    pass  # Leaving the block closes its pipes and waits for it.

    def _interrupt(self, job: Job, problem: Problem | None = None) -> None:
        def kill() -> None:
            with self.guard:
                if self.current is job and self.process:
                    self.process.kill()

        with self.guard:
            if self.current is job and not self.is_stopping:
                self.is_stopping, job.problem = True, problem
                self._send(STOP)
                after(SECONDS_TO_STOP, kill)

    def _send(self, message: bytes) -> None:
        if self.process and self.process.stdin:
            # A process that has died is noticed by the reader of its reports.
            with suppress(OSError):
                pickle.dump(message, self.process.stdin)
                self.process.stdin.flush()

    def _started_process(self) -> subprocess.Popen[bytes]:
        if self.process is None or self.process.poll() is not None:
            self._discard_process()
            # Not multiprocessing, which would run the server's main script again in the child.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", worker_process.__name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )
        return self.process

    def _serve(self) -> None:
        while True:
            with self.guard:
                self.guard.wait_for(lambda: self.queue)
                job, order = self.queue.popleft()
                self.current, job.state = job, "running"
            self._run(job, order)
            # The order holds rows, which must not outlive their table.
            del order

    def _run(self, job: Job, order: bytes) -> None:
        too_long = Problem("jobs.problems.too_long", seconds=self.most_seconds)
        deadline = after(self.most_seconds, lambda: self._interrupt(job, too_long))
        try:
            with self.guard:
                process = self._started_process()
                self._send(order)
                if self.is_stopping:
                    self._send(STOP)
            assert process.stdout
            while (report := pickle.load(process.stdout))[0] != END:
                job.results.append(report[1])
            job.problem = job.problem or report[1]
        except (EOFError, OSError, pickle.PickleError):
            self._discard_process()
            if not self.is_stopping:
                job.problem = Problem("jobs.problems.crashed")
        deadline.cancel()
        with self.guard:
            job.end("failed" if job.problem else "stopped" if self.is_stopping else "done")
            self.current, self.is_stopping = None, False


def after(seconds: float, action: Callable[[], None]) -> Timer:
    timer = Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer


WORKER = Worker()
