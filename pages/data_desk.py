"""The file that a tab is looking at, with each stage of its reading, so that a correction repeats
only the stages after it."""

import secrets
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any

import streamlit as st
from cachetools import TTLCache

from boostscope.datasets import Choices, reading
from boostscope.datasets.limits import MEGABYTE
from boostscope.problem import Problem
from boostscope.runs.shelves import size_of, under_its_fingerprint

# Is told a message's key, and the share of that stage which is done.
Progress = Callable[[str, float], None]
DESK_MEGABYTES, DESK_SECONDS = 1024, 3600
LARGE_FILE = MEGABYTE // 2
# Choices that decide what the columns are, so that those about columns do not outlive them.
OF_SOURCE = ("sheet", "encoding", "separator")
OF_COLUMNS = ("kinds", "target", "task", "positive", "weight", "query")
OF_TABLE = ("target", "task", "positive", "weight", "query", "held_out")
MOST_CELLS_TRIED = 5_000_000


@dataclass(eq=False)
class Desk:
    name: str
    data: bytes
    choices: Choices = field(default_factory=Choices)
    source: reading.Source | None = None
    preview: reading.Preview | None = None
    result: reading.Reading | None = None
    # Why the first stage that is still None could not be done.
    problem: Problem | None = None

    @property
    def size(self) -> int:
        cells = sum(column.nbytes for column in self.source.columns) if self.source else 0
        values = (
            sum(2 * field.values.nbytes for field in self.preview.fields) if self.preview else 0
        )
        table = size_of(self.result.table) if self.result else MEGABYTE
        return min(len(self.data) + cells + values + table, DESK_MEGABYTES * MEGABYTE)

    def choose(self, name: str, value: Any) -> None:
        stale: tuple[str, ...] = {"target": ("task", "positive"), "task": ("positive",)}.get(
            name, ()
        )
        if name in (*OF_SOURCE, "header"):
            stale = (*OF_COLUMNS, "header")
        if name in ("query", "kinds"):
            stale = ("task",) if name == "query" or self.choices.task == "ranking" else ()
        usual = {other: getattr(Choices(), other) for other in stale}
        self.choices = replace(self.choices, **(usual | {name: value}))
        self.result = self.problem = None
        if name not in OF_TABLE:
            self.preview = None
        if name in OF_SOURCE:
            self.source = None

    def read(self, progress: Progress) -> None:
        if self.result or self.problem:
            return
        progress("data.waiting", 0)
        # One large file at a time leaves a core, and memory, for everyone else.
        with LARGE_READING if len(self.data) > LARGE_FILE else nullcontext():
            try:
                self.source = self.source or reading.open_source(
                    self.data, self.name, self.choices, lambda done: progress("data.reading", done)
                )
                self.preview = self.preview or reading.preview_of(
                    self.source, self.choices, lambda done: progress("data.typing", done)
                )
                self.result = reading.reading_of(self.preview, self.name, self.choices)
            except Problem as problem:
                # Its traceback would keep whatever had been read so far.
                self.problem = Problem(problem.code, **problem.values)

    def find_target(self, fingerprint: str) -> None:
        """Whoever made a link has most often changed nothing but the target."""
        preview = self.preview
        if not preview or len(preview.lines) * len(preview.fields) ** 2 > MOST_CELLS_TRIED:
            return
        for column in preview.fields[:50]:
            choices = replace(self.choices, target=column.name)
            with suppress(Problem):
                result = reading.reading_of(preview, self.name, choices)
                if under_its_fingerprint(result.table).name == fingerprint:
                    self.choices, self.result, self.problem = choices, result, None
                    return


# Not in the session's own state, where nothing would bound the memory of many tabs together.
DESKS: TTLCache[str, Desk] = TTLCache(
    DESK_MEGABYTES * MEGABYTE, DESK_SECONDS, getsizeof=lambda desk: desk.size
)
DESKS_LOCK, LARGE_READING = Lock(), Lock()


def desk_key(way: str) -> str:
    return f"{st.session_state.setdefault('desk', secrets.token_hex(16))} {way}"


def desk_of(way: str) -> Desk | None:
    with DESKS_LOCK:
        return DESKS.get(desk_key(way))


def put_on_desk(way: str, desk: Desk | None) -> None:
    with DESKS_LOCK:
        DESKS.pop(desk_key(way), None)
        if desk:
            DESKS[desk_key(way)] = desk
