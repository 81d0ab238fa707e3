"""The pages, and the row of links between them."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from importlib import import_module

import streamlit as st

from boostscope import engine
from boostscope.pages import address
from boostscope.pages.components import component
from boostscope.pages.language import chosen_language, language_switch, speak_visitors_language
from boostscope.pages.training_progress import train_with_progress
from boostscope.runs.links import Link, run_query
from boostscope.runs.shelves import AbsentFileError
from boostscope.story.books import BOOK_MODULES
from boostscope.story.model import IMPORT_PARAMETERS, MODEL
from boostscope.wording import text

HOME = "walkthrough"
# Each has a module in this folder.
PAGES = (
    HOME,
    "lessons",
    "playground",
    "model",
    "data",
    "hood",
    "pitfalls",
)
AWAITED = "awaited_link"
WANTED = "wanted_page"
LAST_MODEL = "last_model"


def content_of(name: str) -> Callable[[], None]:
    def show() -> None:
        import_module(f"boostscope.pages.{name}").show()

    return show


def page(name: str) -> st.Page:
    title = text(f"page.names.{name}")
    return st.Page(content_of(name), title=title, url_path=name, default=name == HOME)


def open_page(name: str, query: Mapping[str, str]) -> None:
    """If a link has been waiting for this very table, it goes there instead."""
    if awaited := st.session_state.pop(AWAITED, None):
        if awaited[1].get("data") == query.get("data"):
            name, query = awaited
        else:
            address.tell(text("page.other_file"))
    st.switch_page(page(name), query_params=dict(query) | chosen_language())


def open_on_next_run(name: str, query: Mapping[str, str]) -> None:
    """For callbacks, in which Streamlit cannot change pages."""
    st.session_state[WANTED] = name, query


def ask_for_file(problem: AbsentFileError) -> None:
    st.session_state[AWAITED] = address.current_page(), st.query_params.to_dict()
    # After a restart, the step to return to is the one in the browser's address.
    component("reread-address")(key="reread-address")
    st.info(f"{problem} {text('page.open_the_file')}")
    if st.button(text("page.use_examples")):
        del st.session_state[AWAITED]
        open_page(HOME, {})
    import_module("boostscope.pages.data").show(awaited=st.query_params["data"].strip().lower())


def model_left_open(name: str, link: Link) -> dict[str, str]:
    """An imported model stays open, whatever page the tab turns to, until it is closed."""
    table = link.run.table.name
    if name == "model" or (MODEL in link.own and LAST_MODEL not in st.session_state):
        own = {key: link.own[key] for key in IMPORT_PARAMETERS if key in link.own}
        st.session_state[LAST_MODEL] = table, own
    its_table, own = st.session_state.get(LAST_MODEL, (table, {}))
    # What was chosen for one table does not hold for another.
    return {key: value for key, value in own.items() if key == MODEL or table == its_table}


def page_links(pages: Mapping[str, st.Page], name: str, link: Link) -> None:
    # Each link takes the run along, so that the pages show the same model.
    query, imported = run_query(link.run) | chosen_language(), model_left_open(name, link)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="navigation"):
        st.html('<span class="brand">Boostscope</span>', width="content")
        for other, target in pages.items():
            with st.container(width="content", key="current") if other == name else nullcontext():
                st.page_link(target, query_params=query | imported if other == "model" else query)
        language_switch()


def show_current_page() -> None:
    speak_visitors_language()
    pages = {name: page(name) for name in PAGES}
    current = st.navigation(list(pages.values()), position="hidden")
    st.session_state[address.PAGE] = name = current.url_path or HOME
    if wanted := st.session_state.pop(WANTED, None):
        open_page(*wanted)

    try:
        link = address.link_as_written()
    except AbsentFileError as problem:
        ask_for_file(problem)
        return
    if not st.context.is_embedded:
        page_links(pages, name, link)

    # The notice has a place of its own: anything inserted above the player would remount it.
    notice = st.empty()
    if not engine.is_compiled():
        notice.info(text("page.compiling"))
    if name in BOOK_MODULES:
        train_with_progress(link.run, notice)
    current.run()
    notice.empty()
