"""Packs scenes for the player: a run of consecutive steps, as JSON."""

from threading import Lock

import numpy as np
import orjson
from cachetools import LRUCache, cached

from boostscope.runs.links import run_link
from boostscope.runs.position import Focus, Position
from boostscope.runs.run import Run
from boostscope.story.chapter import Chapter, chapter_at
from boostscope.story.outline import outline_of
from boostscope.story.panels import Chart, Grid, Panel
from boostscope.story.tree_view import TreeView

STEPS_A_BATCH = 16
CACHE_BYTES = 128 * 2**20


def batch_at(run: Run, position: Position, focus: Focus, *, alone: bool = False) -> bytes:
    """The batch that holds a position. `alone` packs only that step, to draw it soonest."""
    chapter = chapter_at(run, position)
    index = chapter.locate(position)
    focused = focus != Focus()
    first = index if alone or focused else index - index % STEPS_A_BATCH
    count = 1 if alone or focused else STEPS_A_BATCH
    scenes = packed_scenes(run, chapter.round, chapter.class_number, first, count, focus)
    batch = {
        "link": run_link(run),
        "table": run.table.name,
        "asked": position.query,
        "index": index,
        "focused": focused,
        "content": orjson.Fragment(scenes),
    }
    return orjson.dumps(batch)


@cached(LRUCache(CACHE_BYTES, getsizeof=len), lock=Lock())
def packed_scenes(
    run: Run, round_number: int, class_number: int, first: int, count: int, focus: Focus
) -> bytes:
    chapter = chapter_at(run, Position(round_number, class_number))
    # A panel that several scenes show travels once; they refer to it by number.
    numbers: dict[Panel, int] = {}
    scenes = []
    for index in range(first, min(first + count, len(chapter.steps))):
        scene = chapter.scene(index, focus)
        panels = [numbers.setdefault(panel, len(numbers)) for panel in chapter.panels(scene)]
        scenes.append(vars(scene) | {"panels": panels})
    content = {
        "chapter": outline_of(chapter),
        "first": first,
        "scenes": scenes,
        "panels": list(numbers),
        "row_paths": row_paths(chapter, list(numbers)),
    }
    return orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)


def row_paths(chapter: Chapter, panels: list[Panel]) -> dict[int, str]:
    """Where each row on show ends up, so that pointing at a row lights its nodes and back."""
    rows: set[int] = set()
    for panel in panels:
        if isinstance(panel, Grid):
            rows.update(panel.row or ())
        elif isinstance(panel, Chart):
            rows.update(*(mark.row or () for plot in panel.plots for mark in plot.marks))
    view = chapter.view
    if not isinstance(view, TreeView):
        return {}
    tips = view.tip_of_row[np.array(list(rows), dtype=np.intp)].tolist()
    return {row: view.paths[tip] for row, tip in zip(rows, tips, strict=True)}
