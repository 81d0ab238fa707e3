"""Getting around: buttons, keys, the scrubber, jumps and paces."""

from playwright.sync_api import expect


def choose_pace(app, pace):
    app.player.get_by_label("Pace").select_option(pace)


def test_first_visit_lands_on_the_students_and_steps_by_buttons_and_keys(app):
    app.open()
    app.expect_place(round=1, stage="start", step=1)
    expect(app.sentence).to_contain_text("exam score")
    expect(app.button("Back")).to_be_disabled()

    app.button("Next").click()
    app.expect_place(step=2)
    app.page.keyboard.press("ArrowRight")
    app.expect_place(step=3, stage="residuals")
    app.button("Back").click()
    app.expect_place(step=2)
    app.page.keyboard.press("ArrowLeft")
    app.expect_place(step=1)

    # Presses that outrun the scenes still count, each of them.
    for _ in range(20):
        app.page.keyboard.press("ArrowRight")
    app.expect_place(step=21)


def test_play_moves_on_until_paused_and_stops_at_the_end(app):

    app.open("data=students&stage=residuals")
    # Long waits end only when the test says so, which makes it the same on any machine.
    app.page.evaluate(
        """() => {
            const [start, stop] = [setTimeout, clearTimeout];
            const waiting = new Map();
            let timer = 0;
            window.setTimeout = (action, delay, ...rest) => {
                if (!(delay > 2000)) return start(action, delay, ...rest);
                waiting.set(--timer, action);
                return timer;
            };
            window.clearTimeout = (id) => waiting.delete(id) || stop(id);
            window.skipWait = () => {
                const due = [...waiting.values()];
                waiting.clear();
                for (const action of due) action();
            };
        }"""
    )
    app.button("Play").click()
    app.expect_place(step=4)
    app.page.evaluate("skipWait()")
    app.expect_place(step=5)

    app.button("Pause").click()
    app.page.evaluate("skipWait()")
    app.next_frame()
    app.expect_place(step=5)

    # After a click on any button, the space bar plays and does not press that button again.
    app.button("Back").click()
    app.expect_place(step=4)
    app.page.keyboard.press("Space")
    app.expect_place(step=5)
    expect(app.button("Pause")).to_be_visible()
    app.page.keyboard.press("Space")
    expect(app.button("Play")).to_be_visible()

    choose_pace(app, "tree")
    app.button("Play").click()
    app.expect_place(round=5, name="loss")
    expect(app.button("Play")).to_be_visible()
    expect(app.button("Next")).to_be_disabled()


def test_scrubber_and_jumps_to_a_stage_a_node_and_a_tree(app):
    app.open("data=students")
    scrubber = app.player.get_by_label("Step within this tree")
    box = scrubber.bounding_box()
    app.page.mouse.move(box["x"] + 5, box["y"] + box["height"] / 2)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + box["width"] / 2, box["y"], steps=5)
    app.expect_place(round=1, stage="splits")
    app.page.mouse.move(box["x"] + box["width"], box["y"], steps=5)
    app.page.mouse.up()
    app.expect_place(round=1, name="loss")

    app.player.locator('.node[data-node="R"]').click()
    app.expect_place(round=1, stage="splits", path="R")

    app.button("3").click()
    app.expect_place(round=3, stage="residuals")
    for stage in ("update", "gradients", "prune", "splits", "leaves", "residuals"):
        pill = app.player.locator(f'nav [data-stage="{stage}"]')
        pill.click()
        app.expect_place(round=3, stage=stage)
        expect(pill).to_have_attribute("aria-current", "step")

    app.button("Back").click()
    app.expect_place(round=2, name="loss")
    app.button("Start").click()
    app.expect_place(round=1, step=1)

    for number in (6, 7):
        app.button("One more tree").click()
        app.expect_place(round=number, stage="residuals")
        app.expect_address(rounds=number)
    # Seven trees no longer fit as buttons.
    app.player.get_by_label("Trees", exact=True).select_option(label="4")
    app.expect_place(round=4)


def test_paces(app):
    app.open("data=students&stage=residuals")
    choose_pace(app, "stage")
    for stage, name in [
        ("gradients", "parabola"),
        ("splits", "grown"),
        ("prune", "outcome"),
        ("leaves", "structure"),
        ("update", "loss"),
    ]:
        app.button("Next").click()
        app.expect_place(round=1, stage=stage, name=name)
    app.button("Next").click()
    app.expect_place(round=2, stage="residuals")

    choose_pace(app, "tree")
    for button, number in [("Next", 2), ("Next", 3), ("Next", 4), ("Back", 3)]:
        app.button(button).click()
        app.expect_place(round=number, name="loss")

    choose_pace(app, "step")
    app.button("Back").click()
    app.expect_place(round=3, stage="update", name="residuals")
