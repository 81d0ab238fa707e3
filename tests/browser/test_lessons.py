"""The course as a learner takes it, and the teacher's files."""

import csv
import io
from pathlib import Path

import pytest
from playwright.sync_api import expect

from boostscope.story.lessons.book import lesson_chapter
from boostscope.story.lessons.panels import Question
from boostscope.wording import speaking, text
from support.browser import FIND_LAYOUT_FAULTS, PLAYER
from support.browser_pages import open_page

LESSONS = range(1, 13)
# One call takes a whole lesson, because a round trip for each key would take four times as long.
TAKE_LESSON = (Path(__file__).parent / "take-lesson.js").read_text("utf-8")


@pytest.fixture
def learner(app):
    def open_at(query):
        open_page(app, f"lessons?{query}")
        return app.drawn()

    yield open_at
    app.page.evaluate("localStorage.clear()")


def answers_to(question):
    """Pairs of what to answer and what must be said of it: first wrong, then right."""
    right, *slips = question.verdicts
    if question.mode == "recall":
        return []
    if question.mode == "number":
        slip = next(verdict for verdict in slips if verdict.name != "near")
        return [[f"{(one.low + one.high) / 2:.4f}", one.message] for one in (slip, right)]
    wrong = int(right.low == 0)
    usual = text("lessons.question.wrong" if question.is_graded else "lessons.question.surprise")
    message = next((slip.message for slip in slips if slip.low == wrong), usual)
    return [[wrong, message], [int(right.low), right.message]]


def plan_of(number, notation):
    chapter = lesson_chapter(number, notation)
    firsts = [chapter.scene(index).panels[0] for index in range(len(chapter.steps))]
    return [
        {"name": step.name, "answers": answers_to(first) if isinstance(first, Question) else None}
        for step, first in zip(chapter.steps, firsts, strict=True)
    ]


def take_lesson(app, number, notation):
    script = TAKE_LESSON[TAKE_LESSON.index("export default") :].removeprefix("export default")
    both = f"(root, plan) => ({script})(root, plan, ({FIND_LAYOUT_FAULTS}))"
    return app.player.evaluate(both, plan_of(number, notation))


def downloaded(app, button):
    with app.page.expect_download() as download:
        button.click()
    return Path(download.value.path()).read_bytes()


def handed_in(app):
    content = downloaded(app, app.button(text("lessons.progress.download")))
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def answer(app, typed):
    field = app.player.get_by_label("Your answer")
    field.fill(typed)
    field.press("Enter")
    return app.player.locator(".outcome")


@pytest.mark.parametrize(("language", "notation"), [("en", "library"), ("zh", "paper")])
def test_a_learner_finishes_every_lesson_with_wrong_and_right_answers(learner, language, notation):
    app = learner(f"lang={language}&notation={notation}")
    with speaking(language):
        faults = []
        for number in LESSONS:
            app.expect_place(round=number, step=1)
            faults += [f"{number} {fault}" for fault in take_lesson(app, number, notation)]
            expect(app.player.locator("li.done")).to_have_count(number)
            assert app.step_on() == (number < 12)
        assert faults == []
        _, *lines = handed_in(app)
    assert len({line[1] for line in lines}) == 12
    assert [line[8] for line in lines] == ["0", "1"] * (len(lines) // 2)
    if language == "en":
        app.player.get_by_label("Lesson", exact=True).select_option(label="A 45-minute class")
        app.expect_place(round=13, step=1)
        assert take_lesson(app, 13, notation) == []
        expect(app.button("Teacher’s notes · 45:00")).to_be_visible()


def test_an_exercise_names_slips_offers_another_and_is_remembered(learner):
    app = learner("round=5&step=find-gain")
    cells = [line["cells"] for line in app.screen().tables[0]["lines"]]
    hours, g = ([float(line[at].replace("−", "-")) for line in cells] for at in (1, 2))
    threshold = float(app.screen().sentence.split("< ")[1].split("”")[0])
    reg_lambda, gamma = (
        float(part.split()[0].strip(",")) for part in app.screen().gloss.split("= ")[1:]
    )
    left = [one for one, value in zip(g, hours, strict=True) if value < threshold]

    def gain(penalty):
        scores = [sum(part) ** 2 / (len(part) + penalty) for part in (left, g[len(left) :], g)]
        return scores[0] + scores[1] - scores[2]

    expect(answer(app, "=1+1")).to_contain_text("Type one number")
    expect(answer(app, f"{gain(0):.2f}")).to_contain_text("You forgot λ")
    expect(answer(app, f"{gain(reg_lambda):.2f}/2")).to_contain_text("You used the paper’s ½")
    expect(answer(app, f"{gain(reg_lambda):.2f}".replace(".", ","))).to_contain_text("That’s right")

    app.page.get_by_text("Paper", exact=True).click()
    expect(app.player.locator(".gloss")).to_contain_text("the paper’s notation")
    in_paper = gain(reg_lambda) / 2 - gamma / 2
    expect(answer(app, f"{gain(reg_lambda):.2f}")).to_contain_text("That is the library’s gain")
    expect(answer(app, f"{in_paper:.2f}")).to_contain_text("That’s right")

    app.page.reload()
    outcome = app.drawn().player.locator(".outcome")
    expect(outcome).to_contain_text("That’s right")
    app.button("Teacher’s notes").click()
    expect(app.dialog).to_contain_text("Share out the scan")
    app.button("Close").click()
    app.button("Present").click()
    expect(outcome).to_be_hidden()
    expect(app.button("Teacher’s notes")).to_be_hidden()
    app.page.keyboard.press("Escape")

    app.button("Another one").click()
    expect(app.player.get_by_label("Your answer")).to_have_value("")
    assert [line["cells"] for line in app.screen().tables[0]["lines"]] != cells

    # An answer that was looked at does not count.
    app.step_on()
    app.button("Show the answer").click()
    best = outcome.inner_text().split("“")[1].split("”")[0]
    app.player.locator(".handle").press("Home")
    while f"“{best}”" not in app.screen().sentence:
        app.page.keyboard.press("ArrowUp")
    app.button("Split here").click()
    expect(outcome).to_contain_text("That’s right")
    app.button("Contents").click()
    expect(app.dialog.locator("[aria-current]")).to_contain_text("1 of 2 solved")
    app.dialog.get_by_label("Your name").fill("=cmd|' /C calc'!A0")
    heads, *lines = handed_in(app)
    assert {line[heads.index("name")] for line in lines} == {"'=cmd|' /C calc'!A0"}
    assert [line[heads.index("correct")] for line in lines] == list("0010101")


def test_a_step_opens_in_the_walkthrough_beside_the_lesson(learner, browser):
    app = learner("round=4&step=lowest-point")
    with browser.expect_page() as opened:
        app.button("Open in the walkthrough").click()
    walkthrough = opened.value.locator(f'{PLAYER}[data-page="walkthrough"]')
    expect(walkthrough).to_contain_text("Leaf LL gets the weight −16.8")
    loaded = opened.value.evaluate("performance.getEntriesByType('resource').map((at) => at.name)")
    scripts = [address for address in loaded if "/player/" in address]
    assert scripts and not any("/lessons/" in address for address in scripts)
    opened.value.close()
    app.expect_place(page="lessons", round=4, name="lowest-point")

    # On a projector, a line's result waits for the clicker.
    app.button("Present").click()
    for is_hidden in (True, False):
        app.page.keyboard.press("PageDown")
        app.expect_place(name="lowest-point-2")
        assert app.player.evaluate("(root) => root.matches('.asking')") == is_hidden


def test_a_teacher_takes_a_worksheet_and_a_homework_file(learner, tmp_path):
    app = learner("round=7&notation=paper")
    page = app.page
    page.get_by_role("button", name="Worksheet").click()
    page.get_by_label("Variant", exact=True).fill("5")
    page.get_by_text("The structure score").click()
    expect(page.locator(".worksheet").first).to_contain_text("Variant 5")
    expect(page.locator(".worksheet").first).to_contain_text("Find the structure score")
    key = downloaded(app, page.get_by_role("button", name="Download the key")).decode()
    assert "Variant 5" in key and "Structure score = −½" in key
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Homework file").click()
    file = tmp_path / "homework.html"
    file.write_bytes(downloaded(app, page.get_by_role("button", name="one offline file")))
    page.goto(file.as_uri())
    app.expect_place(round=7, step=1)
    assert "Teacher" not in app.screen().text
    faults = take_lesson(app, 7, "paper")
    assert faults == [] and len(handed_in(app)) == 1 + 2 * 4
    page.keyboard.press("ArrowLeft")
    before = app.screen().tables
    app.button("Another one").click()
    expect(app.player.get_by_label("Your answer")).to_have_value("")
    assert app.screen().tables != before
