"""The player as a Streamlit component."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from urllib.parse import parse_qsl

import orjson
import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from boostscope.pages.routes import static_path
from boostscope.runs.links import Link, read_link

KEY = "player"


@cache
def component() -> ComponentRenderer:
    module = json.dumps(f"{static_path()}/streamlit-host.js")
    script = f"""export default async (streamlit) =>
        (await import(new URL({module}, location.origin))).mount(streamlit);"""
    return st.components.v2.component("boostscope_player", js=script, isolate_styles=False)


def reported_place() -> Link | None:
    """The table and position that the player last reported."""
    state = st.session_state.get(KEY) or {}
    report = state.get("one_more") or state.get("place")
    return read_link(dict(parse_qsl(str(report)))) if report else None


def show_player(batch: bytes, messages: Sequence[str], on_one_more: Callable[[], None]) -> None:
    component()(
        key=KEY,
        # Streamlit passes bytes on untouched, but would walk through a dict.
        data=orjson.dumps({"batch": orjson.Fragment(batch), "messages": messages}),
        on_place_change=lambda: None,
        on_one_more_change=on_one_more,
    )
