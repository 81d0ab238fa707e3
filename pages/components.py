"""The player's modules as Streamlit components."""

import json
from functools import cache

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from boostscope.pages.routes import static_path


@cache
def component(name: str) -> ComponentRenderer:
    """One of the player's modules, which exports `mount`."""
    module = json.dumps(f"{static_path()}/{name}.js")
    script = f"""export default async (streamlit) =>
        (await import(new URL({module}, location.origin))).mount(streamlit);"""
    title = f"boostscope_{name.replace('/', '_')}"
    return st.components.v2.component(title, js=script, isolate_styles=False)


def preload_player() -> None:
    """Has the browser load the player while the server is still preparing the first step."""
    # The place stays, or everything below it would move up and be mounted again.
    place = st.empty()
    if "has_player" not in st.session_state:
        st.session_state["has_player"] = True
        with place:
            component("preload")(key="preload")
