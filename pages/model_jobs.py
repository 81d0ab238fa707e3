"""Starts a sweep or a selection, shows its progress, and puts its ticket in the link at the end."""

import re

import streamlit as st

from boostscope.experiments.sweep import Range
from boostscope.pages import address
from boostscope.pages.edit_requests import typed_number
from boostscope.pages.jobs import show_progress, start_job
from boostscope.pages.player_component import Request
from boostscope.problem import Problem
from boostscope.runs.run import Run
from boostscope.runs.settings import write_value
from boostscope.story.model import selection, tuning
from boostscope.story.model.scores import FOLDS

RUNNING = "model_job"
# Work that is done this soon needs no progress bar.
SECONDS_OF_PATIENCE = 0.3


def typed_range(run: Run, name: str, typed: str) -> Range:
    """Values are parted by spaces, or by commas if those are not decimal commas."""
    words = [
        word.strip(",")
        for word in re.split(r"[\s;\uff0c\u3001]+", typed.strip())
        if word.strip(",")
    ]
    if len(words) == 1:
        words = words[0].split(",")
    scale = tuning.as_shown(run, name, 1)
    return Range.of(name, [write_value((typed_number(word, name) or 0) / scale) for word in words])


def wishes_of(action: str, fields: Request, run: Run) -> dict[str, str]:
    if action == "select":
        return {selection.KIND: fields.get(selection.KIND, ""), selection.TICKET: ""}
    keys = [key for key in ("first", "second") if fields.get(key)]
    ranges = [typed_range(run, fields[key], fields.get(f"{key}_values", "")) for key in keys]
    if len({each.name for each in ranges}) < len(ranges):
        raise Problem("model_jobs.problems.same_setting")
    return {tuning.SWEEP: " ".join(each.written for each in ranges), tuning.TICKET: ""}


def start(action: str, fields: Request) -> None:
    link = address.current_link()
    try:
        wishes = wishes_of(action, fields, link.run) | {FOLDS: fields.get(FOLDS, "")}
        link = address.with_own(link, wishes)
        plan = selection.plan_of(link) if action == "select" else tuning.plan_of(link)
        work, total = plan.work()
        job = start_job(plan.subject, work)
    except Problem as problem:
        address.tell(str(problem))
        return
    address.change_own(wishes)
    st.session_state[RUNNING] = (
        selection.TICKET if action == "select" else tuning.TICKET,
        job,
        total,
    )
    job.ended.wait(SECONDS_OF_PATIENCE)


def take_results() -> None:
    if RUNNING in st.session_state and st.session_state[RUNNING][1].ended.is_set():
        parameter, job, _ = st.session_state.pop(RUNNING)
        if job.problem:
            address.tell(str(job.problem))
        address.change_own({parameter: job.ticket})


def show_running() -> None:
    if RUNNING in st.session_state:
        _, job, total = st.session_state[RUNNING]
        if job.ended.is_set():
            st.rerun()
        with st.container(key="model-job"):
            show_progress(job, total, uncounted=1)
