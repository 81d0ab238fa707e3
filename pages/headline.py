"""The four settings that are always in view.

They are not Streamlit widgets, whose rerun alone takes longer than training and drawing. The
player asks for the new run's step directly, and Streamlit reads the new address when it must.
"""

from collections.abc import Callable
from dataclasses import replace
from urllib.parse import parse_qsl

import orjson

from boostscope.pages.address import without_idle_edits
from boostscope.pages.components import component
from boostscope.pages.widgets import lowest, shown_value, step_of, stored_value
from boostscope.problem import Problem
from boostscope.runs.links import Link, run_link
from boostscope.runs.run import Run
from boostscope.runs.settings import HEADLINE, PAGE_SETTINGS, read_value, write_value
from boostscope.wording import text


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


def headline_settings(run: Run) -> None:
    labels = {name: text(f"page.{name}") for name in ("increment", "decrement")}
    fields = [field(run, name) for name in HEADLINE]
    # To look through a dict, Streamlit would import pandas, and start half a second later.
    data = orjson.dumps({"fields": fields, "labels": labels})
    component("headline")(key="headline", data=data, width="content")


def with_typed_settings(link: Link, typed: str) -> Link:
    """`typed` is a query with the fields that the learner changed."""
    values: dict[str, object] = {}
    for name, written in parse_qsl(typed, keep_blank_values=True):
        values |= read_value(name, written, PAGE_SETTINGS)
    stored = {name: stored_value(link.run, name, value) for name, value in values.items()}
    return replace(link, run=link.run.switched(stored))


def answer_to(typed: str, link: Link, batch_for: Callable[[Link], bytes]) -> bytes:
    """The step under the typed settings, or why there is none."""
    try:
        changed, dropped = without_idle_edits(with_typed_settings(link, typed))
        batch = batch_for(changed)
    except Problem as problem:
        return orjson.dumps({"messages": [text("problems.not_applied", problem=problem)]})
    answer = {
        "batch": orjson.Fragment(batch),
        "messages": [str(reason) for reason in dropped],
        "fields": [field(changed.run, name) for name in HEADLINE],
        "run": run_link(changed.run),
        # A comparison or a sweep has widgets that change with the settings.
        "widgets_follow": bool(changed.own),
    }
    return orjson.dumps(answer)
