"""The widgets that correct how a table is read. Each shows the choice in effect."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from boostscope.datasets.choices import (
    DATE_ORDERS,
    DECIMALS,
    ENCODINGS,
    KINDS,
    MOST_HELD_OUT,
    SEPARATORS,
    TASKS,
)
from boostscope.datasets.reading import Preview
from boostscope.pages.data_desk import Desk
from boostscope.pages.widgets import showing
from boostscope.wording import text


def bound(
    desk: Desk, name: str, shown: object, stored: Callable[[Any], object] = lambda value: value
) -> dict[str, Any]:
    key = f"reading_{name}"
    return {
        "label": text(f"data.choices.{name}"),
        "key": showing(key, shown),
        "on_change": lambda: desk.choose(name, stored(st.session_state[key])),
    }


def choice(desk: Desk, name: str, options: Mapping[str, str], found: str = "") -> None:
    """A choice's options are plain text, unlike its label, so they can be a user's names."""
    shown = getattr(desk.choices, name) or found
    if shown not in options:
        options = {shown: shown or text("data.automatic"), **options}
    st.selectbox(options=options, format_func=options.__getitem__, **bound(desk, name, shown))


def column_names(preview: Preview) -> dict[str, str]:
    return {field.name: field.name for field in preview.fields}


def main_choices(desk: Desk, preview: Preview) -> None:
    result = desk.result
    choice(desk, "target", column_names(preview), result.target.field.name if result else "")
    tasks = {task: text(f"data.tasks.{task}") for task in TASKS}
    choice(desk, "task", tasks, result.target.task if result else "")
    if result and result.target.task == "binary":
        labels = {label: label for label in result.target.labels}
        choice(desk, "positive", labels, result.target.classes[1])
    share = result.held_out if result else desk.choices.held_out or 0
    st.number_input(
        min_value=0,
        max_value=round(100 * MOST_HELD_OUT),
        step=5,
        **bound(desk, "held_out", round(100 * share), lambda percent: percent / 100),
    )


def kind_choice(desk: Desk, preview: Preview) -> None:
    def correct() -> None:
        desk.choose("kinds", {**desk.choices.kinds, name: st.session_state["reading_kind"]})

    name = st.selectbox(text("data.column"), column_names(preview), key="reading_column")
    kinds = {kind: text(f"data.kinds.{kind}") for kind in KINDS}
    st.segmented_control(
        text("data.read_as"),
        kinds,
        format_func=kinds.__getitem__,
        required=True,
        key=showing("reading_kind", preview.find(name).shown_kind),
        on_change=correct,
    )


def more_choices(desk: Desk) -> None:
    def named(options: Mapping[str, str] | tuple[str, ...]) -> dict[str, str]:
        return {"": text("data.automatic")} | {
            name: text(f"data.options.{name}") for name in options
        }

    def words(typed: str) -> tuple[str, ...]:
        return tuple(word.strip() for word in re.split("[,\uff0c]", typed) if word.strip())

    source, preview = desk.source, desk.preview
    left, right = st.columns(2)
    with left:
        if source and source.sheets:
            choice(desk, "sheet", {name: name for name in source.sheets}, source.sheet)
        if not source or source.encoding:
            encodings = {name: name for name in ENCODINGS}
            choice(desk, "encoding", encodings, source.encoding if source else "")
        if not source or source.separator:
            choice(desk, "separator", named(SEPARATORS), source.separator if source else "")
        if source and source.names is None:
            header = preview.header if preview else desk.choices.header or 0
            st.number_input(min_value=0, step=1, **bound(desk, "header", header))
        st.text_input(**bound(desk, "missing", ", ".join(desk.choices.missing), words))
    with right:
        choice(desk, "decimal", named(DECIMALS))
        choice(desk, "date_order", named(DATE_ORDERS))
        if preview:
            columns = {"": text("data.none")} | column_names(preview)
            query = desk.result and desk.result.query
            choice(desk, "weight", columns)
            choice(desk, "query", columns, query.name if query else "")
