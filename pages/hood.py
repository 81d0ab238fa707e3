"""Under the hood: the player, and above it the progress of the experiment that is running."""

from dataclasses import replace

import streamlit as st

from boostscope.experiments.systems.catalogue import EXPERIMENTS
from boostscope.pages import address
from boostscope.pages.jobs import show_progress, start_job
from boostscope.pages.player_component import Request, show_player
from boostscope.problem import Problem
from boostscope.story.hood.book import RUNNING, job_in


def show() -> None:
    link = address.current_link()
    name = link.own.get(RUNNING, "")
    job = job_in(link, name)
    # The bar has a place of its own: anything inserted above the player would remount it.
    with st.empty():
        if job and not job.ended.is_set():
            show_progress(job, EXPERIMENTS[name].total)
        elif name:
            # The player fetches its scenes afresh when its link changes.
            link = replace(link, own={key: link.own[key] for key in link.own if key != RUNNING})
            address.write(link)
    show_player(link, on_request, host="hood/host")


def on_request(request: Request) -> None:
    if (name := request.get("experiment", "")) in EXPERIMENTS:
        try:
            job = start_job(name, EXPERIMENTS[name].run)
        except Problem as problem:
            address.tell(str(problem))
        else:
            address.change_own({name: job.ticket, RUNNING: name})
