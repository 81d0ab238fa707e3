"""Binds a walkthrough's chapters into one archive: first every step, then as many clicks as fit."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qsl

import orjson

from boostscope.exports.allowance import (
    FOR_CLICKS,
    FOR_STEPS,
    Allowance,
    effort_of,
    effort_of_opening,
)
from boostscope.exports.archive import Archive, as_json
from boostscope.exports.clicks import (
    all_clicks,
    needs_server,
    note_clicks,
    whole_tables,
    without_requests,
)
from boostscope.problem import Problem
from boostscope.runs.links import read_focus, read_position
from boostscope.runs.position import Position
from boostscope.runs.run import Run
from boostscope.story.batches import rows_on_show
from boostscope.story.chapter import Chapter, Outline
from boostscope.story.help.glossary import help_content
from boostscope.story.walkthrough import chapter_at

# A place, wherever an outline or a panel names one.
PLACE = re.compile(rb'"(round=\d[\w=&-]*)"')
# In a larger table, only the first page of each long list is bound.
MOST_PAGED_ROWS = 3_000
# With more features, whole tables would use up the allowance, so they wait their turn.
MOST_FEATURES_BOUND_FIRST = 100


@dataclass
class BoundChapter:
    chapter: Chapter
    outline: Outline
    step_count: int = 0
    rows: set[int] = field(default_factory=set)
    # Pairs of a step's index and a click that it offers.
    first_clicks: list[tuple[int, str]] = field(default_factory=list)
    other_clicks: deque[tuple[int, str]] = field(default_factory=deque)


class Binding:
    def __init__(
        self,
        run: Run,
        for_steps: Allowance = FOR_STEPS,
        for_clicks: Allowance = FOR_CLICKS,
        open_chapter: Callable[[Run, Position], Chapter] = chapter_at,
    ) -> None:
        self.run, self.open_chapter = run, open_chapter
        self.archive = Archive()
        self.chapters: list[BoundChapter] = []
        # By the place, or the place and click, that the player asks for: chapter, step and scene.
        self.views: dict[str, tuple[int, int, orjson.Fragment]] = {}
        self.tried: set[str] = set()
        self.places: set[bytes] = set()
        # In scenes on a small table.
        self.effort = 0
        self.has_every_step = self.within(for_steps, self.bind_steps())
        self.clickable_chapters = 0
        self.within(for_clicks, self.bind_clicks())

    def within(self, allowance: Allowance, scenes: Iterator[None]) -> bool:
        """Binds scenes until the allowance is spent. Returns whether all were bound."""
        archive = self.archive
        last_byte = len(archive.compressed) + allowance.compressed_bytes
        last_uncompressed_byte = archive.uncompressed_size + allowance.uncompressed_bytes
        last_effort = self.effort + allowance.scenes
        return all(
            self.effort < last_effort
            and len(archive.compressed) < last_byte
            and archive.uncompressed_size < last_uncompressed_byte
            for _ in scenes
        )

    def bind_steps(self) -> Iterator[None]:
        """Pauses between any two scenes."""
        position = Position()
        while True:
            chapter = self.open_chapter(self.run, position)
            self.effort += effort_of_opening(self.run)
            bound = BoundChapter(chapter, chapter.outline())
            self.chapters.append(bound)
            for index in range(len(chapter.steps)):
                if index:
                    yield
                self.bind(len(self.chapters) - 1, index)
                bound.step_count += 1
            if not bound.outline.after:
                return
            yield
            position = position_of(bound.outline.after["step"])

    def bind_clicks(self) -> Iterator[None]:
        for number, bound in enumerate(self.chapters):
            for index, click in list(bound.first_clicks):
                self.bind(number, index, click)
                yield
        for number, bound in enumerate(self.chapters):
            while bound.other_clicks:
                self.bind(number, *bound.other_clicks.popleft())
                yield
            self.clickable_chapters += 1

    def bind(self, number: int, index: int, click: str = "") -> None:
        bound = self.chapters[number]
        chapter = bound.chapter
        key = "&".join(filter(None, [chapter.places[index], click]))
        focus = read_focus(dict(parse_qsl(click)), [])
        if key in self.tried or (focus.page and len(chapter.run.table.training) > MOST_PAGED_ROWS):
            return
        self.tried.add(key)
        self.effort += effort_of(chapter.run, focus if click else None)
        try:
            scene = chapter.scene(index, focus)
        except Problem:
            # The app, too, has only a message for a step whose comparison cannot be trained.
            return
        if click and needs_server(scene):
            return
        scene = without_requests(scene, chapter.panels(scene))
        panels = chapter.panels(scene)
        packed = self.archive.add(scene)
        self.views[key] = number, index, packed
        bound.rows.update(rows_on_show(panels))
        bound.other_clicks.extend((index, other) for other in all_clicks(scene, panels))
        if not click:
            first = note_clicks(scene)
            if len(chapter.run.table.features) <= MOST_FEATURES_BOUND_FIRST:
                first += whole_tables(scene, panels)
            bound.first_clicks += [(index, other) for other in first]
            self.places.update(PLACE.findall(as_json(panels)))

    def aliases(self) -> dict[str, str]:
        """The step behind each loose place, such as "round=2&step=last". Only Python reads one."""
        outlines = as_json([bound.outline for bound in self.chapters])
        by_number = {(b.chapter.round, b.chapter.class_number): b.chapter for b in self.chapters}
        found = {}
        for place in sorted(map(bytes.decode, self.places.union(PLACE.findall(outlines)))):
            position = position_of(place)
            chapter = by_number.get((position.round, position.class_number))
            if place not in self.tried and (chapter or self.has_every_step):
                chapter = chapter or self.open_chapter(self.run, position)
                found[place] = chapter.places[chapter.locate(position)]
        return found

    def outline_for_file(self, outline: Outline) -> Outline:
        last = self.chapters[-1].chapter.round
        rounds = [
            jump
            for jump in outline.rounds
            if self.has_every_step or position_of(jump.place).round <= last
        ]
        return replace(outline, rounds=rounds, one_more=None)

    def closed(self, wording: dict[str, str]) -> bytes:
        chapters = []
        for bound in self.chapters:
            rows = sorted(bound.rows)
            paths = dict(zip(rows, bound.chapter.row_paths(rows), strict=True))
            outline = self.outline_for_file(bound.outline)
            chapters.append(self.archive.add({"chapter": outline, "row_paths": as_is(paths)}))
        root = {"chapters": chapters, "views": self.views, "aliases": self.aliases()}
        return self.archive.closed(
            root | {"wording": wording, "help": orjson.Fragment(help_content())}
        )


def as_is(value: object) -> orjson.Fragment:
    """Keeps the archive from looking for shared parts in a value that has none."""
    return orjson.Fragment(as_json(value))


def position_of(place: str) -> Position:
    return read_position(dict(parse_qsl(place)), [])
