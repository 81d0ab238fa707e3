"""The visitor's run. It lives in the page's address, so reloading and sharing need nothing more."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import streamlit as st

from boostscope.pages.language import chosen_language, speak_visitors_language
from boostscope.pages.visitor import current_visitor
from boostscope.problem import Problem
from boostscope.runs.links import LANGUAGE_PARAMETER, Link, read_link
from boostscope.runs.run import Run
from boostscope.runs.trainings import idle_edits
from boostscope.story.books import BOOK_MODULES, book, own_parameters
from boostscope.wording import text

PAGE = "page"
MESSAGES = "messages"
LAST_QUERY = "last_query"


def current_page() -> str:
    return str(st.session_state[PAGE])


def without_idle_edits(link: Link) -> tuple[Link, list[Problem]]:
    idle = idle_edits(link.run)
    run = replace(link.run, edits=tuple(edit for edit in link.run.edits if edit not in idle))
    places = dict.fromkeys((edit.round, edit.node or text("labels.root")) for edit in idle)
    reasons = [
        Problem("problems.edits.dropped", round=number, node=node) for number, node in places
    ]
    return replace(link, run=run), reasons


def link_as_written() -> Link:
    """Raises an AbsentFileError if it names a file that this visitor has not opened."""
    # Callbacks run before the page does, and all of them start here.
    speak_visitors_language()
    return read_link(st.query_params.to_dict(), own_parameters(current_page()), current_visitor())


def current_link() -> Link:
    """What the address asks for, or the table's own run if the page cannot show that."""
    page, link = book(current_page()), link_as_written()
    try:
        link, dropped = without_idle_edits(link)
        link = replace(link, problems=(*link.problems, *dropped))
        page.open_chapter(link)
    except Problem as problem:
        problems = (*link.problems, problem)
        return Link(Run.of(link.run.table), link.position, problems=problems, visitor=link.visitor)
    return link


def run_in_address() -> dict[str, str]:
    return {name: value for name, value in st.query_params.items() if name != LANGUAGE_PARAMETER}


def is_newly_opened() -> bool:
    """True once for each address that came from outside: typed, pasted or gone back to."""
    query = run_in_address()
    is_new = bool(query != st.session_state.get(LAST_QUERY))
    st.session_state[LAST_QUERY] = query
    return is_new


def change(make_link: Callable[[Link], Link]) -> None:
    """Moves to another link, unless the page cannot show it. Then it says why, and stays."""
    if current_page() not in BOOK_MODULES:
        # A rerun that was on its way when the page changed calls the old page's callbacks.
        return
    try:
        link, dropped = without_idle_edits(make_link(current_link()))
        book(current_page()).open_chapter(link)
    except Problem as problem:
        tell(text("problems.not_applied", problem=problem))
    else:
        for reason in dropped:
            tell(str(reason))
        write(link)
        st.session_state[LAST_QUERY] = run_in_address()


def write(link: Link) -> None:
    st.query_params.from_dict(link.query | chosen_language())


def switch_to(run: Run) -> None:
    change(lambda link: replace(link, run=run, own=link.own if run.table is link.run.table else {}))


def change_settings(values: Mapping[str, object]) -> None:
    change(lambda link: replace(link, run=link.run.switched(values)))


def with_own(link: Link, values: Mapping[str, str]) -> Link:
    """Sets parameters of the page's own. An empty value removes one."""
    own = {**link.own, **values}
    return replace(link, own={name: value for name, value in own.items() if value})


def change_own(values: Mapping[str, str]) -> None:
    change(lambda link: with_own(link, values))


def tell(message: str) -> None:
    st.session_state.setdefault(MESSAGES, []).append(message)


def take_messages() -> list[str]:
    return list(st.session_state.pop(MESSAGES, []))
