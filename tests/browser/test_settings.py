"""The settings bar: the learner keeps their place, and the numbers are the new run's."""

import pytest
from playwright.sync_api import expect

from support.browser_numbers import check_numbers
from support.browser_reference import Reference


def choose_notation(app, notation):
    app.page.get_by_role("radio", name=notation).click()


def test_a_changed_setting_keeps_the_place(app):
    app.open("data=students&round=2&stage=splits")
    # The place to keep is one that only the player has heard of.
    app.step_on()
    app.step_on()
    place = app.screen().place

    settings = {}
    for name, value in {"eta": 0.2, "reg_lambda": 3, "max_depth": 3}.items():
        app.type_setting(name, value)
        settings[name] = value
        app.expect_address(**settings)
        assert app.screen().place == place
        check_numbers(app.screen(), Reference("students", **settings))

    app.page.locator(".st-key-reg_lambda").get_by_role("button", name="Increment").click()
    app.expect_address(reg_lambda=4)
    check_numbers(app.screen(), Reference("students", **settings | {"reg_lambda": 4}))

    app.page.get_by_role("combobox", name="Table").click()
    app.page.get_by_role("option", name="Five students").click()
    app.expect_address(data="five-students")
    app.expect_place(round=1, step=1)
    app.step_on()
    check_numbers(app.screen(), Reference("five-students"))


def test_the_same_typed_gamma_prunes_only_in_paper_notation(app):
    app.open("data=students&gamma=150&stage=prune&node=L&step=judge")
    expect(app.sentence).to_contain_text("stays: its gain, 223.39, is at least γ = 150")

    # The switch changes the notation and not the tree, so γ is halved with the gains.
    choose_notation(app, "Paper")
    app.expect_address(notation="paper", gamma=150)
    expect(app.setting("gamma")).to_have_value("75")
    expect(app.sentence).to_contain_text("stays")
    check_numbers(app.screen(), Reference("students", gamma=150, notation="paper"))

    app.type_setting("gamma", 150)
    app.expect_address(gamma=300)
    app.expect_place(stage="prune", path="L")
    expect(app.sentence).to_contain_text("is cut")
    assert "{111.70} - {150}" in app.screen().formula
    check_numbers(app.screen(), Reference("students", gamma=300, notation="paper"))


def test_pima_zeros_switch_and_tutorial_preset(app):
    app.open("data=pima")
    gaps = app.player.get_by_role("cell", name="missing")
    expect(gaps.first).to_be_visible()

    more_settings = app.page.get_by_role("button", name="More settings")
    more_settings.click()
    app.page.get_by_text("Impossible zeros are missing values").click()
    app.expect_address(zeros_missing="false")
    expect(gaps).to_have_count(0)
    check_numbers(app.screen(), Reference("pima", zeros_missing=False))
    app.page.get_by_text("Impossible zeros are missing values").click()
    expect(gaps.first).to_be_visible()
    more_settings.click()

    app.page.get_by_role("button", name="Tutorial preset").locator("visible=true").click()
    app.expect_address(rounds=100, eta=0.1, base_score=0.5, max_depth=3, zeros_missing="false")
    app.player.get_by_label("Trees", exact=True).select_option(label="100")
    app.expect_place(round=100)
    app.player.get_by_label("Pace").select_option("tree")
    app.button("Next").click()
    app.expect_place(round=100, name="loss")
    assert "198 of 254" in app.screen().gloss
    tutorial = Reference("pima", rounds=100, eta=0.1, base_score=0.5, zeros_missing=False)
    check_numbers(app.screen(), tutorial)


def test_quick_clicks_all_count_and_streamlit_hears_of_them(app):
    app.open("data=students&stage=leaves&node=LL&step=weight")
    more = app.page.locator(".st-key-reg_lambda").get_by_role("button", name="Increment")
    more.click(click_count=5)
    app.page.locator(".st-key-eta").get_by_role("button", name="Decrement").click()
    choose_notation(app, "Paper")
    app.expect_address(reg_lambda=6, eta=0.4, notation="paper")
    expect(app.setting("reg_lambda")).to_have_value("6")
    check_numbers(app.screen(), Reference("students", reg_lambda=6, eta=0.4, notation="paper"))


def test_a_refused_value_is_explained_and_put_back(app):
    app.open("data=students")
    for typed, reason in [("-3", "reg_lambda"), ("-3", "reg_lambda"), ("", "reg_lambda")]:
        app.type_setting("reg_lambda", typed)
        expect(app.setting("reg_lambda")).to_have_value("1")
        expect(app.alert).to_contain_text(reason)
    assert "reg_lambda" not in app.address


def test_a_changed_setting_costs_no_rerun_and_reaches_everything_all_the_same(app):
    app.open("data=students&stage=splits&step=scan-2").wait_until_quiet()
    frames = app.traffic.count("websocket frame")
    app.type_setting("reg_lambda", 3)
    app.expect_address(reg_lambda=3)
    app.wait_until_quiet()
    assert app.traffic.count("websocket frame") == frames

    # None of these clicks is announced by a pointer on its way.
    app.button("Take this split").dispatch_event("click")
    app.expect_place(name="hand")
    assert app.address["reg_lambda"] == "3"
    app.type_setting("eta", 0.2)
    app.expect_address(eta=0.2)
    app.page.get_by_role("radio", name="Paper").dispatch_event("click")
    app.expect_address(reg_lambda=3, eta=0.2, notation="paper")

    app.type_setting("eta", 0.4)
    app.expect_address(eta=0.4)
    app.page.get_by_role("link", name="Model").dispatch_event("click")
    app.expect_place(page="model")
    app.expect_address(reg_lambda=3, eta=0.4, notation="paper")
    expect(app.setting("eta")).to_have_value("0.4")
    app.page.go_back()
    app.expect_place(page="walkthrough", name="hand")
    app.expect_address(eta=0.4)


@pytest.mark.parametrize("answered_first", ["setting", "widget"])
def test_a_widget_used_while_a_setting_is_on_its_way_keeps_both(app, answered_first):
    app.open("data=students&stage=leaves&node=LL&step=weight").wait_until_quiet()
    app.page.evaluate(
        """(isSettingFirst) => {
            const [ask, send] = [fetch, WebSocket.prototype.send];
            const later = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
            const wait = isSettingFirst ? 300 : 900;
            globalThis.fetch = (...wish) => later(wait).then(() => ask(...wish));
            WebSocket.prototype.send = function (message) {
                later(isSettingFirst ? 900 : 0).then(() => send.call(this, message));
            };
        }""",
        answered_first == "setting",
    )
    app.page.locator(".st-key-eta").get_by_role("button", name="Decrement").click()
    choose_notation(app, "Paper")
    app.expect_address(eta=0.4, notation="paper")
    expect(app.setting("eta")).to_have_value("0.4")
    check_numbers(app.screen(), Reference("students", eta=0.4, notation="paper"))
