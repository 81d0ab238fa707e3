"""Opens a link on any page as the server would, and clicks around in it."""

import re
from dataclasses import replace
from urllib.parse import parse_qsl

import orjson

from boostscope.exports.clicks import all_clicks
from boostscope.runs.links import read_focus, read_position
from boostscope.runs.position import Focus
from boostscope.story.batches import batch_of
from boostscope.story.books import book
from support.scenes import check_chart

SLOT = re.compile(r"(?:\{|@\(?)(\w+)")
VIEWS = ["", "turn", "turn-right", "placed", "what-if", "candidates", "features", "edit", "add"]
VIEWS += ["edits"]


def check_batch(chapter, link):
    content = orjson.loads(batch_of(chapter, link))["content"]
    (scene,) = content["scenes"]
    for panel in content["panels"]:
        if panel["kind"] == "chart":
            check_chart(panel, link.position.query)
    slots = SLOT.findall(" ".join(scene[part] for part in ("sentence", "formula", "gloss")))
    said = {name: scene["values"].get(name) for name in slots}
    assert not {"nan", "-inf", "None"} & set(said.values()), said


def wander(page, link, chance, moves=8):
    for _ in range(moves):
        chapter = book(page).open_chapter(link)
        check_batch(chapter, link)
        scene, outline = chapter.scene(chapter.locate(link.position), link.focus), chapter.outline()
        clicks = list(all_clicks(scene, chapter.panels(scene)))
        jumps = [jump.place for jump in (*outline.stages, *outline.classes, *outline.rounds[-2:])]
        move = chance.random()
        if move < 0.2 and clicks:
            link = replace(link, focus=read_focus(dict(parse_qsl(chance.choice(clicks))), []))
        elif move < 0.35:
            numbers = [chance.choice([None, 0, 1, 2, 7, 10**6]) for _ in range(3)]
            page_number = chance.choice([0, 0, 1, -1, 10**6])
            link = replace(link, focus=Focus(*numbers, page_number, chance.choice(VIEWS)))
        else:
            place = chance.choice(jumps if move < 0.6 and jumps else chapter.places)
            link = replace(link, position=read_position(dict(parse_qsl(place)), []), focus=Focus())
