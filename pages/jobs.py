"""Starts long work in the worker process, and shows its progress with a way to stop it."""

import secrets
from collections.abc import Callable

import streamlit as st

from boostscope.experiments.worker import WORKER, Job
from boostscope.experiments.worker_process import Work
from boostscope.pages.language import speak_visitors_language
from boostscope.pages.visitor import current_visitor
from boostscope.wording import text

SECONDS_BETWEEN_LOOKS = 0.4


def owner() -> str:
    """The visitor or, where the browser refuses the cookie, this tab."""
    return current_visitor() or str(st.session_state.setdefault("owner", secrets.token_hex(16)))


def start_job(subject: str, work: Work) -> Job:
    """Stops the visitor's earlier job. Raises a Problem if too many are waiting."""
    return WORKER.submit(owner(), subject, work)


def show_progress(
    job: Job, total: int, meanwhile: Callable[[], None] = lambda: None, uncounted: int = 0
) -> None:
    """A bar that counts the job's results towards `total`. When the job ends, the page reruns.

    Only the bar and what `meanwhile` draws under it are redrawn until then. The first
    `uncounted` results are no part of the total.
    """

    @st.fragment(run_every=SECONDS_BETWEEN_LOOKS)
    def progress() -> None:
        speak_visitors_language()
        if job.ended.is_set():
            st.rerun()
        done = max(0, min(len(job.results) - uncounted, total))
        if job.state == "waiting":
            caption = text("jobs.waiting", count=WORKER.jobs_before(job))
        else:
            caption = text("jobs.running", done=done, total=total)
        with st.container(horizontal=True, vertical_alignment="center", key="progress"):
            st.progress(done / max(total, 1), caption)
            st.button(text("jobs.stop"), key="stop", on_click=WORKER.stop, args=(job.owner,))
        meanwhile()

    if not job.ended.is_set():
        progress()
