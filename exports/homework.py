"""One lesson as an offline file, exercises included."""

from boostscope.exports.binding import Binding
from boostscope.exports.offline import html_page
from boostscope.runs.memory import remembered
from boostscope.story.lessons.book import LessonChapter, heading, lesson_chapter
from boostscope.wording import text


def homework_file(number: int, notation: str) -> bytes:
    return bound_lesson(lesson_chapter(number, notation, is_homework=True))


@remembered(lambda _, page: len(page), lambda chapter: chapter.key)
def bound_lesson(chapter: LessonChapter) -> bytes:
    binding = Binding(chapter.run, open_chapter=lambda _run, _position: chapter)
    absent = text("exports.file.no_view")
    title = heading(chapter.lesson, chapter.round)
    words = {
        "title": text("exports.file.title", title=title),
        "heading": f"{title} · {text(f'settings.choices.{chapter.run.notation}')}",
        "about_label": text("exports.file.about_whole"),
        "page": "lessons",
    }
    about = [text("lessons.homework.about"), text("lessons.homework.handing_in")]
    archive = binding.closed({"no_step": absent, "no_view": absent})
    return html_page(archive, words, about, host="lessons/offline.js")
