"""What the player's Help shows: the glossary of symbols and settings, and the tour."""

from dataclasses import dataclass

import orjson

from boostscope.runs.settings import PAGE_SETTINGS, RUN_SPELLINGS
from boostscope.story.scene import visit
from boostscope.wording import has_message, messages_in, text


@dataclass(frozen=True)
class Entry:
    name: str
    meaning: str
    also: str
    # The letters and words of a formula that open this entry.
    symbols: list[str]


def terms() -> list[Entry]:
    keys = dict.fromkeys(key.partition(".")[0] for key in messages_in("glossary"))
    return [
        Entry(
            text(f"glossary.{key}.name"),
            text(f"glossary.{key}.meaning"),
            text(f"glossary.{key}.also"),
            text(f"glossary.{key}.symbols").split(),
        )
        for key in keys
    ]


def settings() -> list[Entry]:
    def other_names(name: str) -> str:
        spellings = [other for other, ours in RUN_SPELLINGS.items() if ours == name]
        return ", ".join([name, *spellings])

    return [
        Entry(text(f"settings.{name}.label"), meaning.replace("`", ""), other_names(name), [name])
        for name in PAGE_SETTINGS
        if has_message(f"settings.{name}.help") and (meaning := text(f"settings.{name}.help"))
    ]


def help_content() -> bytes:
    return orjson.dumps(
        {
            "entries": terms() + settings(),
            "words": messages_in("help"),
            "pitfalls": visit("pitfalls"),
        }
    )
