"""Each page tells its run as a book of chapters. This finds a page's book by its name."""

from collections.abc import Collection
from importlib import import_module
from typing import Protocol, cast

from boostscope.runs.links import Link
from boostscope.story.chapter import Chapter

# Imported when first opened, so that the first screen does not wait for the other pages.
BOOK_MODULES = {
    "walkthrough": "boostscope.story.walkthrough",
    "lessons": "boostscope.story.lessons.book",
    "playground": "boostscope.story.playground.book",
    "model": "boostscope.story.model.book",
    "pitfalls": "boostscope.story.help.pitfalls",
    "hood": "boostscope.story.hood.book",
}


class Book(Protocol):
    # The names in a link that this page reads itself.
    OWN_PARAMETERS: Collection[str]

    def open_chapter(self, link: Link) -> Chapter:
        """The chapter at the link's position. Raises a Problem if the link asks the impossible."""


def book(page: str) -> Book:
    return cast(Book, import_module(BOOK_MODULES[page]))


def own_parameters(page: str) -> Collection[str]:
    return book(page).OWN_PARAMETERS if page in BOOK_MODULES else ()
