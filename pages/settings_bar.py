"""The bar of settings. Its widgets are made from the table of settings."""

from typing import Any

import streamlit as st

from boostscope.datasets import BUILT_IN_NAMES, built_in
from boostscope.pages import address
from boostscope.runs.run import Run
from boostscope.runs.settings import FOLDED, HEADLINE, PAGE_SETTINGS
from boostscope.story.notation import scale_of
from boostscope.wording import text

STEPS = {"eta": 0.1, "base_score": 0.1}


def settings_bar(run: Run) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="bar"):
        st.html('<span class="brand">Boostscope</span>', width="content")
        table_choice(run)
        for name in HEADLINE:
            number_widget(run, name, width=150 if name == "max_depth" else 134)
        with st.popover(text("page.more_settings")):
            for name in FOLDED:
                if name != "zeros_missing" or run.table.has_doubtful_zeros:
                    widget(run, name)
            st.button(text("page.reset"), on_click=address.switch_to, args=(Run.of(run.table),))
        for preset, values in run.table.presets.items():
            st.button(
                text(f"page.presets.{preset}"),
                help=text(f"page.presets.{preset}_help"),
                on_click=address.switch_to,
                args=(Run.of(run.table).changed({**values, "notation": run.notation}),),
            )
        st.space("stretch")
        st.segmented_control(
            options=PAGE_SETTINGS["notation"].choices,
            format_func=choice_name,
            required=True,
            **bound(run, "notation"),
        )


def showing(key: str, value: object) -> str:
    """Makes a widget show the run's value. Setting an equal one would fight a fast second click."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return key


def table_choice(run: Run) -> None:
    def open_table() -> None:
        table = built_in(st.session_state["data"])
        address.switch_to(Run.of(table).changed({"notation": run.notation}))

    st.selectbox(
        text("page.table"),
        BUILT_IN_NAMES,
        format_func=lambda name: text(f"tables.{name}.title"),
        key=showing("data", run.table.name),
        on_change=open_table,
        label_visibility="collapsed",
        filter_mode=None,
        width=160,
    )


def bound(run: Run, name: str) -> dict[str, Any]:
    """The arguments that tie any widget to one setting of the run."""
    # The run holds the library's γ, and the widget shows it in the learner's notation.
    scale = scale_of(run.notation) if name == "gamma" else 1
    value = getattr(run.params.effective(), name) if name in HEADLINE else run[name]

    def apply() -> None:
        entered = st.session_state[name]
        if isinstance(entered, float):
            # Stepping by 0.1 leaves dust such as 0.30000000000000004.
            entered = float(f"{entered:.12g}") / scale
        address.change_settings({name: entered})

    return {
        "label": text(f"settings.{name}.label"),
        "help": text(f"settings.{name}.help"),
        "key": showing(name, value * scale if name == "gamma" else value),
        "on_change": apply,
    }


def choice_name(choice: str) -> str:
    return text(f"settings.choices.{choice}")


def widget(run: Run, name: str) -> None:
    if PAGE_SETTINGS[name].kind is bool:
        st.toggle(**bound(run, name))
    else:
        number_widget(run, name)


def number_widget(run: Run, name: str, width: Any = "stretch") -> None:
    setting = PAGE_SETTINGS[name]
    kind = setting.kind
    may_be_empty = setting.default is None and name not in HEADLINE
    st.number_input(
        min_value=None if setting.low is None else kind(setting.low),
        max_value=None if setting.high is None else kind(setting.high),
        value=None if may_be_empty else "min",
        step=kind(STEPS.get(name, 1)),
        format="%g" if kind is float else "%d",
        placeholder=text("page.automatic"),
        width=width,
        **bound(run, name),
    )
