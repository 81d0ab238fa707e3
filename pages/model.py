"""The Model page: a bar, the player under it, and what the player's buttons ask for."""

from dataclasses import replace

import numpy as np
import streamlit as st

from boostscope.pages import address, model_import, model_jobs
from boostscope.pages.edit_requests import typed_value
from boostscope.pages.player_component import Request, show_player
from boostscope.pages.settings_bar import settings_bar
from boostscope.problem import Problem
from boostscope.runs.likeness import likeliest_run
from boostscope.runs.links import Link
from boostscope.runs.settings import PAGE_SETTINGS, read_value, write_value
from boostscope.story.model import COLUMNS, MODEL, UP_TO
from boostscope.story.model.case import CASE, VALUES, row_named, untyped_case
from boostscope.story.model.imported import imported_in, subject_of
from boostscope.story.model.view import View


def show() -> None:
    if not model_import.has_its_model():
        model_import.ask_for_model()
        return
    model_jobs.take_results()
    link = address.current_link()
    if not st.context.is_embedded:
        show_bar(link)
    show_player(link, on_request)
    model_jobs.show_running()


def show_bar(link: Link) -> None:
    if MODEL in link.own:
        model_import.imported_bar(link)
    else:
        settings_bar(link.run, lambda: model_import.model_menu(link))


def on_request(request: Request) -> None:
    action, fields = request.pop("do", ""), request
    match action:
        case "sweep" | "select":
            model_jobs.start(action, fields)
        case "pick":
            address.change(lambda link: with_row(link, fields.get(CASE, "").strip()))
        case "type":
            address.change(lambda link: with_values(link, fields))
        case "patience":
            address.change(
                lambda link: with_settings(link, {"early_stopping_rounds": fields["rounds"]})
            )
        case "adopt":
            address.change(lambda link: with_settings(link, fields))
        case "guess":
            address.change(with_likeliest_settings)
        case "own":
            address.change_own({name: fields[name] for name in (COLUMNS, UP_TO) if name in fields})


def with_settings(link: Link, written: Request) -> Link:
    values: dict[str, object] = {}
    for name, word in written.items():
        values |= read_value(name, word, PAGE_SETTINGS)
    return replace(link, run=link.run.changed(values))


def with_likeliest_settings(link: Link) -> Link:
    subject = imported_in(link)
    return replace(link, run=likeliest_run(link.run, subject.whole, subject.our_features))


def with_row(link: Link, name: str) -> Link:
    if not row_named(subject_of(link), name):
        raise Problem("model.case.no_such_row", row=name)
    return address.with_own(link, {CASE: name, VALUES: ""})


def with_values(link: Link, fields: Request) -> Link:
    """The link lists only the values that differ from the picked row's."""
    view = View(subject_of(link), link)
    base, changes = untyped_case(view), []
    for at, column in enumerate(view.subject.table.features):
        if (word := fields.get(f"column{at}")) is not None:
            value = typed_value(word, column)
            typed = np.float32(np.nan if value is None else value)
            if not np.array_equal(typed, base.X[0, at], equal_nan=True):
                changes.append(f"{at}:{'' if value is None else write_value(value)}")
    return address.with_own(link, {CASE: base.name, VALUES: ",".join(changes)})
