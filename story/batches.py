"""Packs scenes for the player: a run of consecutive steps, as JSON."""

from collections.abc import Hashable

import orjson

from boostscope.runs.links import Link
from boostscope.runs.memory import remembered
from boostscope.runs.position import Focus
from boostscope.story.chapter import Chapter
from boostscope.story.panels import Chart, Grid, Panel
from boostscope.wording import LANGUAGE


def batch_of(chapter: Chapter, link: Link, *, alone: bool = False) -> bytes:
    """The batch with the link's position. `alone` packs only that step, to draw it soonest."""
    index = chapter.locate(link.position)
    focused = link.focus != Focus()
    count = 1 if alone or focused else chapter.steps_a_batch
    batch = {
        "link": link.address,
        "language": LANGUAGE.get(),
        "table": link.subject,
        "asked": link.position.query,
        "index": index,
        "focused": focused,
        "content": orjson.Fragment(
            packed_scenes(chapter, index - index % count, count, link.focus)
        ),
    }
    return orjson.dumps(batch)


def cache_key(chapter: Chapter, first: int, count: int, focus: Focus) -> Hashable:
    return chapter.key, first, count, focus


@remembered(lambda _, packed: len(packed), cache_key)
def packed_scenes(chapter: Chapter, first: int, count: int, focus: Focus) -> bytes:
    # A panel that several scenes show travels once; they refer to it by number.
    numbers: dict[Panel, int] = {}
    scenes = []
    for index in range(first, min(first + count, len(chapter.steps))):
        scene = chapter.scene(index, focus)
        panels = [numbers.setdefault(panel, len(numbers)) for panel in chapter.panels(scene)]
        scenes.append(vars(scene) | {"panels": panels})
    rows = rows_on_show(list(numbers))
    content = {
        "chapter": chapter.outline(),
        "first": first,
        "scenes": scenes,
        "panels": list(numbers),
        "row_paths": dict(zip(rows, chapter.row_paths(rows), strict=True)),
    }
    return orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)


def rows_on_show(panels: list[Panel]) -> list[int]:
    rows: set[int] = set()
    for panel in panels:
        if isinstance(panel, Grid):
            rows.update(panel.row or ())
        elif isinstance(panel, Chart):
            rows.update(*(mark.row or () for plot in panel.plots for mark in plot.marks))
    return list(rows)
