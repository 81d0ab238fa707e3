"""The bar above the player: the table, four settings, and the rest folded away."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from boostscope.datasets import BUILT_IN_NAMES
from boostscope.pages import address
from boostscope.pages.headline import headline_settings
from boostscope.pages.share import share_control
from boostscope.pages.visitor import current_visitor
from boostscope.pages.widgets import bound, choice_name, showing, widget
from boostscope.runs.links import Link
from boostscope.runs.run import Run
from boostscope.runs.settings import FOLDED
from boostscope.runs.shelves import OFFERED, table_named, uploads_of
from boostscope.wording import text


def bar() -> DeltaGenerator:
    """page.css sizes its controls by their keys."""
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="bar")


def settings_in_view(run: Run) -> None:
    """On a phone, all but the first and last control of the bar fold away behind a button."""
    summary = f"<summary>{text('page.settings')}</summary>"
    st.html(f'<details class="unfolding">{summary}</details>', width="content")
    headline_settings(run)


def settings_bar(run: Run, also: Callable[[], None] = lambda: None) -> None:
    fresh = Run.of(run.table).changed({"notation": run.notation})
    with bar():
        table_choice(run)
        settings_in_view(run)
        more_settings(run, fresh)
        for preset in run.table.presets:
            st.button(
                text(f"page.presets.{preset}"),
                help=text(f"page.presets.{preset}_help"),
                on_click=address.switch_to,
                args=(fresh.with_preset(preset),),
            )
        st.space("stretch")
        notation_switch(run)
        also()
        share_control(run)


def more_settings(run: Run, fresh: Run, *, may_open: bool = True) -> None:
    # Built only while open: two dozen more widgets would double the time of every change.
    more = st.popover(text("page.more_settings"), key="more", on_change="rerun")
    if more.open and may_open:
        with more:
            folded_settings(run)
            st.button(text("page.reset"), on_click=address.switch_to, args=(fresh,))


def notation_switch(run: Run) -> None:
    st.segmented_control(
        options=run.choices("notation"),
        format_func=choice_name,
        required=True,
        label_visibility="collapsed",
        **bound(run, "notation"),
    )


def on_table(name: str, link: Link) -> Link:
    if name == link.run.table.name:
        return link
    fresh = Run.of(table_named(name, current_visitor()))
    return Link(fresh.changed({"notation": link.run.notation}))


def told_apart(titles: dict[str, str]) -> dict[str, str]:
    """Streamlit knows a choice by its label, and one file can be open in two readings."""
    seen: Counter[str] = Counter()
    labels = {}
    for name, title in titles.items():
        seen[title] += 1
        labels[name] = title if seen[title] == 1 else f"{title} ({seen[title]})"
    return labels


def table_titles(run: Run) -> dict[str, str]:
    """The tables that this visitor can choose from, by name."""
    brought = sorted([*uploads_of(current_visitor()), *OFFERED.values()], key=lambda own: own.title)
    titles = {table.name: table.title for table in brought}
    titles |= {name: text(f"tables.{name}.title") for name in BUILT_IN_NAMES}
    titles.setdefault(run.table.name, run.table.title)
    return told_apart(titles)


def table_choice(run: Run, kept: Collection[str] = ()) -> None:
    """`kept` names the page's own parameters that stay when the table changes."""

    def on_other_table(link: Link) -> Link:
        own = {name: value for name, value in link.own.items() if name in kept}
        opening = on_table(st.session_state["data"], link)
        return replace(opening, own=own | dict(opening.own), visitor=link.visitor)

    def open_table() -> None:
        address.change(on_other_table)

    titles = table_titles(run)
    st.selectbox(
        text("page.table"),
        titles,
        format_func=titles.__getitem__,
        key=showing("data", run.table.name),
        on_change=open_table,
        label_visibility="collapsed",
        filter_mode=None,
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
