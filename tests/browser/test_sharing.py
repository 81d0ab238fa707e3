"""The Share control: its link, and the files that it saves."""

import json
from urllib.parse import urlsplit

from playwright.sync_api import expect

from boostscope.exports.model_file import model_file
from boostscope.exports.script import python_script
from boostscope.runs.position import Position
from boostscope.runs.saved import open_saved_run
from support.browser import PLAYER
from support.downloads import open_offline, saved_from_share
from support.scenes import run_of

RUN = "data=five-students&rounds=2&max_depth=1&eta=0.4"


def cells_on(screen):
    return [line["cells"] for table in screen.tables for line in table["lines"]]


def test_the_link_reopens_the_step_and_can_hide_the_controls(app, new_tab):
    app.open(f"{RUN}&round=2&stage=splits")
    app.step_on()
    screen = app.screen()
    app.page.get_by_role("button", name="Share").click()
    app.page.get_by_label("for embedding").check()
    link = app.page.get_by_role("textbox", name="Link to this step").input_value()
    assert urlsplit(link).query.endswith("&embed=true")
    assert not [address for address in app.traffic if "/files/" in address]

    embedded = new_tab(app.server)
    embedded.page.goto(link)
    embedded.page.wait_for_selector(f"{PLAYER}[data-step]")
    assert embedded.screen() == screen
    expect(embedded.page.locator(".st-key-navigation, .st-key-bar")).to_have_count(0)
    assert embedded.step_on()
    assert embedded.address["embed"] == "true"


def test_each_file_is_the_run_on_screen_and_the_walkthrough_works_offline(app, new_tab, tmp_path):
    run = run_of(RUN)
    app.open(f"{RUN}&stage=leaves")
    assert json.loads(saved_from_share(app, "Model")) == json.loads(model_file(run))
    assert saved_from_share(app, "Python script").decode() == python_script(run)
    reopened = open_saved_run(saved_from_share(app, "Saved run"))
    assert reopened.run == run
    assert reopened.position == Position(1, 1, "leaves", app.screen().path, app.screen().name)
    expect(app.page.locator(".share .file").first).to_contain_text("contains the table’s rows")
    (path := tmp_path / "walkthrough.html").write_bytes(saved_from_share(app, "Walkthrough"))

    app.open(RUN)
    offline = open_offline(new_tab, path)
    while True:
        ours, theirs = offline.screen(), app.screen()
        for part in ("place", "sentence", "formula", "gloss", "nodes"):
            assert getattr(ours, part) == getattr(theirs, part)
        assert cells_on(ours) == cells_on(theirs)
        assert ours.markup_faults + offline.layout_faults() == []
        offline.step_on()
        if not app.step_on() or ours.round == 2:
            break

    offline.button("3 Find splits").click()
    while not offline.player.locator(".handle").count():
        assert offline.step_on()
    while offline.player.locator('.handle[aria-valuemax="0"]').count():
        assert offline.step_on()
    sentences = set()
    box = offline.player.locator(".draggable").bounding_box()
    offline.page.mouse.move(box["x"] + 60, box["y"] + 50)
    offline.page.mouse.down()
    for share in (0.2, 0.9):
        offline.page.mouse.move(box["x"] + share * box["width"], box["y"] + 50)
        sentences.add(offline.screen().sentence)
    offline.page.mouse.up()
    assert len(sentences) == 2
    offline.player.locator(".lines > .line").first.hover()
    expect(offline.player.locator(".point.lit")).to_have_count(1)
