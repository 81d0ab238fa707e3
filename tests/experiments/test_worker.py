"""The worker process: jobs take turns, can be stopped, and cannot take the server down."""

import os
import time
from functools import partial

import pytest

from boostscope.experiments import worker as worker_module
from boostscope.experiments.worker import Worker
from boostscope.problem import Problem
from support import work


@pytest.fixture
def worker():
    started = Worker()
    yield started
    started.close()


def ended(job):
    assert job.ended.wait(60)
    return job


def under_way(job):
    while not job.results:
        assert not job.ended.is_set()
        time.sleep(0.005)
    return job


def test_jobs_run_one_after_another_in_one_other_process(worker):
    counting = worker.submit("ann", "counting", partial(work.count_to, 3))
    first, second = (worker.submit(owner, "", work.process_id) for owner in ("bo", "cy"))
    assert (ended(counting).state, counting.results) == ("done", [1, 2, 3])
    assert ended(first).results == ended(second).results != [os.getpid()]
    assert worker.find(counting.ticket, "counting") is counting
    assert worker.find(counting.ticket, "another subject") is None


def test_stopped_work_keeps_its_results_and_tidies_up(worker, tmp_path):
    endless = under_way(worker.submit("ann", "", partial(work.count_for_ever, tmp_path / "tidy")))
    given_up, waiting = (worker.submit(name, "", partial(work.count_to, 2)) for name in "bc")
    assert worker.jobs_before(waiting) == 2
    worker.stop("b")
    assert (given_up.state, endless.state, worker.jobs_before(waiting)) == ("stopped", "running", 1)
    worker.stop("ann")
    assert (ended(endless).state, endless.results[0]) == ("stopped", 0)
    assert (tmp_path / "tidy").exists()
    assert ended(waiting).results == [1, 2]


def test_a_new_job_replaces_its_owners_last_even_if_that_hangs(worker, monkeypatch):
    monkeypatch.setattr(worker_module, "SECONDS_TO_STOP", 0.05)
    hanging = under_way(worker.submit("ann", "", work.hang))
    assert ended(worker.submit("ann", "", partial(work.count_to, 1))).results == [1]
    assert (hanging.state, hanging.problem) == ("stopped", None)


def test_a_failure_is_told_and_the_next_job_runs(worker, tmp_path):
    refused = ended(worker.submit("ann", "", work.refuse))
    assert (refused.state, str(refused.problem)) == (
        "failed",
        "There is no setting called “depth”.",
    )
    assert ended(worker.submit("ann", "", work.die)).problem.code == "jobs.problems.crashed"
    assert ended(worker.submit("ann", "", partial(work.count_to, 1))).state == "done"
    worker.most_seconds = 0.05
    slow = worker.submit("ann", "", partial(work.count_for_ever, tmp_path / "tidy"))
    assert ended(slow).problem.code == "jobs.problems.too_long"


def test_the_queue_is_bounded(worker, monkeypatch, tmp_path):
    monkeypatch.setattr(worker_module, "MOST_WAITING", 1)
    under_way(worker.submit("ann", "", partial(work.count_for_ever, tmp_path / "tidy")))
    worker.submit("bo", "", work.process_id)
    with pytest.raises(Problem, match="already waiting"):
        worker.submit("cy", "", work.process_id)
    worker.stop("bo")
