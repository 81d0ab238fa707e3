"""Reads the message files in `story/messages/`, which hold all of the product's wording."""

import tomllib
from functools import cache
from pathlib import Path

MESSAGE_FOLDER = Path(__file__).parent / "story" / "messages" / "en"


@cache
def messages_in(file: str) -> dict[str, str]:
    """One file's messages. An entry of a TOML table has the key `table.entry`."""
    entries = tomllib.loads((MESSAGE_FOLDER / f"{file}.toml").read_text(encoding="utf-8"))
    messages: dict[str, str] = {}
    for name, entry in entries.items():
        if isinstance(entry, dict):
            messages |= {f"{name}.{part}": message for part, message in entry.items()}
        else:
            messages[name] = entry
    return messages


def template(key: str) -> str:
    """The message `file.name`, with its {slots} still open."""
    file, _, name = key.partition(".")
    return messages_in(file)[name]


def has_message(key: str) -> bool:
    file, _, name = key.partition(".")
    return name in messages_in(file)


def text(key: str, /, **values: object) -> str:
    """The message `file.name`, filled in."""
    return template(key).format_map(values)
