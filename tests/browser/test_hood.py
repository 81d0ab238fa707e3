"""Under the hood, as a learner uses it: stepping, running an experiment, and stopping one."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from support.browser import MILLISECONDS_TO_START
from support.browser_pages import open_page


def test_every_step_fits_the_screen_with_its_source(app):
    open_page(app, "hood")
    ideas = []
    while True:
        screen = app.screen()
        ideas.append(screen.stage)
        assert (screen.markup_faults, app.layout_faults()) == ([], []), screen.name
        hidden = app.player.locator(".source").evaluate(
            "(box) => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]"
        )
        assert hidden == [0, 0], screen.name
        if not app.step_on():
            break
    assert len(set(ideas)) == 7


def test_an_experiment_can_be_stopped_and_another_run_while_the_learner_steps(app):
    stop = app.page.get_by_role("button", name="Stop")
    open_page(app, "hood?stage=cache&step=measure-reads")
    app.button("Run the experiment").click()
    expect(app.sentence).to_contain_text("Measuring now")
    expect(app.page.get_by_role("progressbar")).to_be_visible()
    stop.click()
    expect(app.sentence).to_contain_text("too few for a verdict")
    expect(stop).to_have_count(0)

    open_page(app, "hood?stage=sketch&step=measure-ranks")
    app.button("Run the experiment").click()
    expect(app.sentence).not_to_contain_text("keep its promise")
    app.button("Back").click()
    app.expect_place(name="bound")
    expect(stop).to_have_count(0, timeout=MILLISECONDS_TO_START)
    app.expect_place(name="bound")
    app.button("Next").click()
    expect(app.sentence).to_contain_text("stayed within ε in all 35 sketches")
    assert app.layout_faults() == []

    open_page(app, f"hood?{urlencode(app.address)}")
    expect(app.sentence).to_contain_text("stayed within ε")
