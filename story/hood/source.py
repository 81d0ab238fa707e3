"""A panel with a few lines of the project's own source, read from the file that runs."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from textwrap import dedent
from typing import Any

from boostscope.story.panels import Tab


@dataclass(eq=False)
class Source:
    title: str
    file: str
    first_line: int
    # Each line in two parts: its code, and its comment.
    lines: Sequence[tuple[str, str]]
    # The lines that carry the idea, counted within the quotation.
    lit: Sequence[int]
    tabs: Sequence[Tab] = ()
    kind: str = "source"


@dataclass(frozen=True)
class Quote:
    """A function's lines from the one that has `first` to the next that has `last`.

    Text finds them, not numbers, so a quotation survives edits around it.
    """

    function: Callable[..., Any]
    first: str
    last: str
    lit: Sequence[str] = ()

    def panel(self, title: str) -> Source:
        return replace(self.untitled, title=title)

    @cached_property
    def untitled(self) -> Source:
        function = inspect.unwrap(self.function)
        lines, number = inspect.getsourcelines(function)
        start = line_with(self.first, lines)
        lines = lines[start : start + line_with(self.last, lines[start:]) + 1]
        file = function.__module__.removeprefix("boostscope.").replace(".", "/") + ".py"
        parted = [line.partition("# ") for line in dedent("".join(lines)).splitlines()]
        return Source(
            "",
            f"{file}:{number + start}",
            number + start,
            [(code, sign + comment) for code, sign, comment in parted],
            [line_with(words, lines) for words in self.lit],
        )


def line_with(words: str, lines: Sequence[str]) -> int:
    for index, line in enumerate(lines):
        if words in line:
            return index
    raise LookupError(f"The quoted source no longer has {words!r}")
