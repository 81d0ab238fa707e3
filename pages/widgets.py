"""One widget for any setting, made from the table of settings and tied to the visitor's run."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from boostscope.engine import Setting
from boostscope.pages import address
from boostscope.problem import Problem
from boostscope.runs.run import Run
from boostscope.runs.settings import PAGE_SETTINGS
from boostscope.story.notation import scale_of
from boostscope.wording import text

# Left empty, these mean "work it out"; every other widget shows the number in effect.
MAY_BE_EMPTY = {"base_score"}
# The library's 256 bins would give nearly every value of these tables a bin of its own.
BINS_FOR_FEW_ROWS, BINS_FOR_MANY_ROWS, FEW_ROWS = 4, 16, 50


def showing(key: str, value: object) -> str:
    """Makes a widget show the run's value. Setting an equal one would fight a fast second click."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return key


def file_uploader(label: str, key: str, on_change: Callable[[], None]) -> None:
    """Streamlit's button is always in English, so page.css gives it these words."""
    st.html(f"<style>:root {{ --choose-file: '{text('page.choose_file')}'; }}</style>")
    st.file_uploader(label, key=key, on_change=on_change)


def shown_value(run: Run, name: str) -> Any:
    if name == "gamma":
        # The run holds the library's γ, and the widget shows it in the learner's notation.
        return run[name] * scale_of(run.notation)
    if name == "eval_metric":
        return run[name] or run.choices(name)[0]
    return getattr(run.params.effective(), name) if run[name] is None else run[name]


def stored_value(run: Run, name: str, entered: Any) -> Any:
    if not isinstance(entered, float):
        return entered
    # Stepping by 0.1 leaves dust such as 0.30000000000000004.
    return float(f"{entered:.12g}") / (scale_of(run.notation) if name == "gamma" else 1)


def apply(run: Run, name: str) -> None:
    values = {name: stored_value(run, name, st.session_state[name])}
    if name == "tree_method" and run[name] == "exact":
        few = len(run.table.training) <= FEW_ROWS
        values["max_bin"] = BINS_FOR_FEW_ROWS if few else BINS_FOR_MANY_ROWS
    address.change_settings(values)


def bound(run: Run, name: str) -> dict[str, Any]:
    """The arguments that tie any widget to one setting of the run."""
    return {
        "label": text(f"settings.{name}.label"),
        "help": text(f"settings.{name}.help"),
        "key": showing(name, shown_value(run, name)),
        "on_change": apply,
        "args": (run, name),
    }


def choice_name(choice: str) -> str:
    return text(f"settings.choices.{choice}")


def sensible_choices(run: Run, name: str) -> list[str]:
    def goes_with_the_rest(choice: str) -> bool:
        try:
            run.switched({name: choice})
        except Problem:
            return False
        return True

    return [choice for choice in run.choices(name) if goes_with_the_rest(choice)]


def widget(run: Run, name: str) -> None:
    setting = PAGE_SETTINGS[name]
    if setting.kind is bool:
        st.toggle(**bound(run, name))
    elif setting.kind is not str:
        number_widget(run, name)
    elif not setting.choices:
        st.text_input(**bound(run, name))
    elif len(choices := sensible_choices(run, name)) > 1:
        st.selectbox(options=choices, format_func=choice_name, filter_mode=None, **bound(run, name))


def step_of(setting: Setting) -> float:
    is_share = (setting.high or 2) <= 1 or setting.name in ("eta", "base_score", "max_delta_step")
    return 0.1 if is_share else 1


def lowest(run: Run, name: str) -> float | None:
    needs_depth = name == "max_depth" and run["tree_method"] == "exact" and run.applies(name)
    return 1 if needs_depth else PAGE_SETTINGS[name].low


def number_widget(run: Run, name: str) -> None:
    setting = PAGE_SETTINGS[name]
    kind, low = setting.kind, lowest(run, name)
    st.number_input(
        min_value=None if low is None else kind(low),
        max_value=None if setting.high is None else kind(setting.high),
        value=None if name in MAY_BE_EMPTY else "min",
        step=kind(step_of(setting)),
        format="%g" if kind is float else "%d",
        placeholder=text("page.automatic"),
        disabled=not run.applies(name),
        **bound(run, name),
    )
