"""The four settings that are always in view.

They are not Streamlit widgets, whose rerun alone takes longer than training and drawing. The
player fetches the new run's step directly, and Streamlit hears of the change afterwards.
"""

from dataclasses import replace
from urllib.parse import parse_qsl

import streamlit as st

from boostscope.pages import address
from boostscope.pages.components import component, on_trigger
from boostscope.pages.player_component import note_as_drawn
from boostscope.pages.widgets import lowest, shown_value, step_of, stored_value
from boostscope.runs.links import Link
from boostscope.runs.run import Run
from boostscope.runs.settings import HEADLINE, PAGE_SETTINGS, read_value, write_value
from boostscope.wording import text

KEY = "headline"


def with_typed_settings(link: Link, typed: str) -> Link:
    """`typed` is a query with the fields that the learner changed."""
    values: dict[str, object] = {}
    for name, written in parse_qsl(typed, keep_blank_values=True):
        values |= read_value(name, written, PAGE_SETTINGS)
    stored = {name: stored_value(link.run, name, value) for name, value in values.items()}
    return replace(link, run=link.run.switched(stored))


def field(run: Run, name: str) -> dict[str, object]:
    setting = PAGE_SETTINGS[name]
    return {
        "name": name,
        "label": text(f"settings.{name}.label"),
        "help": text(f"settings.{name}.help"),
        "value": write_value(shown_value(run, name)),
        "step": step_of(setting),
        "min": lowest(run, name),
        "max": setting.high,
        "disabled": not run.applies(name),
    }


def apply(typed: object) -> None:
    def as_the_player_shows_it(link: Link) -> Link:
        changed = with_typed_settings(link, str(typed))
        note_as_drawn(changed)
        return changed

    address.change(as_the_player_shows_it)


def headline_settings(run: Run) -> None:
    labels = {name: text(f"page.{name}") for name in ("increment", "decrement")}
    # The count makes Streamlit send the fields again after a refused value, to put the old back.
    st.session_state["reruns"] = reruns = st.session_state.get("reruns", 0) + 1
    component("headline")(
        key=KEY,
        data={"fields": [field(run, name) for name in HEADLINE], "labels": labels, "rerun": reruns},
        on_typed_change=on_trigger(KEY, "typed", apply),
        width="content",
    )
