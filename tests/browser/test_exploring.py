"""Within a step: the threshold, the candidates, other rows and features, and pointing."""

import re

import pytest
from playwright.sync_api import expect

from support.browser_numbers import check_numbers
from support.browser_reference import Reference, Round
from support.browser_walk import screen_faults

HOURS_AT_L = "data=students&stage=splits&node=L&step=scan-2"
GLUCOSE_AT_ROOT = "data=pima&stage=splits&step=scan-1"


def places_in_clouds(app, selector):
    """The x of each disc in the paths that stand for many points."""
    paths = app.player.locator(f"path{selector}.point:not(.cross)")
    outlines = "".join(paths.evaluate_all("(paths) => paths.map((it) => it.getAttribute('d'))"))
    return [float(x) + float(r) for x, r in re.findall(r"M([\d.]+),[\d.]+a([\d.]+)", outlines)]


def checked_split(app, reference):
    """The split under the handle, once everything on screen is seen to agree with it."""
    screen = app.screen()
    split = check_numbers(screen, reference, is_moved=True).trial
    for side in ("left", "right"):
        rows, points = getattr(split, side).rows, f".point[data-side={side}]"
        named = app.player.locator(f"{points}[data-row]").evaluate_all(
            "(points) => points.map(({ dataset }) => Number(dataset.row))"
        )
        assert set(named) <= set(rows)
        assert len(named) + len(places_in_clouds(app, points)) == len(rows)
    handle = app.player.locator(".handle").evaluate("(it) => it.transform.baseVal[0].matrix.e")
    assert all(x <= handle + 0.1 for x in places_in_clouds(app, "[data-side=left]"))
    assert all(x >= handle - 0.1 for x in places_in_clouds(app, "[data-side=right]"))
    assert screen_faults(app, screen) == []
    return split


@pytest.mark.parametrize(("data", "link"), [("students", HOURS_AT_L), ("pima", GLUCOSE_AT_ROOT)])
def test_everything_follows_the_threshold_without_the_server(app, data, link):
    reference = Reference(data)
    app.open(link).wait_until_quiet()
    place, traffic_before = app.screen().place, len(app.traffic)

    chart = app.player.locator(".draggable").bounding_box()
    app.player.locator(".grip").hover()
    app.page.mouse.down()
    sent_left = []
    for tenth in range(1, 10):
        app.page.mouse.move(chart["x"] + chart["width"] * tenth / 10, chart["y"] + 90, steps=3)
        sent_left.append(len(checked_split(app, reference).left.rows))
    app.page.mouse.up()
    assert sent_left == sorted(sent_left)
    assert len(set(sent_left)) >= 4

    def press(key):
        app.page.keyboard.press(key)
        return len(checked_split(app, reference).left.rows)

    first, second, third = press("Home"), press("ArrowRight"), press("ArrowUp")
    assert first < second < third
    assert [press("ArrowDown"), press("ArrowLeft"), press("ArrowLeft")] == [second, first, first]
    assert press("End") >= max(sent_left)
    assert app.screen().place == place
    app.wait_until_quiet()
    assert app.traffic[traffic_before:] == []

    # Escape hands the arrows back to the steps.
    app.page.keyboard.press("Escape")
    assert app.step_on()
    assert app.screen().place != place


def test_candidate_table_and_another_feature(app):
    reference = Reference("students")
    app.open(HOURS_AT_L)
    app.button("See every candidate").click()
    expect(app.dialog.get_by_role("table")).to_be_visible()
    screen = app.screen()
    node = check_numbers(screen, reference).node
    lines = [line["cells"] for line in screen.tables[-1]["lines"]]
    assert len(lines) == len(node.candidates(2))
    assert [cells for cells in lines if "best" in cells] == [
        ["hours < 10", "left", "84", "4", "8", "2", "223.39", "best"]
    ]
    app.button("Close").click()
    expect(app.dialog).to_be_hidden()

    app.button("dating").click()
    expect(app.sentence).to_contain_text("dating")
    assert checked_split(app, reference).feature == 1


def test_forbidden_candidates_are_marked(app):
    app.open("data=students&min_child_weight=2&stage=splits&node=L&step=scan-2")
    app.player.locator(".handle").press("Home")
    expect(app.sentence).to_contain_text("forbidden")
    assert not checked_split(app, Reference("students", min_child_weight=2)).is_allowed

    app.button("See every candidate").click()
    expect(app.dialog.get_by_role("table")).to_be_visible()
    for line in app.screen().tables[-1]["lines"]:
        _, _, _, left_h, _, right_h, _, remark = line["cells"]
        assert ("forbidden" in remark) == (min(float(left_h), float(right_h)) < 2)


def test_picking_a_row_and_pointing(app):
    reference = Reference("students")
    app.open("data=students&stage=gradients&step=slope")
    app.player.locator('.line[data-row="8"]').click()
    expect(app.sentence).to_contain_text("I has g = 27")
    check_numbers(app.screen(), reference)

    app.player.locator('nav [data-stage="update"]').click()
    app.expect_place(name="route")
    app.player.locator('.point[data-row="5"]').click()
    expect(app.sentence).to_contain_text("F takes the default branch")
    check_numbers(app.screen(), reference)

    def lit(selector, key):
        return set(
            app.player.locator(f"{selector}.lit").evaluate_all(
                "(elements, key) => elements.map(({ dataset }) => dataset[key])", key
            )
        )

    app.player.locator('.line[data-row="1"]').hover()
    assert lit(".point", "row") == {"1"}
    assert lit(".node", "node") == {"", "L", "LR"}

    app.player.locator('.point[data-row="8"]').hover()
    assert lit(".line[data-row]", "row") == {"8"}

    app.player.locator('.node[data-node="R"]').hover()
    rows = {str(row) for row in Round(reference, 1).nodes["R"].rows}
    assert lit(".point", "row") == lit(".line[data-row]", "row") == rows

    app.sentence.hover()
    expect(app.player.locator(".lit")).to_have_count(0)


def test_pointing_works_among_hundreds_of_points(app):
    app.open(GLUCOSE_AT_ROOT)
    app.player.locator('.node[data-node="R"]').hover()
    assert len(places_in_clouds(app, ".lit")) == len(Round(Reference("pima"), 1).nodes["R"].rows)

    line = app.player.locator(".line[data-row]").nth(3)
    line.hover()
    spot = app.player.locator(".point.lit").bounding_box()
    app.sentence.hover()
    expect(app.player.locator(".lit")).to_have_count(0)
    app.page.mouse.move(spot["x"] + spot["width"] / 2, spot["y"] + spot["height"] / 2)
    expect(line).to_have_class(re.compile("lit"))


def test_a_deep_tree_folds_and_opens_whole(app):
    reference = Reference("pima", max_depth=6)
    nodes = Round(reference, 1).nodes
    deepest = max(nodes, key=len)
    assert len(deepest) == 6

    app.open(f"data=pima&max_depth=6&stage=leaves&node={deepest}&step=weight")
    screen = app.screen()
    check_numbers(screen, reference)
    assert screen_faults(app, screen) == []
    in_view = {node["path"] for node in screen.nodes}
    assert deepest in in_view
    assert len(in_view) < len(nodes) / 2

    app.player.locator(".map circle:not(.in-view)").last.click()
    assert {node["path"] for node in app.screen().nodes} - in_view

    app.button("Whole tree").click()
    expect(app.dialog.locator(".node")).to_have_count(len(nodes))
    check_numbers(app.screen(), reference)
    app.dialog.locator('.node[data-node="L"]').click()
    expect(app.dialog).to_be_hidden()
    app.expect_place(stage="splits", path="L")
