"""Shares a chain of short jobs among threads, which stay inside one compiled call each.

The latest job is posted on a *board*. It has one part for each *member* of the team, and whoever
finishes the last part plans the next job. Member 0 also takes the parts that nobody has claimed, so
on a busy computer it does everything itself and never waits for a thread to arrive.
"""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from boostscope.engine.compiling import Array, aligned_empty, pasted
from boostscope.engine.machine import count_up, raise_to, settle
from boostscope.engine.threads import Part, run_parts
from boostscope.engine.workers import PATIENCE

# What to do, and to which nodes: (kind, first, last).
Job = tuple[int, int, int]
OVER = -1  # The kind of job that ends the chain.

# A board begins with a row for each part, which holds the number of the job that last claimed it.
# Then comes a count of all the parts done, and a notice of the latest job. Jobs count from 1.
TALLY, NOTICE = -2, -1
KIND, FIRST, LAST, NUMBER, IS_OVER = range(5)
ROW_LENGTH = 16  # No two rows share a cache line.
NAP_SECONDS = 1e-4


def new_board(members: int) -> Array:
    return aligned_empty((members + 2, ROW_LENGTH), np.int64)


def run_team(member: Callable[[int], None], board: Array, first_job: Job) -> int:
    """Runs `member(number)`, a kernel that calls `take_part`. Returns the final job's `last`."""
    board[:] = 0
    notice = board[NOTICE]
    notice[:IS_OVER] = *first_job, 1

    def attend(part: Part) -> None:
        try:
            member(part.number)
            while not notice[IS_OVER]:
                time.sleep(NAP_SECONDS)  # Another member may be waiting for this very core.
                member(part.number)
        finally:
            notice[IS_OVER] = True  # After an interruption, the others must not wait for ever.

    run_parts(attend, len(board) - 2)
    return int(notice[LAST])


@pasted
def take_part(
    work: Callable[[Any, Job, int], None],
    plan: Callable[[Any, Job], Job],
    arrays: Any,
    board: Array,
    member: int,
) -> None:
    """Works until the chain ends, or until no job has come for a while."""
    notice, parts = board[NOTICE], len(board) - 2
    seen = glances = 0
    while glances < PATIENCE and not notice[IS_OVER]:
        settle()
        number, glances = notice[NUMBER], glances + 1
        if number == seen:
            continue
        seen, glances = number, 0
        for part in range(member, member + 1 if member else parts):
            if not raise_to(board[part], number):
                continue
            job = notice[KIND], notice[FIRST], notice[LAST]
            work(arrays, job, part)
            if count_up(board[TALLY]) == number * parts:
                notice[KIND], notice[FIRST], notice[LAST] = plan(arrays, job)
                settle()  # Whoever sees the new number must also see the job.
                if notice[KIND] == OVER:
                    notice[IS_OVER] = True
                else:
                    notice[NUMBER] = number + 1
