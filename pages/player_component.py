"""The player as a Streamlit component, showing the current page's book."""

from collections.abc import Callable
from dataclasses import replace
from urllib.parse import parse_qsl

import orjson
import streamlit as st

from boostscope.pages import address
from boostscope.pages.components import component
from boostscope.problem import Problem
from boostscope.runs.links import Link, read_position
from boostscope.runs.position import Focus, Position
from boostscope.story.batches import batch_of, heading_of
from boostscope.story.books import book
from boostscope.wording import LANGUAGE, text

# What the player asks a page to do, as the names and values of a query.
Request = dict[str, str]
DRAWN, RERUNS = "drawn_run", "reruns"


def at_reported_place(link: Link, key: str) -> Link:
    """The link at the position that the player last reported for the same table."""
    state = st.session_state.get(key) or {}
    place = (state.get("act") or state).get("place")
    report = dict(parse_qsl(str(place or "")))
    is_same_table = report.get("data") == link.subject
    position = read_position(report, []) if is_same_table else link.position
    return replace(link, position=position)


def mention_faults(link: Link) -> None:
    for problem in link.problems:
        is_edit = problem.code.startswith("problems.edits.")
        address.tell(str(problem) if is_edit else text("problems.default_used", problem=problem))
    if not book(address.current_page()).open_chapter(link).has(link.position):
        address.tell(text("problems.no_such_place"))


def opening_batch(link: Link) -> bytes:
    link = replace(link, focus=Focus())
    chapter = book(address.current_page()).open_chapter(link)
    try:
        return batch_of(chapter, link)
    except Problem as problem:
        # A step that trains a second run for comparison can fail where the run itself does not.
        address.tell(str(problem))
        return batch_of(chapter, replace(link, position=Position(link.position.round)))


def show_player(
    link: Link, on_request: Callable[[Request], None], host: str = "streamlit-host"
) -> None:
    """A page with scripts that no other page should wait for names a `host` that loads them."""
    page = address.current_page()
    key = f"player-{page}"
    if is_new := address.is_newly_opened():
        mention_faults(link)
    else:
        link = at_reported_place(link, key)
    # A player that has the run needs only its name. Should it have lost it, it asks.
    run = page, link.address, LANGUAGE.get()
    is_drawn = not is_new and st.session_state.get(DRAWN) == run
    st.session_state[DRAWN] = run
    batch = heading_of(link) if is_drawn else orjson.Fragment(opening_batch(link))

    def pass_on_request() -> None:
        # If the page changed while this was on its way, the player and its state are gone.
        if act := st.session_state.get(key, {}).get("act"):
            on_request(dict(parse_qsl(str(act["request"]), keep_blank_values=True)))

    # The count makes Streamlit hand over the same run again, as after the browser's Back.
    st.session_state[RERUNS] = reruns = st.session_state.get(RERUNS, 0) + 1
    data = {"page": page, "batch": batch, "messages": address.take_messages(), "rerun": reruns}
    component(host)(
        key=key,
        # Streamlit passes bytes on untouched, but would walk through a dict.
        data=orjson.dumps(data),
        on_place_change=lambda: None,
        on_act_change=pass_on_request,
    )
