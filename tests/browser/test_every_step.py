"""Every step of whole trees: true numbers, no leftovers, and a screen that fits."""

import pytest

from support.browser_numbers import Step, check_tables, check_tree, check_words
from support.browser_reference import Reference
from support.browser_walk import screen_faults, walk

STAGES = {"residuals", "gradients", "splits", "prune", "leaves", "update"}

# Links, with their settings spelt out for the reference. None leaves the numbers unchecked.
LINKS = {
    "data=students": {"data": "students"},
    "data=three-students": {"data": "three-students"},
    "data=five-students": {"data": "five-students"},
    "data=pima": {"data": "pima"},
    "data=students&max_depth=3&gamma=300&notation=paper": {
        "data": "students",
        "max_depth": 3,
        "gamma": 300,
        "notation": "paper",
    },
    "data=five-students&min_child_weight=1": {"data": "five-students", "min_child_weight": 1},
}


@pytest.mark.parametrize("link", LINKS)
def test_every_step_of_two_trees(app, link):
    screens = walk(app, link, trees=2, reference=LINKS[link] and Reference(**LINKS[link]))

    assert screens[0].stage == "start"
    assert screens[-1].place == (2, "update", "", "loss")
    if LINKS[link]:
        for number in (1, 2):
            assert {screen.stage for screen in screens if screen.round == number} >= STAGES


def test_the_checks_notice_a_wrong_screen(app):
    app.open("data=students&stage=splits&node=L&step=winner")
    beside_another_run = Step(app.screen(), Reference("students", reg_lambda=1.01))
    with pytest.raises(AssertionError, match="is not in"):
        check_words(beside_another_run, is_moved=False)
    with pytest.raises(AssertionError, match="should be"):
        check_tables(beside_another_run)
    with pytest.raises(AssertionError, match="is not in"):
        check_tree(beside_another_run)

    app.player.locator(".lines [role=cell]").first.evaluate(
        "(cell) => { cell.textContent = 'undefined'.repeat(20); }"
    )
    faults = " ".join(screen_faults(app, app.screen()))
    assert "is on screen" in faults
    assert "is too narrow" in faults

    app.player.evaluate("(root) => { root.style.minHeight = '900px'; }")
    assert "the page scrolls down" in " ".join(app.layout_faults())
