"""Your data: bring a table, see how it was read, correct that, and walk through it."""

from html import escape
from pathlib import Path
from time import monotonic

import streamlit as st

from boostscope.datasets import Table
from boostscope.datasets.limits import LIMITS
from boostscope.pages import navigation
from boostscope.pages.data_choices import kind_choice, main_choices, more_choices
from boostscope.pages.data_desk import Desk, desk_of, put_on_desk
from boostscope.pages.data_preview import note_list, preview_table
from boostscope.pages.data_ways import WAYS
from boostscope.pages.language import mark_language
from boostscope.pages.markup import sentence, tag
from boostscope.pages.visitor import keep
from boostscope.problem import Problem
from boostscope.runs.links import run_query
from boostscope.runs.run import Run
from boostscope.runs.shelves import HOURS_KEPT, under_its_fingerprint
from boostscope.story.inspection import headline, summary_of
from boostscope.wording import text

SECONDS_BETWEEN_UPDATES = 0.15


def show(awaited: str = "") -> None:
    """`awaited` is the fingerprint of a table that a link is waiting for."""
    st.html(Path(__file__).with_suffix(".css"))
    if awaited:
        # That page has no row of links, whose language switch does this.
        mark_language()
    bringing, looking = st.columns([2, 5], gap="medium")
    with bringing:
        names = {way: text(f"data.ways.{way}") for way in WAYS}
        way = st.segmented_control(
            text("data.way"),
            names,
            format_func=names.__getitem__,
            default="file",
            required=True,
            label_visibility="collapsed",
            width="stretch",
            key="way",
        )
        WAYS[way]()
        st.caption(text("reading.limits.all", **LIMITS))
        st.caption(text("data.privacy", hours=HOURS_KEPT))
    with looking:
        if desk := desk_of(way):
            look_at(desk, way, awaited)
        elif not awaited:
            welcome = tag("h2", text("data.welcome")) + tag("p", text("data.welcome_more"))
            st.html(tag("div", welcome, "welcome"))


def look_at(desk: Desk, way: str, awaited: str) -> None:
    is_new = desk.source is None
    read_with_progress(desk)
    if awaited and is_new:
        desk.find_target(awaited)
    put_on_desk(way, desk)
    result = desk.result
    if result and awaited and under_its_fingerprint(result.table).name == awaited:
        walk_through(result.table)

    with st.container(horizontal=True, vertical_alignment="center", key="verdict"):
        verdict = headline(summary_of(result.table)) if result else desk.problem
        look, role = ("", "status") if result else ("refusal", "alert")
        st.html(tag("b", escape(desk.name), "file-name") + sentence(verdict, look, role))
        is_started = st.button(text("data.start"), type="primary", disabled=not result)
    if result and is_started:
        walk_through(result.table)
    if result and awaited:
        st.html(sentence(text("data.not_awaited"), "refusal"))

    preview = result.preview if result else desk.preview
    if preview:
        with st.container(horizontal=True, vertical_alignment="bottom", key="choices"):
            main_choices(desk, preview)
    with st.container(horizontal=True, vertical_alignment="bottom", key="kinds"):
        if preview:
            kind_choice(desk, preview)
        with st.popover(text("data.more")):
            more_choices(desk)
    if preview:
        st.html(
            preview_table(preview, result) + note_list(result.notes if result else preview.notes)
        )


def read_with_progress(desk: Desk) -> None:
    bar, last = st.empty(), monotonic()

    def progress(key: str, done: float) -> None:
        nonlocal last
        if monotonic() - last > SECONDS_BETWEEN_UPDATES or not done:
            bar.progress(done, text(key))
            last = monotonic()

    desk.read(progress)
    bar.empty()


def walk_through(table: Table) -> None:
    try:
        query = run_query(Run.of(keep(table)))
    except Problem as problem:
        st.html(sentence(problem, "refusal", "alert"))
    else:
        navigation.open_page(navigation.HOME, query)
