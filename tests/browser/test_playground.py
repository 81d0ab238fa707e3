"""The playground as a learner handles it. The XGBoost library says what the numbers must be."""

import re
from urllib.parse import urlencode

import numpy as np
import pytest
import xgboost
from playwright.sync_api import expect

from boostscope.datasets import built_in
from boostscope.datasets.shapes import SHAPES
from boostscope.story.playground.pairs import PAIRS
from boostscope.wording import text


class Playground:
    def __init__(self, app):
        self.app, self.page, self.player = app, app.page, app.player
        self.surfaces = app.player.locator('[data-kind="surface"]')
        self.dots = self.surfaces.first.locator(".dot")
        self.scrubber = app.player.get_by_role("slider")

    def open(self, link):
        self.page.goto(f"{self.app.server}/playground?{link}", wait_until="commit")
        self.page.wait_for_selector("[data-page=playground][data-step]", timeout=120_000)
        self.page.wait_for_selector(".st-key-comparison input")
        self.app.next_frame()

    def choose(self, menu, title):
        self.page.locator(f".st-key-{menu} input").click()
        self.page.get_by_role("option", name=title, exact=True).click()

    def readings(self):
        return [float(shown) for shown in self.player.locator(".reading b").all_inner_texts()]

    def click_picture(self, across, up):
        box = self.surfaces.first.locator(".frame").bounding_box()
        self.page.mouse.click(box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"])

    def class_shaded_at(self, across, up):
        red, green = self.surfaces.first.locator("canvas").evaluate(
            """(canvas, [across, up]) => [...canvas.getContext("2d")
                .getImageData(across * canvas.width, (1 - up) * canvas.height, 1, 1).data]""",
            [across, up],
        )[:2]
        return "circle" if red > green else "triangle"

    def dot_widths(self):
        return self.surfaces.first.locator(".dot:not(.held-out)").evaluate_all(
            "(dots) => dots.map((dot) => dot.getBBox().width)"
        )

    def expect_tidy(self, may_scroll_down=False):
        assert self.app.layout_faults(may_scroll_down) == []
        screen = self.app.screen()
        assert screen.markup_faults == []
        assert not re.search(r"undefined|NaN|[{}]", screen.text)


@pytest.fixture
def playground(app):
    return Playground(app)


def library_run(table, rounds, added=(), **settings):
    """The library's model, and its training and held-out loss after each round."""
    cells = np.vstack([np.column_stack([table.training.X, table.training.y]), *added])
    parts = {
        "training": xgboost.DMatrix(cells[:, :-1], cells[:, -1]),
        "held_out": xgboost.DMatrix(table.held_out.X, table.held_out.y),
    }
    params = {
        "objective": table.objectives[0],
        "tree_method": "exact",
        "max_depth": 3,
        "nthread": 1,
    }
    if table.name == "blobs":
        params["num_class"] = 3
    history = {}
    evals = [(part, name) for name, part in parts.items()]
    model = xgboost.train(
        params | settings,
        parts["training"],
        rounds,
        evals=evals,
        evals_result=history,
        verbose_eval=False,
    )
    return model, np.column_stack([curve for part in history.values() for curve in part.values()])


def library_losses(table, rounds, added=(), **settings):
    return library_run(table, rounds, added, **settings)[1][-1].tolist()


def as_shown(numbers):
    return pytest.approx(numbers, rel=1e-3)


def test_every_shape_shows_the_librarys_losses(app, playground):
    app.open()
    app.page.get_by_role("link", name="Playground").click()
    app.expect_address(data="moons")
    for name in SHAPES:
        table = built_in(name)
        playground.choose("shape", table.title)
        app.expect_address(data=name)
        app.button("End: 50").click()
        expect(app.sentence).to_contain_text("After 50")
        assert playground.readings() == as_shown(library_losses(table, 50))
        assert playground.dots.count() == len(table.training) + len(table.held_out)
        playground.expect_tidy()


def test_size_noise_and_missing_values_change_the_points(app, playground):
    playground.open("data=circles&round=5")
    app.page.get_by_role("button", name="Points and trees").click()
    for name, value in {"size": 90, "noise": 0.4, "missing_share": 0.2}.items():
        app.type_setting(name, value)
        app.expect_address(**{name: value})
    expect(playground.dots).to_have_count(90)
    expect(playground.surfaces.locator(".tick", has_text="missing")).to_have_count(2)
    table = built_in("circles").generate(90, 0.4, 0.2)
    assert playground.readings() == as_shown(library_losses(table, 5))

    app.page.keyboard.press("Escape")
    app.type_setting("eta", 0.8)
    app.expect_address(eta=0.8, round=5)
    assert playground.readings() == as_shown(library_losses(table, 5, eta=0.8))


def test_clicks_add_points_that_the_surface_follows_and_undo_takes_back(app, playground):
    playground.open("data=moons&round=50&min_child_weight=0")
    corner, untouched = (0.03, 0.95), playground.readings()
    assert playground.class_shaded_at(*corner) == "circle"
    app.button("triangle").click()
    for count in (301, 302):
        playground.click_picture(*corner)
        expect(playground.dots).to_have_count(count)
    assert playground.class_shaded_at(*corner) == "triangle"
    added = [list(map(float, edit.split(":")[1:])) for edit in app.address["edits"].split(",")]
    assert added[0] == pytest.approx([-1.84, 1.08, 1], abs=0.06)
    expected = library_losses(built_in("moons"), 50, added, min_child_weight=0)
    assert playground.readings() == as_shown(expected)
    playground.expect_tidy()

    app.button("Undo all").click()
    expect(playground.dots).to_have_count(300)
    assert playground.readings() == untouched

    playground.choose("shape", "Wave")
    app.expect_address(data="wave")
    playground.click_picture(0.5, 0.9)
    expect(playground.surfaces.locator(".added")).to_have_count(1)
    app.button("Undo").click()
    expect(playground.dots).to_have_count(150)


def test_scrubbing_through_200_trees_asks_nothing_of_the_server(app, playground):
    table = built_in("wave")
    model, losses = library_run(table, 200)
    playground.open("data=wave&rounds=200&step=start")
    at_start = playground.dot_widths()
    playground.scrubber.focus()
    app.wait_until_quiet()
    traffic = len(app.traffic)

    shown = playground.scrubber.evaluate(
        """(scrubber) => Array.from({ length: 200 }, () => {
            scrubber.stepUp();
            scrubber.dispatchEvent(new Event("input"));
            return [...document.querySelectorAll(".reading b")].map((b) => Number(b.textContent));
        })"""
    )
    assert np.array(shown) == as_shown(losses)
    assert np.mean(playground.dot_widths()) < 0.6 * np.mean(at_start)

    box = playground.scrubber.bounding_box()
    app.page.mouse.move(box["x"] + box["width"] - 5, box["y"] + box["height"] / 2)
    app.page.mouse.down()
    app.page.mouse.move(box["x"], box["y"] + box["height"] / 2, steps=20)
    app.page.mouse.up()
    expect(app.sentence).to_contain_text("Before any trees")
    app.button("Tree 2").click()
    expect(app.sentence).to_contain_text("After 2 trees")
    predicted = model.predict(xgboost.DMatrix(table.training.X), iteration_range=(0, 2))
    radii = np.sqrt(np.abs(predicted - table.training.y))
    assert np.corrcoef(radii, playground.dot_widths())[0, 1] > 0.999
    app.button("Play").click()
    app.page.wait_for_function(
        "document.querySelector('[type=range]').valueAsNumber > 4", timeout=3000
    )
    assert app.traffic[traffic:] == []


def test_any_tree_opens_in_the_walkthrough(app, playground):
    playground.open("data=blobs&noise=0.5&round=37&compare=a&other.max_depth=1")
    playground.expect_tidy()
    app.player.locator('[data-kind="filmstrip"]').last.get_by_role("button", name="square").click()
    app.page.wait_for_selector("[data-page=walkthrough][data-step]")
    app.expect_place(**{"round": 37, "class": 3})
    app.expect_address(data="blobs", noise=0.5, max_depth=1)
    app.button("5 Leaf weights").click()
    app.expect_place(stage="leaves")

    model, _ = library_run(built_in("blobs").generate(300, 0.5, 0.0), 37, max_depth=1)
    feature, threshold = re.search(r"\[f(\d)<(.+?)\]", model.get_dump()[-1]).groups()
    root = next(node for node in app.screen().nodes if node["path"] == "")
    name, shown = re.search(r"(x.) < ([−\d.]+)", root["label"]).groups()
    assert name == ["x₁", "x₂"][int(feature)]
    assert float(shown.replace("−", "-")) == pytest.approx(float(threshold), abs=0.005)


def test_each_ready_made_pair_quotes_the_numbers_on_its_chart(app, playground):
    playground.open("data=blobs")
    for name, pair in PAIRS.items():
        title = text(f"playground_pairs.{name}.title")
        playground.choose("comparison", title)
        expect(app.player.locator("h1")).to_have_text(title)
        app.player.get_by_role("button", name="End:").click()
        expect(app.button("Next")).to_be_disabled()
        expect(playground.surfaces).to_have_count(2)
        readings = playground.readings()
        quoted = set(map(float, re.findall(r"\d\.\d{4,}", app.screen().gloss)))
        assert quoted & set(readings)
        for run, own, shown in zip(
            pair.runs, (pair.a, pair.b), (readings[:2], readings[2:]), strict=True
        ):
            # The library draws other samples, bins and coordinates, and has no first order.
            if not own.keys() & {"subsample", "max_bin", "booster", "leaf_method"}:
                settings = {
                    name: value
                    for name, value in {**pair.both, **own}.items()
                    if name not in ("noise", "size", "rounds")
                }
                assert shown == as_shown(library_losses(run.prepared_table, run.rounds, **settings))
        playground.expect_tidy()


def test_a_pair_of_ones_own_is_set_side_by_side_and_lives_in_the_link(app, playground):
    table = built_in("xor")
    playground.open("data=xor&round=20")
    playground.choose("comparison", "Your own A and B")
    app.expect_address(compare="b")
    app.type_setting("max_depth", 2)
    app.expect_address(max_depth=2)
    app.page.get_by_text("Set A", exact=True).click()
    expect(app.setting("max_depth")).to_have_value("3")
    app.type_setting("eta", 0.1)
    app.expect_address(eta=0.1, compare="a")

    app.page.set_viewport_size({"width": 390, "height": 844})
    playground.open(urlencode(app.address))
    titles = playground.surfaces.locator("h2")
    expect(titles).to_have_text(["A: η 0.1, depth 3", "B: η 0.3, depth 2"])
    expected = library_losses(table, 20, eta=0.1) + library_losses(table, 20, max_depth=2)
    assert playground.readings() == as_shown(expected)
    playground.expect_tidy(may_scroll_down=True)
