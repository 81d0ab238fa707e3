"""The three ways to bring a table: as a file, pasted, or typed into a grid."""

import csv
import io
from collections.abc import Callable
from string import ascii_uppercase

import streamlit as st

from boostscope.pages.data_desk import Desk, desk_of, put_on_desk
from boostscope.pages.share_reopening import reopened
from boostscope.pages.widgets import file_uploader
from boostscope.runs.saved_format import is_saved_run
from boostscope.wording import text

Cells = dict[str, list[str | None]]
FIRST_NAMES, FIRST_ROWS = ("x1", "x2", "y"), 8


def upload() -> None:
    def take() -> None:
        file = st.session_state["file"]
        desk = file and Desk(file.name, file.getvalue())
        put_on_desk("file", reopened(desk) if desk and is_saved_run(desk.data) else desk)

    file_uploader(text("data.file"), "file", take)


def paste() -> None:
    def take() -> None:
        pasted = st.session_state["pasted"].encode(errors="replace")
        put_on_desk("paste", Desk(text("data.pasted_title"), pasted))

    with st.form("paste", border=False):
        st.text_area(text("data.paste"), key="pasted", height=260)
        st.form_submit_button(text("data.read_pasted"), on_click=take)


def grid() -> None:
    state = st.session_state
    if "grid" not in state:
        # Streamlit forgets the edits of a grid that was out of view, so it starts from the result.
        state["grid_start"] = state.get("typed_cells") or {
            letter: [name, *[""] * FIRST_ROWS]
            for letter, name in zip(ascii_uppercase, FIRST_NAMES, strict=False)
        }

    def add_column() -> None:
        cells = state["typed_cells"]
        state["typed_cells"] = cells | {ascii_uppercase[len(cells)]: [""] * len(cells["A"])}
        del state["grid"]

    st.caption(text("data.grid"))
    cells: Cells = st.data_editor(
        state["grid_start"],
        key="grid",
        num_rows="dynamic",
        hide_index=True,
        height=390,
        placeholder="",
        column_config={letter: st.column_config.TextColumn() for letter in state["grid_start"]},
    )
    state["typed_cells"] = cells
    is_full = len(cells) == len(ascii_uppercase)
    st.button(text("data.add_column"), on_click=add_column, disabled=is_full)
    take_typed(cells)


def take_typed(cells: Cells) -> None:
    columns = [[cell if isinstance(cell, str) else "" for cell in part] for part in cells.values()]
    rows = list(zip(*filter(any, columns), strict=True))
    written = io.StringIO()
    csv.writer(written, "excel-tab").writerows(rows)
    data, before = written.getvalue().encode(errors="replace"), desk_of("grid")
    if not any(map(any, rows[1:])):
        put_on_desk("grid", None)
    elif not before or before.data != data:
        desk = Desk(text("data.typed_title"), data)
        for name, known in (("encoding", "utf-8"), ("separator", "tab"), ("header", 1)):
            desk.choose(name, known)
        # The corrections hold for as long as the names do.
        if before and before.data.splitlines()[0] == data.splitlines()[0]:
            desk.choices = before.choices
        put_on_desk("grid", desk)


WAYS: dict[str, Callable[[], None]] = {"file": upload, "paste": paste, "grid": grid}
