"""The playground's bar: the shape, the settings of one run, and the comparison."""

from dataclasses import replace

import streamlit as st

from boostscope.datasets import built_in
from boostscope.datasets.shapes import SHAPES
from boostscope.pages import address
from boostscope.pages.settings_bar import bar, more_settings, settings_in_view
from boostscope.pages.widgets import number_widget, showing
from boostscope.runs.links import Link
from boostscope.runs.run import Run
from boostscope.story.playground.pairs import PAIRS, pair_name
from boostscope.story.playground.sides import (
    COMPARE,
    POINT_SETTINGS,
    SIDES,
    link_to,
    moved_to,
    runs_of,
    side_name,
)
from boostscope.wording import text

ONE_RUN, OWN_PAIR = "one", "own"


def playground_bar(link: Link) -> None:
    run = link.run
    with bar():
        shape_choice(run)
        settings_in_view(run)
        points = st.popover(text("playground.bar.points"), key="points", on_change="rerun")
        # Both menus have the number of trees, and a widget cannot come twice.
        more_settings(run, Run.of(run.table), may_open=not points.open)
        st.space("stretch")
        if COMPARE in link.own:
            side_choice(link.own[COMPARE])
        comparison_choice(link)
    if points.open:
        with points:
            for name in (*POINT_SETTINGS, "rounds"):
                number_widget(run, name)


def shape_choice(run: Run) -> None:
    def on_new_shape(link: Link) -> Link:
        table = built_in(st.session_state["shape"])
        runs = tuple(moved_to(table, run) for run in runs_of(link))
        return link_to(runs, link.own.get(COMPARE, "a"))

    st.selectbox(
        text("playground.bar.shape"),
        SHAPES,
        format_func=lambda name: text(f"tables.{name}.title"),
        key=showing("shape", run.table.name),
        on_change=address.change,
        args=(on_new_shape,),
        label_visibility="collapsed",
        filter_mode=None,
    )


def side_choice(side: str) -> None:
    st.segmented_control(
        text("playground.bar.side"),
        SIDES,
        format_func=lambda side: text("playground.bar.set_side", side=side_name(side)),
        key=showing("side", side),
        on_change=address.change,
        args=(lambda link: link_to(runs_of(link), st.session_state["side"]),),
        required=True,
        label_visibility="collapsed",
    )


def comparison_choice(link: Link) -> None:
    runs = runs_of(link)
    chosen = ONE_RUN if len(runs) == 1 else pair_name(runs) or OWN_PAIR

    def title(choice: str) -> str:
        if choice == ONE_RUN:
            return text("playground.bar.one_run")
        return text(f"playground_pairs.{choice}.title")

    st.selectbox(
        text("playground.bar.compare"),
        [ONE_RUN, *PAIRS, OWN_PAIR],
        format_func=title,
        key=showing("comparison", chosen),
        on_change=address.change,
        args=(with_chosen_comparison,),
        label_visibility="collapsed",
        filter_mode=None,
    )


def with_chosen_comparison(link: Link) -> Link:
    choice = st.session_state["comparison"]
    if choice == ONE_RUN:
        return replace(link, own={})
    if choice == OWN_PAIR:
        return link_to((link.run, link.run), "b")
    return link_to(
        tuple(run.changed({"notation": link.run.notation}) for run in PAIRS[choice].runs)
    )
