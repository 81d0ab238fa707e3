"""A user's own table goes in through the page, and comes out again."""

import csv
import io
from urllib.parse import urlsplit

from playwright.sync_api import expect

from boostscope.runs.links import Link
from boostscope.runs.position import Position
from boostscope.runs.run import Run
from boostscope.runs.saved import saved_run
from support.awkward import NAMES, awkward_table
from support.browser import PLAYER
from support.browser_pages import choose_file
from support.downloads import open_offline, saved, saved_from_share

HEADS = ["学习时长", *NAMES, "结果"]


def messy_file():
    """A title, blank lines, semicolons, decimal commas, currency and two kinds of gap, in GBK."""
    written = io.StringIO()
    rows = [
        [
            {3: "NA", 6: "?"}.get(n, f"{n},5"),
            *(f"{n * k % 7}" for k in range(1, 6)),
            f"${n % 3}",
            "及格" if n > 4 else "不及格",
        ]
        for n in range(10)
    ]
    csv.writer(written, delimiter=";").writerows(
        [["期末成绩"], [], HEADS, *rows[:5], [], *rows[5:]]
    )
    return written.getvalue().encode("gbk")


def test_a_messy_file_comes_out_as_a_file_that_steps_offline(app, new_tab, tmp_path):
    app.open().page.get_by_role("link", name="Your data").click()
    choose_file(app.page, "**期末**.csv", messy_file())
    expect(app.page.get_by_role("button", name="Walk through it")).to_be_enabled()
    app.page.get_by_role("button", name="Walk through it").click()
    assert app.drawn().screen().tables[0]["heads"][1:] == HEADS
    expect(app.page.locator(".st-key-data input")).to_have_value("**期末**.csv")
    app.open(f"data={app.address['data']}&rounds=1&max_depth=1")
    (path := tmp_path / "walkthrough.html").write_bytes(saved_from_share(app, "Walkthrough"))
    expect(app.page.locator(".share")).to_contain_text("The link holds none of your table")

    offline = open_offline(new_tab, path)
    table = offline.screen().tables[0]
    assert table["heads"][1:] == HEADS
    assert [line["cells"][1] for line in table["lines"][2:5]] == ["2.5", "missing", "4.5"]
    screens = [offline.screen()]
    while offline.step_on():
        screens.append(offline.screen())
    assert (screens[-1].round, screens[-1].stage) == (1, "update")
    assert any("学习时长 < " in screen.sentence for screen in screens)
    assert not [fault for screen in screens for fault in screen.markup_faults]
    assert [address for address in offline.traffic if not address.startswith("data:")] == [
        path.as_uri()
    ]


def test_a_saved_run_reopens_and_its_files_are_for_its_visitor_only(app):
    run = Run.of(awkward_table(count=700)).changed({"eta": 0.25})
    content = saved_run(Link(run, Position(1, 2, "gradients")))
    app.open().page.get_by_role("link", name="Your data").click()
    choose_file(app.page, "cut.json", content[:-9])
    expect(app.page.get_by_role("alert")).to_contain_text("it was cut off")
    choose_file(app.page, "run.json", content)
    app.drawn().expect_address(data=run.table.name, eta=0.25, stage="gradients", **{"class": 2})
    expect(app.alert).to_be_empty()
    assert saved(app, app.button("Save this table as CSV"))[1].count(b"\r\n") == 701

    stranger = app.page.context.browser.new_page()
    query = urlsplit(app.page.url).query
    for kind in ("walkthrough", "run", "model", "script"):
        assert stranger.request.get(f"{app.server}/player/files/{kind}?{query}").status == 400
    own = app.page.request.get(f"{app.server}/player/files/model?{query}")
    assert (own.status, own.headers["cache-control"]) == (200, "no-store")
    stranger.goto(app.page.url)
    expect(stranger.get_by_text("Open the same file")).to_be_visible()
    expect(stranger.locator(PLAYER)).to_have_count(0)
    choose_file(stranger, "run.json", content)
    expect(stranger.locator(PLAYER)).to_have_attribute("data-stage", "gradients")
    stranger.close()
