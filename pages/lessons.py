"""The lessons: a slim bar with the teacher's files and the notation, and the player under it."""

import streamlit as st

from boostscope.pages import address
from boostscope.pages.player_component import at_reported_place, show_player
from boostscope.pages.settings_bar import bar, notation_switch
from boostscope.runs.links import Link
from boostscope.story.lessons.book import heading
from boostscope.story.lessons.files import LESSON_FILES, course
from boostscope.wording import LANGUAGE, speaking, text


def show() -> None:
    link = address.current_link()
    with bar():
        wants_worksheet = st.button(text("lessons.bar.worksheet"), key="worksheet")
        homework = st.popover(text("lessons.bar.homework"), key="homework", on_change="rerun")
        if homework.open:
            with homework:
                homework_files(link)
        st.space("stretch")
        notation_switch(link.run)
    # Answers never leave the browser, so the player asks nothing of this page.
    show_player(link, lambda _: None, host="lessons/host")
    if wants_worksheet:
        # Imported here so that the first lesson does not wait for it.
        from boostscope.pages.lessons_worksheet import worksheet_dialog

        worksheet_dialog(link.run)


def homework_files(link: Link) -> None:
    from boostscope.exports.homework import homework_file

    notation, language = link.run.notation, LANGUAGE.get()
    lessons = dict(enumerate(course(notation), start=1))
    here = min(at_reported_place(link, "player-lessons").position.round, len(lessons))
    number = st.selectbox(
        text("lessons.bar.lesson"),
        lessons,
        index=here - 1,
        format_func=lambda number: heading(lessons[number], number),
        filter_mode=None,
    )
    path = LESSON_FILES[number - 1]

    def offline() -> bytes:
        # Streamlit calls this on another thread, once the button is pressed.
        with speaking(language):
            return homework_file(number, notation)

    files = {
        "offline": (offline, f"{path.stem}-{language}.html"),
        "source": (path.read_bytes, f"my-{path.name}"),
    }
    for kind, (content, name) in files.items():
        st.download_button(text(f"lessons.bar.{kind}"), content, name, on_click="ignore")
        st.caption(text(f"lessons.bar.{kind}_help"))
