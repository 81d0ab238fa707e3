"""Opens the Model page's chapters from links, and reads their panels."""

from dataclasses import replace
from urllib.parse import parse_qsl

import orjson

from boostscope.runs.links import read_link
from boostscope.runs.position import Focus, Position
from boostscope.story.batches import packed_scenes
from boostscope.story.model.book import OWN_PARAMETERS, open_chapter
from support.scenes import TEX_SLOT, TEXT_SLOT, check_chart, number

VISITOR = "a" * 32


def link_of(query, visitor=VISITOR):
    link = read_link(dict(parse_qsl(query)), OWN_PARAMETERS, visitor)
    assert [str(problem) for problem in link.problems] == []
    return link


def scene_of(query):
    link = link_of(query)
    chapter = open_chapter(link)
    assert chapter.has(link.position)
    return chapter.scene(chapter.locate(link.position), link.focus)


def column(grid, at):
    return [number(cell) for cell in grid.columns[at].cells]


def check_every_stage(query, class_number=1):
    """Packs each stage's first and last step. Returns the stages that Next leads through."""
    link, stages = link_of(query), []
    chapter = open_chapter(replace(link, position=Position(class_number=class_number)))
    while True:
        stages.append(chapter.name)
        views = ("", "pick", "type") if chapter.name == "row" else ("",)
        for index, view in {(0, view) for view in views} | {(len(chapter.steps) - 1, "")}:
            batch = orjson.loads(packed_scenes(chapter, index, 1, Focus(view=view)))
            scene, place = batch["scenes"][0], chapter.places[index]
            texts = [
                scene["sentence"],
                scene["gloss"],
                *(note["answer"] for note in scene["notes"]),
            ]
            wanted = {*TEXT_SLOT.findall(" ".join(texts)), *TEX_SLOT.findall(scene["formula"])}
            assert wanted <= scene["values"].keys(), place
            for panel in filter(None, [*batch["panels"], scene["dialog"]]):
                if panel["kind"] == "chart":
                    check_chart(panel, place)
                if panel["kind"] == "table":
                    assert len({len(each["cells"]) for each in panel["columns"]}) == 1, place
        if not (after := chapter.outline().after):
            return stages
        chapter = open_chapter(link_of(f"{query}&{after['step']}"))
