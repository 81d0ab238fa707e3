"""The bar above the player: the table, four settings, and the rest folded away."""

import streamlit as st

from boostscope.datasets import BUILT_IN_NAMES, built_in
from boostscope.pages import address
from boostscope.pages.widgets import bound, choice_name, number_widget, showing, widget
from boostscope.runs.run import Run
from boostscope.runs.settings import FOLDED, HEADLINE
from boostscope.wording import text


def settings_bar(run: Run) -> None:
    fresh = Run.of(run.table).changed({"notation": run.notation})
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="bar"):
        table_choice(run)
        for name in HEADLINE:
            number_widget(run, name, width=150 if name == "max_depth" else 134)
        with st.popover(text("page.more_settings"), key="more"), st.container(width=400):
            folded_settings(run)
            st.button(text("page.reset"), on_click=address.switch_to, args=(fresh,))
        for preset in run.table.presets:
            st.button(
                text(f"page.presets.{preset}"),
                help=text(f"page.presets.{preset}_help"),
                on_click=address.switch_to,
                args=(fresh.with_preset(preset),),
            )
        st.space("stretch")
        st.segmented_control(
            options=run.choices("notation"),
            format_func=choice_name,
            required=True,
            label_visibility="collapsed",
            **bound(run, "notation"),
        )


def table_choice(run: Run) -> None:
    def open_table() -> None:
        table = built_in(st.session_state["data"])
        address.switch_to(Run.of(table).changed({"notation": run.notation}))

    st.selectbox(
        text("page.table"),
        dict.fromkeys([*BUILT_IN_NAMES, run.table.name]),
        format_func=lambda name: text(f"tables.{name}.title"),
        key=showing("data", run.table.name),
        on_change=open_table,
        label_visibility="collapsed",
        filter_mode=None,
        width=170,
    )


def folded_settings(run: Run) -> None:
    tabs = st.tabs([text(f"page.groups.{group}") for group in FOLDED], key="groups")
    for tab, names in zip(tabs, FOLDED.values(), strict=True):
        with tab:
            offered = [name for name in names if run.applies(name)]
            for name in offered:
                widget(run, name)
            if not offered:
                st.caption(text("page.nothing_applies"))
