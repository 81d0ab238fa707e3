"""The Model page as a learner uses it, with the numbers on screen checked against the library."""

import pickle
import re

import numpy as np
import pytest
import xgboost
from playwright.sync_api import expect
from pytest import approx
from sklearn import metrics

from boostscope.datasets import built_in
from support.browser_pages import choose_file, open_page, settle
from support.library import needs_3_4
from support.scenes import number

PIMA = built_in("pima").with_zeros_missing
SETTINGS = {"objective": "binary:logistic", "tree_method": "exact", "max_depth": 3, "nthread": 1}
NAMES = [column.name for column in PIMA.features]
ROUNDING = 6e-4


def matrix(X, y=None):
    return xgboost.DMatrix(X, y, feature_names=NAMES, nthread=1)


@pytest.fixture(scope="module")
def booster():
    return xgboost.train(SETTINGS, matrix(PIMA.training.X, PIMA.training.y), 20)


def opened(app, query):
    open_page(app, f"model?{query}")


def go_to(app, label, stage):
    app.button(label).click()
    app.expect_place(stage=stage)
    assert app.layout_faults() == [] and app.screen().markup_faults == []


def bold_number(app):
    return number(app.sentence.locator("strong").first.inner_text())


def type_row(app, **values):
    app.button("Type a row").click()
    for name, value in values.items():
        app.dialog.get_by_label(name, exact=True).fill(value)
    app.button("Explain").click()
    expect(app.sentence).to_contain_text("your row")


def waterfall_labels(app):
    labels = app.player.locator("[data-kind=chart] text.label").all_text_contents()
    return [number(label.split(" → ")[0]) for label in labels]


@needs_3_4
def test_curves_fit_importance_and_trees(app, booster):
    opened(app, "data=pima")
    y, held_out = PIMA.held_out.y, matrix(PIMA.held_out.X)
    staged = [booster.predict(held_out, iteration_range=(0, n)) for n in range(1, 21)]
    losses = [metrics.log_loss(y, p) for p in staged]
    best = int(np.argmin(losses))
    assert bold_number(app) == approx(losses[best], ROUNDING)

    go_to(app, "Fit", "quality")
    counts = metrics.confusion_matrix(y, staged[-1] > 0.5).ravel()
    expect(app.player.locator(".tile b")).to_have_text(list(map(str, counts)))
    expect(app.player).to_contain_text(f"AUC {metrics.roc_auc_score(y, staged[-1]):.4f}")

    go_to(app, "Importance", "importance")
    app.player.locator("rect.box[data-place]").nth(1).click()
    expect(app.sentence).not_to_contain_text("glucose")
    feature, screen = app.sentence.locator("b").inner_text(), app.screen()
    weight, gain, cover = (
        booster.get_score(importance_type=kind)[feature] for kind in ("weight", "gain", "cover")
    )
    total, mean = screen.tables[0]["footer"]
    assert [number(total[2]), *map(number, mean[2:])] == approx(
        [weight * gain, gain, cover], ROUNDING
    )
    app.player.locator(".lines > .line").first.click()
    app.expect_place(stage="trees")
    expect(app.player.locator(".node.chosen")).to_contain_text(feature)

    go_to(app, "Trees", "trees")
    expect(app.player.locator(".node.chosen")).to_have_count(0)
    assert app.step_on()
    leaves = booster.predict(matrix(PIMA.training.X), pred_leaf=True)[:, 1]
    labels = [node["label"] for node in app.screen().nodes if node["label"][0] in "+−"]
    shown = [int(re.search(r"(\d+) row", label)[1]) for label in labels]
    assert sorted(shown) == sorted(np.unique(leaves, return_counts=True)[1])
    assert app.player.locator(".node:has(path.box)").count() == 2 * len(shown) - 1

    go_to(app, "Curves", "curves")
    app.button("Stop early (patience 10)").click()
    expect(app.sentence).to_contain_text(f"keeps the first {best + 1} trees")
    assert "flatters" in app.screen().gloss


@needs_3_4
def test_a_picked_row_and_a_typed_one_are_explained(app, booster):
    opened(app, "data=pima&stage=row")
    app.button("Pick a row").click()
    app.dialog.locator(".lines > .line").nth(4).click()
    expect(app.sentence).to_contain_text(f"row {PIMA.held_out.names[4]},")
    X = PIMA.held_out.X[[4]]
    assert bold_number(app) == approx(booster.predict(matrix(X))[0], ROUNDING)

    type_row(app, glucose="", BMI="41,5")
    X[0, [1, 5]] = np.nan, 41.5
    *parts, margin = waterfall_labels(app)
    assert [sum(parts), margin] == approx(
        [booster.predict(matrix(X), output_margin=True)[0]] * 2, abs=1e-3
    )
    assert app.step_on()
    leaf = app.player.locator(".node.value.chosen .title, .node.value.chosen .note").first
    assert number(leaf.text_content()) == parts[2]

    go_to(app, "SHAP", "shap")
    shown = {line["cells"][0]: number(line["cells"][2]) for line in app.screen().tables[0]["lines"]}
    theirs = booster.predict(matrix(X), pred_contribs=True)[0]
    assert shown == approx(dict(zip(NAMES, theirs, strict=False)), ROUNDING)
    go_to(app, "The whole table", "shap")
    app.expect_place(name="table")
    sizes = np.abs(booster.predict(matrix(PIMA.training.X), pred_contribs=True)[:, :-1]).mean(
        axis=0
    )
    assert bold_number(app) == approx(sizes.max(), ROUNDING)


def test_sweep_adopt_select_and_stop(app):
    opened(app, "data=pima&stage=tuning")
    app.player.get_by_label("Its values").fill("1, 2")
    app.button("Sweep").click()
    expect(app.player.locator("button.tile")).to_have_count(10, timeout=60_000)
    means = list(map(number, app.player.locator(".tile b").all_text_contents()))
    folds = re.findall(r"\d\.\d+", app.screen().formula)[:5]
    assert bold_number(app) == min(means) == approx(np.mean(list(map(float, folds))), ROUNDING)
    app.player.get_by_role("button", name="Adopt depth = 2, η = 0.1 ").click()
    app.expect_address(max_depth=2, eta=0.1)
    expect(app.player.locator(".tile:has-text('in use') b")).to_have_text(f"{means[6]:.4f}")

    go_to(app, "Selection", "selection")
    app.button("Retrain").click()
    expect(app.sentence).to_contain_text("log loss")
    lines = [line["cells"] for line in app.screen().tables[0]["lines"]]
    assert (lines[0][1], lines[-1][0], number(lines[-1][3])) == ("glucose", "8", means[6])

    opened(app, "data=pima&rounds=500&stage=tuning&sweep=max_depth:3,4,6 eta")
    app.button("Sweep").click()
    expect(app.page.locator(".st-key-progress")).to_contain_text(re.compile(r"\b([5-9]|\d\d) of"))
    app.page.locator(".st-key-stop button").click()
    expect(app.sentence).to_contain_text("Stopped after")
    assert 0 < app.player.locator("button.tile").count() < 15


def upload(app, name, content):
    if not app.page.locator("input[type=file]").count():
        app.page.locator(".st-key-model_menu button:visible").first.click()
    choose_file(app.page, name, content)


@needs_3_4
def test_a_model_from_elsewhere_opens_predicts_and_replays(app):
    rows = built_in("pima").training
    booster = xgboost.train(SETTINGS | {"eta": 0.15, "max_depth": 2}, matrix(rows.X, rows.y), 6)
    opened(app, "data=pima")
    before = app.sentence.inner_text()
    upload(app, "model.pkl", pickle.dumps(booster))
    expect(app.alert).to_contain_text('model.save_model("model.json")')
    assert app.sentence.inner_text() == before

    upload(app, "**<img src=x>**.ubj", bytes(booster.save_raw()))
    expect(app.sentence).to_contain_text("**<img src=x>**.ubj is open, with 8 features, beside")
    go_to(app, "One prediction", "row")
    type_row(app, **dict.fromkeys(NAMES, "") | {"glucose": "150"})
    X = np.where(np.arange(8) == 1, 150, np.nan)[None]
    assert bold_number(app) == approx(booster.predict(matrix(X))[0], ROUNDING)

    go_to(app, "Replay", "replay")
    expect(app.sentence).to_contain_text("differs")
    app.button("Work out the settings").click()
    expect(app.sentence).to_contain_text("grows all 6 of")
    app.expect_address(eta=0.15, zeros_missing="false")
    address = app.page.url.removeprefix(f"{app.server}/")
    app.button("Open the walkthrough").click()
    expect(app.button("The same as in your model")).to_be_visible()

    app.page.context.clear_cookies()
    open_page(app, address)
    expect(app.page.get_by_text("needs a model that is not open in this browser")).to_be_visible()
    expect(app.player).to_have_count(0)


def follow(app, name):
    app.page.locator(".st-key-navigation").get_by_role("link", name=name).click()
    expect(app.page.locator(".st-key-current")).to_have_text(name)
    settle(app)


@needs_3_4
def test_an_imported_model_stays_open_until_it_is_closed(app, booster):
    opened(app, "data=pima")
    upload(app, "mine.ubj", bytes(booster.save_raw()))
    expect(app.sentence).to_contain_text("mine.ubj is open")
    for elsewhere in ("Model", "Your data", "Walkthrough"):
        follow(app, elsewhere)
        follow(app, "Model")
        expect(app.sentence).to_contain_text("mine.ubj is open, with 8 features, beside")

    # The player changes these settings by itself, and rewrites the links.
    follow(app, "Walkthrough")
    app.type_setting("max_depth", 2)
    app.expect_address(max_depth=2)
    follow(app, "Model")
    expect(app.sentence).to_contain_text("mine.ubj is open")
    app.expect_address(max_depth=2)

    app.page.get_by_role("button", name="Close").click()
    app.expect_place(stage="curves")
    follow(app, "Walkthrough")
    follow(app, "Model")
    app.expect_place(stage="curves")
