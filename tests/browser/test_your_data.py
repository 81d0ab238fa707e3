"""A visitor's own table: in through the page, private, and asked for again by its link."""

import re
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from support.browser import PROJECTOR, Walkthrough
from support.browser_pages import choose_file
from support.files import HOSTILE, as_text, messy, shops
from support.server import BOOSTSCOPE, serving


def open_data_page(app):
    app.open()
    app.page.get_by_role("link", name="Your data").click()


def upload(app, content, name="shops.csv"):
    choose_file(app.page, name, content)


def walk_through(app):
    app.page.get_by_role("button", name="Walk through it").click()
    return app.drawn()


def choose(app, key, option):
    app.page.locator(f".st-key-reading_{key} input").click()
    app.page.get_by_role("option", name=option, exact=True).click()


@pytest.fixture
def stranger(browser, server):
    """Another visitor: the same browser program, with cookies of its own."""
    context = browser.browser.new_context(viewport=PROJECTOR)
    yield Walkthrough(context.new_page(), server)
    context.close()


def test_a_messy_file_goes_in_stays_private_and_is_asked_for_by_its_link(app, stranger):
    open_data_page(app)
    upload(app, b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "photo.csv")
    expect(app.page.locator(".refusal")).to_contain_text("binary file")

    upload(app, messy())
    preview = app.page.get_by_role("region", name="The first rows, as read")
    expect(preview).to_contain_text(str(shops()[0][2]))
    expect(preview).to_contain_text("Köln")
    expect(app.page.locator("ul.notes")).to_contain_text("Lines of totals were left out: 44.")
    choose(app, "target", "town")
    expect(app.page.locator(".st-key-verdict")).to_contain_text("“town”, several classes")
    walk_through(app)
    expect(app.sentence).to_contain_text("predict town")
    for _ in range(4):
        app.step_on()
    app.expect_address(step=app.screen().name)
    link, screen = urlencode(app.address), app.screen()

    scenes = f"{app.server}/player/scenes/walkthrough?{link}"
    assert "Köln" in app.page.request.get(scenes).text()
    stranger.page.goto(f"{app.server}/?{link}")
    expect(stranger.page.get_by_text("This link needs a file")).to_be_visible()
    assert stranger.page.request.get(scenes).status == 410
    assert "Köln" not in stranger.page.content() and not stranger.player.count()

    upload(stranger, as_text(shops(30)).encode(), "other.csv")
    expect(stranger.page.locator(".refusal")).to_contain_text("not the table that the link")
    upload(stranger, as_text().encode())
    assert (stranger.drawn().screen().place, stranger.screen().sentence) == (
        screen.place,
        screen.sentence,
    )


def test_after_a_restart_the_file_is_asked_for_and_the_step_comes_back(new_tab):
    with serving() as server:
        open_data_page(app := new_tab(server))
        upload(app, messy())
        walk_through(app).button("3 Find splits").click()
        app.expect_address(stage="splits")
        place = app.screen().place
    with serving(port=urlsplit(server).port):
        # The page reconnects, and asks by itself.
        app.page.wait_for_selector("input[type=file]", state="attached", timeout=60_000)
        upload(app, messy())
        assert app.drawn().screen().place == place
        app.page.close()
    app.faults[:] = [
        fault for fault in app.faults if not re.search("ERR_CONN|Client Error|410", fault)
    ]


def test_pasted_names_show_as_typed_and_a_kind_can_be_corrected(app):
    rows = [[(row * 11 + column) % (3 + column) for column in range(7)] for row in range(12)]
    quoted = ['"{}"'.format(name.replace('"', '""')) for name in HOSTILE]
    open_data_page(app)
    app.page.get_by_text("Paste", exact=True).click()
    app.page.locator("textarea").fill(
        "\n".join("\t".join(map(str, row)) for row in [quoted, *rows])
    )
    app.page.get_by_role("button", name="Read these cells").click()
    expect(app.page.locator(".preview th > span")).to_have_text(HOSTILE)

    app.page.locator(".st-key-reading_kind").get_by_text("category").click()
    expect(app.page.locator("ul.notes")).to_contain_text(f"a feature of its own in “{HOSTILE[0]}”")
    choose(app, "target", "**a**")
    expect(app.page.locator(".st-key-verdict")).to_contain_text("“**a**”")
    heads = walk_through(app).player.get_by_role("columnheader")
    expect(app.sentence).to_contain_text("predict **a**")
    assert {*HOSTILE[1:], f"{HOSTILE[0]} = 1"} <= set(heads.all_text_contents())


def test_a_table_can_be_typed(app):
    open_data_page(app)
    app.page.get_by_text("Type", exact=True).click()
    grid = app.page.locator(".st-key-grid canvas").first
    expect(grid).to_be_visible()
    box = grid.bounding_box()
    for line, column, value in [(1, 0, "4"), (1, 2, "10"), (2, 0, "6"), (2, 2, "30")]:
        across = box["x"] + 35 + (column + 0.5) * (box["width"] - 35) / 3
        app.page.mouse.dblclick(across, box["y"] + 35 * (line + 1.5))
        app.page.locator("#portal textarea").fill(value)
        app.page.keyboard.press("Enter")
        expect(app.page.locator(f"#glide-cell-{column + 1}-{line}")).to_have_text(value)
    expect(app.page.locator(".st-key-verdict")).to_contain_text("Training rows: 2.")
    expect(app.page.locator(".preview tbody")).to_contain_text(re.compile("10.*30"))


def test_a_table_offered_by_the_teacher_opens_for_everyone(new_tab, tmp_path):
    (file := tmp_path / "shops.csv").write_bytes(messy())
    with serving([BOOSTSCOPE[0], "--data", file, "--target", "price", "--port"]) as server:
        app = new_tab(server).open()
        expect(app.sentence).to_contain_text("predict price")
        app.expect_address(step="goal")
        link = urlencode(app.address)
        app.page.context.clear_cookies()
        assert "Köln" in app.page.request.get(f"{server}/player/scenes/walkthrough?{link}").text()
        app.page.goto("about:blank")
