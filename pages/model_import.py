"""Opening a model that was trained elsewhere, and choosing among the visitor's models."""

from dataclasses import replace

import streamlit as st

from boostscope.pages import address
from boostscope.pages.language import speak_visitors_language
from boostscope.pages.settings_bar import (
    bar,
    more_settings,
    settings_in_view,
    table_choice,
    told_apart,
)
from boostscope.pages.visitor import current_visitor
from boostscope.pages.widgets import file_uploader, showing
from boostscope.problem import Problem
from boostscope.runs.imported import MOST_CLASSES, MOST_FEATURES, import_model, models_of
from boostscope.runs.links import Link
from boostscope.runs.run import Run
from boostscope.story.model import MODEL
from boostscope.story.model.imported import imported_in
from boostscope.wording import text

MENU, CHOICE, UPLOADS = "model_menu", "model_choice", "model_uploads"
TRAINED_HERE = "trained-here"


def has_its_model() -> bool:
    name = st.query_params.get(MODEL)
    return not name or name in [model.name for model in models_of(current_visitor())]


def open_model(name: str) -> None:
    """Goes to the model's first step. A link that was waiting for it stays as it is."""
    if name != st.query_params.get(MODEL):
        own = {} if name == TRAINED_HERE else {MODEL: name}
        address.write(replace(address.link_as_written(), own=own))
    st.session_state[MENU] = False


def uploader() -> None:
    # A new key for each file makes Streamlit let go of the last one's bytes.
    key = f"model_file_{st.session_state.setdefault(UPLOADS, 0)}"

    def read_upload() -> None:
        speak_visitors_language()
        if file := st.session_state[key]:
            st.session_state[UPLOADS] += 1
            try:
                open_model(import_model(current_visitor(), file.name, file.getvalue()).name)
            except Problem as problem:
                address.tell(str(problem))

    file_uploader(text("model_import.upload"), key, read_upload)
    st.caption(text("model_import.upload_help", features=MOST_FEATURES, classes=MOST_CLASSES))


def ask_for_model() -> None:
    st.info(text("model_import.problems.absent"))
    for message in address.take_messages():
        st.text(message)
    uploader()
    st.button(text("model_import.use_trained"), on_click=open_model, args=(TRAINED_HERE,))


def model_menu(link: Link) -> None:
    menu = st.popover(text("model_import.menu"), key=MENU, on_change="rerun")
    if not menu.open:
        return
    with menu:
        uploader()
        if models := sorted(models_of(link.visitor), key=lambda model: model.title):
            titles = {TRAINED_HERE: text("model_import.trained_here")}
            titles |= {model.name: model.title for model in models}
            st.selectbox(
                text("model_import.choice"),
                titles,
                format_func=told_apart(titles).__getitem__,
                key=showing(CHOICE, link.own.get(MODEL, TRAINED_HERE)),
                on_change=lambda: open_model(st.session_state[CHOICE]),
                filter_mode=None,
            )


def imported_bar(link: Link) -> None:
    """Here the settings change only what the walkthrough would grow, never the model."""
    run = link.run
    with bar():
        table_choice(run, kept=[MODEL])
        if imported_in(link).parts:
            st.caption(text("model_import.for_replay"), width="content")
            settings_in_view(run)
            more_settings(run, Run.of(run.table))
        st.space("stretch")
        st.button(text("model_import.close"), on_click=open_model, args=(TRAINED_HERE,))
        model_menu(link)
