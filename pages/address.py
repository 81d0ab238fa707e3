"""The visitor's run. It lives in the page's address, so reloading and sharing need nothing more."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from boostscope.problem import Problem
from boostscope.runs.links import Link, read_link, run_query
from boostscope.runs.run import Run
from boostscope.runs.trainings import trained
from boostscope.wording import text

MESSAGES = "messages"
LAST_QUERY = "last_query"


def current_link() -> Link:
    """What the address asks for, or the table's own run if that cannot be trained."""
    link = read_link(st.query_params.to_dict())
    try:
        trained(link.run)
    except Problem as problem:
        return replace(link, run=Run.of(link.run.table), problems=(*link.problems, problem))
    return link


def is_newly_opened() -> bool:
    """True once for each address that came from outside: typed, pasted or gone back to."""
    query = st.query_params.to_dict()
    is_new = bool(query != st.session_state.get(LAST_QUERY))
    st.session_state[LAST_QUERY] = query
    return is_new


def switch_to(run: Run) -> None:
    st.session_state[LAST_QUERY] = query = run_query(run)
    st.query_params.from_dict(query)


def change_settings(values: Mapping[str, object]) -> None:
    try:
        run = current_link().run.switched(values)
        trained(run)
    except Problem as problem:
        tell(text("problems.not_applied", problem=problem))
    else:
        switch_to(run)


def tell(message: str) -> None:
    st.session_state.setdefault(MESSAGES, []).append(message)


def take_messages() -> list[str]:
    return list(st.session_state.pop(MESSAGES, []))
