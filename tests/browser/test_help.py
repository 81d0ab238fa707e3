"""The glossary, the tour, the pitfalls, presenter mode and the other language."""

import re

from playwright.sync_api import expect

from support.browser import PROJECTOR, Walkthrough


def test_a_symbol_opens_its_meaning_and_help_finds_other_names(app):
    app.open("stage=splits&step=winner")
    formula = app.player.locator(".formula")
    for symbol, meaning in {"λ": "reg_lambda", "L": "two sides of a split"}.items():
        formula.locator(".mathnormal", has_text=symbol).first.click()
        expect(app.dialog).to_contain_text(meaning)
        app.page.keyboard.press("Escape")

    app.button("Help").click()
    app.dialog.get_by_role("searchbox").fill("shrinkage")
    expect(app.dialog.locator("dt")).to_have_text(["ηlearning rate"])

    app.button("Take the tour").click()
    tour = app.player.locator(".tour")
    for number in range(1, 9):
        expect(tour).to_contain_text(f"{number} / 8")
        expect(tour.locator(".bubble")).to_be_in_viewport(ratio=1)
        app.page.keyboard.press("Enter")
    expect(tour).to_have_count(0)
    app.expect_place(name="winner")


def test_a_mismatch_leads_to_its_example_and_on_into_the_walkthrough(app):
    app.open("data=pima&stage=leaves&step=eta")
    app.button("My number differs").click()
    app.dialog.get_by_role("button", name="rebuilt from the leaves").click()
    app.expect_place(page="pitfalls", name="leaf-includes-eta")
    expect(app.player.locator(".formula")).to_contain_text("4.5")
    assert app.layout_faults() == []

    app.button("Step through it").click()
    app.expect_place(page="walkthrough", stage="leaves", name="eta")
    app.expect_address(data="tiny-scores", eta=0.1)
    expect(app.sentence).to_contain_text("0.75")

    app.page.go_back()
    app.expect_place(page="pitfalls", name="leaf-includes-eta")
    app.page.go_back()
    app.expect_place(page="walkthrough", name="eta")
    app.expect_address(data="pima")


def test_a_clicker_asks_then_reveals_then_moves_on(app):
    app.open("stage=splits&step=winner")
    app.button("Present").click()
    app.page.mouse.move(600, 300)
    expect(app.player.locator(".transport")).to_have_css("opacity", "0")
    answer = app.sentence.get_by_text("2418.29")
    expect(answer).to_have_css("color", "rgba(0, 0, 0, 0)")
    expect(app.player.locator(".katex-html .result *").first).to_be_hidden()
    assert app.layout_faults() == []

    app.page.keyboard.press("PageDown")
    expect(answer).not_to_have_css("color", "rgba(0, 0, 0, 0)")
    app.expect_place(name="winner")
    app.page.keyboard.press("2")
    expect(app.dialog).to_contain_text("Best gain by feature")
    app.page.keyboard.press("PageDown")
    expect(app.dialog).to_be_hidden()
    app.page.keyboard.press("PageDown")
    app.expect_place(path="L", name="leaf")
    app.page.keyboard.press("PageUp")
    app.expect_place(name="winner")
    app.page.keyboard.press("Escape")
    expect(app.player).not_to_have_class(re.compile("presenting"))


def test_the_language_switch_keeps_the_place_and_lives_in_the_link(app):
    app.open("data=pima&stage=splits&step=scan-1")
    app.button("Next").click()
    app.expect_place(name="missing-left-1")
    app.page.get_by_role("button", name="中文").click()
    expect(app.sentence).to_contain_text("血糖缺失")
    expect(app.setting("data")).to_have_value("Pima 糖尿病")
    app.type_setting("eta", 0.2)
    app.expect_address(lang="zh", eta=0.2, step="missing-left-1")
    expect(app.alert).to_be_empty()
    app.button("下一步").click()
    expect(app.sentence).to_contain_text("缺失值默认方向")
    app.page.reload()
    expect(app.drawn().sentence).to_contain_text("缺失值默认方向")


def test_the_browsers_language_is_the_default(browser, server):
    with browser.browser.new_context(viewport=PROJECTOR, locale="zh-CN") as context:
        app = Walkthrough(context.new_page(), server).open()
        expect(app.sentence).to_contain_text("考试成绩")
        assert "lang" not in app.address
        app.page.get_by_role("button", name="English").click()
        expect(app.sentence).to_contain_text("exam score")
        app.expect_address(lang="en")
        assert app.faults == []
