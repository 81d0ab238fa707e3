"""Stepping never waits for the server, and the server builds few steps that nobody sees."""

SCENES = "**/player/scenes/**"
SCAN = "data=pima&stage=splits&node=L&step=leaf"


def step_number(app):
    return int(app.player.get_attribute("data-step"))


def press_without_the_server(app, key, times):
    """Returns how far the player moved while its requests went unanswered."""
    app.wait_until_quiet()
    held, start = [], step_number(app)
    app.page.route(SCENES, lambda route: held.append(route))
    for _ in range(times):
        app.player.press(key)
    app.next_frame()
    return step_number(app) - start


def test_a_changed_setting_fetches_only_the_steps_around(app):
    app.open(SCAN).wait_until_quiet()
    answers = []
    app.page.on("response", lambda answer: "/scenes/" in answer.url and answers.append(answer))
    app.type_setting("reg_lambda", 2)
    app.expect_address(reg_lambda=2)
    assert press_without_the_server(app, "ArrowRight", 2) == 2
    _, around = answers
    assert len(around.json()["content"]["scenes"]) == 4


def test_the_step_behind_is_there_after_a_jump(app):
    assert press_without_the_server(app.open(SCAN), "ArrowLeft", 1) == -1


def test_it_reads_further_for_someone_in_a_hurry(app):
    app.open(SCAN).wait_until_quiet()
    app.button("Next").evaluate("(next) => { next.click(); next.click(); }")
    assert press_without_the_server(app, "ArrowRight", 9) == 9


def test_going_back_reads_backwards(app):
    app.open("data=pima&stage=leaves").button("Back").click()
    assert press_without_the_server(app, "ArrowLeft", 2) == -2


def test_a_pressed_button_asks_at_once_but_changes_nothing_until_it_is_let_go(app):
    before = app.open(SCAN).screen()
    app.wait_until_quiet()
    app.page.locator(".st-key-reg_lambda").get_by_role("button", name="Increment").hover()
    with app.page.expect_request_finished(lambda request: "typed" in request.headers):
        app.page.mouse.down()
    app.next_frame()
    assert app.screen() == before
    app.page.route(SCENES, lambda route: None)
    app.page.mouse.up()
    app.expect_address(reg_lambda=2)
    assert app.screen().formula != before.formula


def test_someone_who_was_stepping_gets_a_whole_block_after_a_changed_setting(app):
    app.open(SCAN).step_on()
    app.type_setting("reg_lambda", 2)
    app.expect_address(reg_lambda=2)
    assert press_without_the_server(app, "ArrowRight", 10) == 10
