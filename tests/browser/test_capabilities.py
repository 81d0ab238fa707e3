"""The other methods, objectives and boosters: every step fits, and the settings reach them."""

import pytest
from playwright.sync_api import expect

from support.browser_walk import walk

# Each link, with steps that only it has.
LINKS = [
    (
        "data=pima&tree_method=hist&max_bin=16&max_depth=0&grow_policy=lossguide&max_leaves=4",
        "bins histogram queue",
    ),
    (
        "data=pima&tree_method=approx&proposal=local&max_bin=8&max_depth=2"
        "&round=6&notation=paper&gamma=3",
        "bins proposals",
    ),
    (
        "data=penguins&max_depth=1&round=2&sample_weights=balanced",
        "link softmax weights",
    ),
    (
        "data=ranking&objective=rank:ndcg&lambdarank_normalization=true&round=2",
        "list pair pushes resort",
    ),
    (
        "data=counts&max_depth=1&reg_alpha=1",
        "link pull",
    ),
    (
        "data=outliers&objective=reg:pseudohubererror&max_depth=1&sample_weights=table",
        "pull weights",
    ),
    (
        "data=outliers&objective=reg:absoluteerror&max_depth=1&eval_metric=rmse",
        "pull",
    ),
    (
        "data=five-students&objective=custom&max_depth=1",
        "slope parabola",
    ),
    (
        "data=students&booster=dart&round=4&max_depth=1&subsample=0.7&colsample_bytree=0.7",
        "drop rescale sample",
    ),
    (
        "data=pima&booster=gblinear&reg_alpha=0.05&round=2&early_stopping_rounds=3&eval_metric=auc",
        "bias feature-7 patience",
    ),
    (
        "data=pima&leaf_method=line_search&max_depth=1&scale_pos_weight=2",
        "compare weights",
    ),
]


@pytest.mark.parametrize(("link", "own_steps"), LINKS)
def test_every_step_of_a_round(app, link, own_steps):
    assert {screen.name for screen in walk(app, link, trees=1)} >= set(own_steps.split())


def choose(app, group, name, choice):
    app.page.get_by_role("tab", name=group).click()
    app.setting(name).click()
    app.page.get_by_role("option", name=choice).click()


def test_the_folded_settings_offer_only_what_makes_sense(app):
    app.open("data=students&stage=gradients&step=slope")
    app.page.get_by_role("button", name="More settings").click()
    choose(app, "Method", "tree_method", "hist: fixed bins")
    app.expect_address(tree_method="hist", max_bin=4)
    expect(app.setting("max_bin")).to_be_visible()
    expect(app.setting("proposal")).to_have_count(0)

    choose(app, "Loss", "objective", "Your own formula")
    app.type_setting("loss_formula", "(y - m)^4")
    expect(app.sentence).to_contain_text("with y = 100 and m = 75, it is −62500")
    app.type_setting("loss_formula", "__import__('os')")
    expect(app.alert).to_contain_text("is not allowed in a loss formula")
    expect(app.setting("loss_formula")).to_have_value("(y - m)^4")

    choose(app, "Booster", "booster", "gblinear: a linear model")
    expect(app.button("3 Coefficients")).to_be_visible()
    expect(app.setting("max_depth")).to_be_disabled()
    assert "tree_method" not in app.address
