"""Packs scenes for the player: a run of consecutive steps, as JSON."""

from collections.abc import Hashable, Iterable

import orjson

from boostscope.runs.links import Link
from boostscope.runs.memory import remembered
from boostscope.runs.position import Focus
from boostscope.story.chapter import Chapter
from boostscope.story.panels import Chart, Grid, Panel
from boostscope.story.scene import THE_MODEL
from boostscope.wording import LANGUAGE


def heading_of(link: Link) -> dict[str, object]:
    """What a batch is of."""
    return {
        "link": link.address,
        "language": LANGUAGE.get(),
        "table": link.subject,
        "asked": link.position.query,
    }


def batch_of(chapter: Chapter, link: Link, *, ahead: int = 0, known: str = "") -> bytes:
    """The step at the link's position or, for a player that reads `ahead`, that many from there on.

    `known` names what the player has of this chapter already: its "outline", or its "model" too.
    Both grow with the tree.
    """
    index = chapter.locate(link.position)
    focused = link.focus != Focus()
    first, count = chapter.batch_from(index, ahead) if ahead and not focused else (index, 1)
    batch = heading_of(link) | {
        "index": index,
        "focused": focused,
        "content": orjson.Fragment(packed_scenes(chapter, first, count, link.focus, known)),
    }
    return orjson.dumps(batch)


def cache_key(chapter: Chapter, first: int, count: int, focus: Focus, known: str = "") -> Hashable:
    return chapter.key, first, count, focus, known


@remembered(lambda _, packed: len(packed), cache_key)
def packed_scenes(chapter: Chapter, first: int, count: int, focus: Focus, known: str = "") -> bytes:
    scenes = [chapter.scene(at, focus) for at in range(len(chapter.steps))[first : first + count]]
    # Asked for once: two threads that draw a chapter's model together each get their own.
    panels_of = {scene: chapter.panels(scene) for scene in scenes}
    shown = dict.fromkeys(panel for panels in panels_of.values() for panel in panels)
    models = [
        panel
        for scene, panels in panels_of.items()
        for named, panel in zip(scene.panels, panels, strict=True)
        if named == THE_MODEL
    ]
    left_out = models if known == "model" else []
    packed = {panel: as_json(None if panel in left_out else panel) for panel in shown}
    # A panel that several scenes show travels once, and stays on screen between them.
    numbers = {json: number for number, json in enumerate(dict.fromkeys(packed.values()))}
    rows = rows_to_place(chapter, shown, known)
    content = {
        "chapter": None if known else chapter.outline(),
        "first": first,
        "scenes": [
            vars(scene) | {"panels": [numbers[packed[panel]] for panel in panels_of[scene]]}
            for scene in scenes
        ],
        "panels": [orjson.Fragment(json) for json in numbers],
        "model": numbers[packed[models[0]]] if models else None,
        "row_paths": dict(zip(rows, chapter.row_paths(rows), strict=True)),
    }
    return as_json(content)


def as_json(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)


def rows_to_place(chapter: Chapter, panels: Iterable[Panel], known: str) -> list[int]:
    if not chapter.few_rows:
        return rows_on_show(panels)
    return [] if known else list(chapter.few_rows)


def rows_on_show(panels: Iterable[Panel]) -> list[int]:
    rows: set[int] = set()
    for panel in panels:
        if isinstance(panel, Grid):
            rows.update(panel.row or ())
        elif isinstance(panel, Chart):
            rows.update(*(mark.row or () for plot in panel.plots for mark in plot.marks))
    return list(rows)
