"""A user's names, categories and dates, followed through every step."""

import re

import orjson
import pytest

from boostscope.datasets import Column
from boostscope.pages.edit_requests import after_request
from boostscope.runs.links import Link
from boostscope.runs.position import Focus
from boostscope.runs.run import Run
from boostscope.story import node_search
from boostscope.story.batches import packed_scenes
from boostscope.story.cells import cells_of, in_words_of
from boostscope.story.node_search import NodeSearch
from boostscope.story.panels import Axis
from boostscope.story.walkthrough import open_chapter, view_of
from support.files import HOSTILE, NAMES, as_text, reading, shops

MARK = "**{x}"


def scenes_of(run):
    chapter = open_chapter(Link(run))
    return orjson.loads(packed_scenes(chapter, 0, len(chapter.steps), Focus()))


@pytest.mark.parametrize("method", ["exact", "hist", "approx"])
def test_no_step_shows_a_date_as_its_count_of_days(method):
    table = reading(as_text(), kinds={"price": "ignored"}).table
    content = orjson.dumps(scenes_of(Run.of(table).changed({"tree_method": method, "max_bin": 6})))
    assert re.search(rb'"opened < 202\d-\d\d-\d\d"', content)
    assert not re.search(
        rb'"(< |opened < )?(19\d|200)\d\d(\.5)?"',
        re.sub(rb'"typed_threshold":\[.*?\]', b"", content),
    )


def test_a_shown_date_parts_the_rows_as_the_engine_does():
    table = reading(as_text(), kinds=dict.fromkeys(["town", "price", "visits"], "ignored")).table
    view = view_of(Run.of(table), 0, 0)
    day = view.question(0).threshold
    earlier = [row for row, shop in enumerate(shops()) if str(shop[2]) < day]
    assert earlier == view.node_rows(view.children(0)[0]).tolist()


def test_a_date_axis_has_round_dates():
    days = Column("d", "d", time_unit="D", time_origin="1970-01-01")
    ticks = in_words_of(days, Axis((19_350.5, 20_100), [])).ticks
    assert ticks == [(19_358, "2023"), (19_723, "2024"), (20_089, "2025")]
    clock = Column("t", "t", time_unit="m")
    assert [label for _, label in in_words_of(clock, Axis((300, 1100), [])).ticks] == [
        "06:00",
        "12:00",
        "18:00",
    ]


def test_a_date_is_typed_as_a_date():
    table = reading(as_text(), kinds=dict.fromkeys(["town", "price", "visits"], "ignored")).table
    request = {"do": "add", "column0": "2024-02-29", "column1": "1"}
    rows = after_request(Run.of(table), request).prepared_table.training
    assert cells_of(table.features[0], rows.X[-1]) == ["2024-02-29"]
    request = {
        "do": "split",
        "node": "1:1:",
        "feature": "0",
        "threshold": "2023-06-01",
        "side": "left",
    }
    assert (
        view_of(after_request(Run.of(table), request), 0, 0).question(0).whole
        == "opened < 2023-06-01"
    )


@pytest.mark.parametrize(
    ("target", "settings"),
    [(5, {}), (1, {"tree_method": "hist"}), (3, {"booster": "gblinear"}), (3, {"booster": "dart"})],
)
def test_names_never_become_part_of_a_template(target, settings):
    rows = [[row[0], MARK + row[1], *row[2:5], MARK + row[5]] for row in shops()]
    names = [NAMES[0], *(MARK + name for name in HOSTILE[:5])]
    table = reading(as_text(rows, names), target=names[target]).table
    content = scenes_of(Run.of(table).changed(settings))
    templates = [panel.get("footer") for panel in content["panels"]]
    for scene in content["scenes"]:
        templates += [
            scene[part] for part in ("sentence", "formula", "gloss", "notes", "spotlight")
        ]
        templates += (scene["cursor"] or {}).get("sentences", [])
        typeset = [
            scene["values"][name]
            for name in re.findall(r"@\(?(\w+)", scene["formula"])
            if name in scene["values"]
        ]
        templates += typeset
    assert MARK in str(content) and MARK not in str(templates)


@pytest.mark.parametrize(
    "settings", [{}, {"subsample": 0.6, "colsample_bynode": 0.7, "min_child_weight": 3}]
)
def test_a_large_table_ranks_its_features_as_their_scans_would(settings, monkeypatch):
    run = Run.of(reading(as_text(shops(300)), target="price").table)
    view = view_of(run.changed({"tree_method": "hist", "max_depth": 6} | settings), 1, 0)
    scanned = [NodeSearch(view, node).top_gains for node in range(len(view.paths))]
    monkeypatch.setattr(node_search, "MOST_CELLS_SCANNED", 0)
    assert [NodeSearch(view, node).top_gains for node in range(len(view.paths))] == scanned
