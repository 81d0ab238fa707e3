"""What is bound into the offline file, and the command that writes it."""

import gzip
import json
import re
from base64 import b64decode
from urllib.parse import parse_qsl

import orjson
import pytest

from boostscope.cli import main
from boostscope.exports.allowance import FOR_CLICKS, Allowance
from boostscope.exports.archive import as_json
from boostscope.exports.binding import Binding
from boostscope.exports.inlining import modules_of
from boostscope.exports.offline import HOST, page_of
from boostscope.player import STATIC_FOLDER
from boostscope.runs.links import read_focus
from boostscope.runs.position import Position
from boostscope.runs.run import Run
from boostscope.story.panels import Grid
from boostscope.story.walkthrough import chapter_at
from support.awkward import MORE_NAMES, NAMES, awkward_table
from support.scenes import run_of

ONE_CLICK = Allowance(1, 10**9, 10**9)


def archive_in(page):
    """The root, and a function that puts the shared parts back into a value."""
    packed = re.search(rb'id="archive">([^<]*)<', page)[1]
    lines = gzip.decompress(b64decode(packed)).splitlines()

    def resolve(value):
        if isinstance(value, dict) and "$" in value:
            return resolve(json.loads(lines[value["$"]]))
        if isinstance(value, dict):
            return {name: resolve(part) for name, part in value.items()}
        return [resolve(part) for part in value] if isinstance(value, list) else value

    return json.loads(lines[-1]), resolve


def test_ten_pima_trees_are_whole_and_under_8_megabytes():
    run = run_of("data=pima&max_depth=3&rounds=10")
    page = page_of(Binding(run, for_clicks=ONE_CLICK))
    # Clicks end with their allowance, which base64 makes a third larger.
    assert len(page) + FOR_CLICKS.compressed_bytes * 4 / 3 < 7_800_000
    root, resolve = archive_in(page)
    chapters = [chapter_at(run, Position(number)) for number in range(1, 11)]
    assert {place for chapter in chapters for place in chapter.places} <= root["views"].keys()
    assert set(root["aliases"].values()) <= root["views"].keys()
    last = chapters[-1]
    for index in range(0, len(last.steps), 7):
        scene, stored = last.scene(index), resolve(root["views"][last.places[index]][2])
        wanted = orjson.loads(as_json(vars(scene) | {"panels": last.panels(scene)}))
        for part in wanted.keys() - {"actions", "notes"}:
            assert stored[part] == wanted[part]


def test_a_run_that_is_too_long_says_where_the_file_ends():
    page = page_of(Binding(run_of("data=students"), Allowance(5, 10**9, 10**9), ONE_CLICK))
    assert b"This file holds part of the run" in page
    assert b"ends at step 5 of Tree 1 of 5" in page
    root, resolve = archive_in(page)
    opening = resolve(next(iter(root["views"].values()))[2])
    assert opening["panels"][1]["focus"] is None
    assert "edit" not in opening["panels"][1]["title"]


def test_a_run_always_makes_the_same_file():
    run = run_of("data=three-students&rounds=1")
    assert page_of(Binding(run)) == page_of(Binding(run))


def test_a_step_on_a_large_table_uses_up_more_of_the_allowance():
    def steps_bound(rows):
        run = Run.of(awkward_table(NAMES[:2], count=rows)).changed({"tree_method": "hist"})
        return Binding(run, Allowance(12, 10**9, 10**9), ONE_CLICK).chapters[0].step_count

    assert steps_bound(40) == 12 > 2 * steps_bound(60_000)


def test_the_whole_tables_of_many_features_do_not_crowd_out_the_usual_clicks():
    table = awkward_table([f"column {number}" for number in range(120)])
    binding = Binding(Run.of(table), for_clicks=Allowance(70, 10**9, 10**9))
    of_last_tree = [key for key in binding.views if "class=3" in key]
    assert [key for key in of_last_tree if "=candidates" in key]
    assert not [key for key in of_last_tree if "page=all" in key]
    assert [key for key in binding.views if "feature=" in key and "=candidates" not in key]


def test_every_module_that_the_player_imports_is_inside():
    modules = modules_of(HOST)
    assert {"player.js", "saving/menu.js", "saving/latex.js"} <= modules.keys()
    for name, address in modules.items():
        source = b64decode(address.partition(",")[2]).decode()
        assert set(re.findall(r'(?:from |import |import\()"([^"]+)"', source)) <= modules.keys()
        assert "import.meta.url" not in source, name
        assert (STATIC_FOLDER / name).is_file()


def test_a_long_or_wide_table_can_be_asked_for_whole():
    names = [f"column {number}" for number in range(15)]
    chapter = chapter_at(Run.of(awkward_table(names, count=1300)), Position())
    sizes = set()
    for index in range(len(chapter.steps)):
        for at, panel in enumerate(chapter.scene(index).panels):
            if isinstance(panel, Grid) and panel.tabs and panel.whole:
                focus = read_focus(dict(parse_qsl(panel.whole)), [])
                whole = chapter.scene(index, focus).panels[at]
                assert (whole.whole, whole.row[:600]) == ("", panel.row)
                assert len(whole.row) == int(panel.tabs[-1].label.split("–")[1].replace(",", ""))
                sizes.add((len(whole.row), len(whole.columns)))
    assert {(1300, 17), (1300, 4)} <= sizes


@pytest.mark.parametrize("values", [{}, {"tree_method": "hist"}, {"booster": "gblinear"}])
def test_no_name_becomes_part_of_a_template(values):
    """The player reads markup and slots in these fields, so names must come as values."""
    chapter = chapter_at(Run.of(awkward_table()).switched(values), Position())
    for index in range(len(chapter.steps)):
        scene = chapter.scene(index)
        grids = [panel for panel in scene.panels if isinstance(panel, Grid)]
        templates = [
            *(scene.sentence, scene.gloss, scene.formula),
            *(note.answer for note in scene.notes),
            *(scene.cursor.sentences if scene.cursor else ()),
            *(cell for grid in grids for line in grid.footer for cell in line.cells),
            *(node.title + node.note + node.short for node in scene.spotlight.trial),
        ]
        assert not [name for name in NAMES + MORE_NAMES if name in " ".join(templates)]


def test_the_command_writes_the_file_in_the_language_asked_for(tmp_path, capsys):
    path = tmp_path / "课.html"
    main(["export", "three-students", "--rounds", "1", "--language", "zh", "--output", str(path)])
    assert '<html lang="zh">' in path.read_text("utf-8")
    assert "其中包含表格的各行数据" in capsys.readouterr().out


@pytest.mark.parametrize(("name", "cause"), [("rows.csv", ".html"), ("none/a.html", "none")])
def test_the_command_names_a_bad_output(name, cause, tmp_path):
    with pytest.raises(SystemExit, match=cause):
        main(["export", "three-students", "--rounds", "1", "--output", str(tmp_path / name)])
    assert not list(tmp_path.iterdir())
