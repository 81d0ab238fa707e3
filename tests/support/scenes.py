"""Builds runs from links, and reads scenes as the player would."""

import re
from urllib.parse import parse_qsl

import orjson

from boostscope.runs.links import read_link
from boostscope.runs.position import Focus, Position
from boostscope.story.batches import packed_scenes
from boostscope.story.walkthrough import chapter_at

TEXT_SLOT = re.compile(r"\{(\w+)\}")
TEX_SLOT = re.compile(r"@\(?(\w+)")


def run_of(query):
    link = read_link(dict(parse_qsl(query)))
    assert [str(problem) for problem in link.problems] == []
    return link.run


def scene_at(query):
    """The scene that a link opens on. The link must name a step that exists."""
    link = read_link(dict(parse_qsl(query)))
    chapter = chapter_at(run_of(query), link.position)
    assert chapter.has(link.position)
    return chapter.scene(chapter.locate(link.position), link.focus)


def values_of(scene, candidate=None):
    cursor = scene.cursor
    at = cursor and (cursor.start if candidate is None else candidate)
    columns = {name: column[at] for name, column in cursor.columns.items()} if cursor else {}
    return scene.values | columns


def sentence_of(scene):
    values = values_of(scene)
    plain = re.sub(r"\*\*|\[\w+\||\]", "", scene.sentence)
    return TEXT_SLOT.sub(lambda slot: values[slot[1]], plain)


def number(shown):
    """A number as the screen writes it, back as a float."""
    powers = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-")
    return float(shown.translate(powers).replace("×10", "e"))


def check_chapter(run, round_number, class_number=1):
    return check_steps(chapter_at(run, Position(round_number, class_number)))


def check_steps(chapter):
    """Packs every step, and checks that the player would find all that it looks up."""
    assert len(set(chapter.places)) == len(chapter.places)
    for first in range(0, len(chapter.steps), chapter.most_steps_a_batch):
        packed = packed_scenes(chapter, first, chapter.most_steps_a_batch, Focus())
        batch = orjson.loads(packed)
        for place, scene in zip(chapter.places[first:], batch["scenes"], strict=False):
            check_scene(scene, [batch["panels"][at] for at in scene["panels"]], place)
    return chapter


def check_step(chapter, index, focus):
    batch = orjson.loads(packed_scenes(chapter, index, 1, focus))
    check_scene(batch["scenes"][0], batch["panels"], f"{chapter.places[index]}&{focus.query}")


def check_scene(scene, panels, place):
    cursor = scene["cursor"] or {"columns": {}, "sentences": []}
    known = scene["values"].keys() | cursor["columns"].keys()
    texts = [scene["sentence"], scene["gloss"], *cursor["sentences"]]
    texts += [
        cell for panel in panels for line in panel.get("footer", []) for cell in line["cells"]
    ]
    texts += [action[part] for action in scene["actions"] for part in ("focus", "request")]
    wanted = {*TEXT_SLOT.findall(" ".join(texts)), *TEX_SLOT.findall(scene["formula"])}
    assert wanted <= known, (place, wanted - known)
    assert scene["sentence"] and scene["formula"] and len(panels) >= 2, place
    for panel in panels:
        if panel["kind"] == "table":
            assert len({len(column["cells"]) for column in panel["columns"]}) == 1, place
        if panel["kind"] == "chart":
            check_chart(panel, place)


def check_chart(chart, place):
    for axis in [chart["x"], *(plot["y"] for plot in chart["plots"])]:
        low, high = axis["domain"]
        assert None not in (low, high) and low != high, place
    for mark in (mark for plot in chart["plots"] for mark in plot["marks"]):
        columns = [mark[name] for name in ("x", "y", "x0", "x1", "y0", "y1") if name in mark]
        assert len({len(column) for column in columns}) == 1, (place, mark["kind"])
        # JSON writes NaN as null. Only a line may have one, where it lifts the pen.
        assert mark["kind"] == "line" or not any(None in column for column in columns), place
