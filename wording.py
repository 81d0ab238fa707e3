"""Reads the message files in `story/messages/`, which hold all of the product's wording."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

MESSAGE_FOLDER = Path(__file__).parent / "story" / "messages"
LANGUAGES = ("en", "zh")
TEXT_IN_FORMULA = re.compile(r"(?<=\\text\{)[^{}]*")
# Each visitor's thread has its own value.
LANGUAGE = ContextVar("language", default=LANGUAGES[0])


def language_for(tag: str | None) -> str:
    """Our language for a tag such as `zh-CN`, or English."""
    language = (tag or "")[:2].lower()
    return language if language in LANGUAGES else LANGUAGES[0]


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = LANGUAGE.set(language)
    try:
        yield
    finally:
        LANGUAGE.reset(before)


@cache
def written_messages(language: str, file: str) -> dict[str, str]:
    """One file's messages. An entry of a TOML table has the key `table.entry`."""
    path = MESSAGE_FOLDER / language / f"{file}.toml"
    entries = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    messages: dict[str, str] = {}
    for name, entry in entries.items():
        if isinstance(entry, dict):
            messages |= {f"{name}.{part}": words for part, words in entry.items()}
        else:
            messages[name] = entry
    return messages


@cache
def read_messages(language: str, file: str) -> dict[str, str]:
    """A translation leaves the formulas out. They are the English ones, with its words put in."""
    words = written_messages(language, "formula_words")
    return {
        key: TEXT_IN_FORMULA.sub(lambda found: words.get(found[0], found[0]), english)
        for key, english in written_messages(LANGUAGES[0], file).items()
    } | written_messages(language, file)


def messages_in(file: str) -> dict[str, str]:
    return read_messages(LANGUAGE.get(), file)


@cache
def message(language: str, key: str) -> str:
    file, _, name = key.partition(".")
    return read_messages(language, file)[name]


def template(key: str) -> str:
    """The message `file.name`, with its {slots} still open."""
    return message(LANGUAGE.get(), key)


def has_message(key: str) -> bool:
    file, _, name = key.partition(".")
    return name in messages_in(file)


def text(key: str, /, **values: object) -> str:
    """The message `file.name`, filled in."""
    return template(key).format_map(values)
