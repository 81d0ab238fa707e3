"""The dialog that makes a printable worksheet and its key."""

import streamlit as st

from boostscope.pages.language import speak_visitors_language
from boostscope.pages.markup import scrolling_region
from boostscope.pages.settings_bar import table_titles
from boostscope.pages.visitor import current_visitor
from boostscope.problem import Problem
from boostscope.runs.run import Run
from boostscope.runs.shelves import table_named
from boostscope.story.lessons.sheet import MOST_VARIANTS, sheet_of
from boostscope.story.lessons.sheet_page import sheet_file, sheet_html
from boostscope.story.lessons.sheet_questions import QUESTIONS, tasks_of
from boostscope.wording import text

USUAL_QUESTIONS = ("gradients", "root", "scan", "best", "leaves", "update")


def worksheet_dialog(run: Run) -> None:
    st.dialog(text("lessons.bar.worksheet"), width="large")(worksheet_form)(run)


def worksheet_form(run: Run) -> None:
    # A dialog reruns by itself, without the page around it.
    speak_visitors_language()
    choices, preview = st.columns([1, 2])
    with choices:
        titles = table_titles(run)
        name = st.selectbox(
            text("page.table"),
            titles,
            index=list(titles).index(run.table.name),
            format_func=titles.__getitem__,
            filter_mode=None,
        )
        variant = st.number_input(
            text("worksheet.form.variant"), 1, MOST_VARIANTS, help=text("worksheet.form.help")
        )
        with st.container(gap=None):
            chosen = [
                question
                for question in QUESTIONS
                if st.checkbox(text(f"worksheet.names.{question}"), question in USUAL_QUESTIONS)
            ]
    try:
        # The table in the link keeps the visitor's edits.
        own = run if name == run.table.name else Run.of(table_named(name, current_visitor()))
        sheet = sheet_of(own.prepared_table, variant, run.notation)
    except Problem as problem:
        preview.text(str(problem))
        return
    tasks = tasks_of(sheet, chosen)
    if len(tasks) < len(chosen):
        choices.caption(text("worksheet.form.no_gaps"))
    kinds = {"worksheet": False, "key": True}
    tabs = preview.tabs([text(f"worksheet.form.{kind}") for kind in kinds])
    for tab, (kind, is_key) in zip(tabs, kinds.items(), strict=True):
        content, name = sheet_html(sheet, tasks, is_key=is_key), text(f"worksheet.form.{kind}")
        tab.html(scrolling_region(content, "sheet-preview", name))
        choices.download_button(
            text(f"worksheet.form.download_{kind}"),
            sheet_file(sheet, tasks, is_key=is_key),
            f"{kind}-{variant}.html",
            on_click="ignore",
            disabled=not tasks,
            width="stretch",
        )
