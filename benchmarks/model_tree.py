"""Times one Pima tree with its distributions, from trained model to drawn frame, in Chromium.

python benchmarks/model_tree.py

It needs the `benchmarks` extra, and Graphviz for dtreeviz. Each of our laps is on a new model, so
that nothing is cached or read ahead. The others draw into a tab that is already open.
"""

import contextlib
import io
import logging
import tempfile
import time
from pathlib import Path

import dtreeviz
import matplotlib
import numpy as np
import pandas as pd
import xgboost
from engine_shapes import duration, print_row
from page_speed import HERE, PROJECTOR, Walkthrough, chromium, seconds_to_frame, serving
from supertree import SuperTree

from boostscope.datasets import built_in

DEPTHS = (3, 6)
LAPS = {"Boostscope": 7, "supertree": 3, "dtreeviz": 1}
PIMA = built_in("pima")
NAMES = [column.name.replace(" ", "_") for column in PIMA.features]
X, Y = pd.DataFrame(PIMA.training.X, columns=NAMES), PIMA.training.y.astype(int)


def our_lap(app, depth, lap):
    app.type_setting("max_depth", depth)
    app.expect_address(max_depth=depth)
    app.type_setting("eta", eta := round(0.31 + lap / 100, 2))
    app.expect_address(eta=eta)
    seconds = seconds_to_frame(app.page, "player", app.button("Trees"), pause=400)
    assert app.player.locator(".node:has(path.box)").count() > 2**3
    app.button("Curves").click()
    app.expect_place(stage="curves")
    return seconds


def supertree_page(booster):
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        path = Path(folder) / "tree.html"
        SuperTree(booster, X, Y, NAMES, ["no", "yes"]).save_html(str(path), start_depth=7)
        return path.read_text("utf-8")


def dtreeviz_page(booster):
    model = dtreeviz.model(
        booster, X, Y, tree_index=0, feature_names=NAMES, class_names=["no", "yes"]
    )
    return model.view().svg()


def peer_lap(page, make_page, booster):
    page.goto("about:blank")
    start = time.perf_counter()
    page.set_content(make_page(booster))
    page.wait_for_function("document.querySelectorAll('svg rect, svg path').length > 50")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    return time.perf_counter() - start


def trained(depth):
    settings = {"objective": "binary:logistic", "tree_method": "exact", "max_depth": depth}
    return xgboost.train(settings, xgboost.DMatrix(X, Y), 20)


def main():
    matplotlib.use("svg")
    logging.getLogger("matplotlib.font_manager").disabled = True
    peers = {"supertree": supertree_page, "dtreeviz": dtreeviz_page}
    with serving() as server, chromium() as browser:
        context = browser.new_context(viewport=PROJECTOR)
        context.add_init_script(path=HERE / "page_stopwatch.js")
        app = Walkthrough(context.new_page(), server)
        app.page.goto(f"{server}/model?data=pima&zeros_missing=false")
        our_lap(app.drawn(), DEPTHS[0], -5)
        tab = context.new_page()
        for make_page in peers.values():
            make_page(trained(1))
        print_row("Depth", *LAPS, "Times as fast", is_header=True)
        for depth in DEPTHS:
            app.page.bring_to_front()
            ours = np.median([our_lap(app, depth, lap) for lap in range(LAPS["Boostscope"])])
            tab.bring_to_front()
            booster = trained(depth)
            theirs = [
                np.median([peer_lap(tab, make_page, booster) for _ in range(LAPS[name])])
                for name, make_page in peers.items()
            ]
            print_row(depth, *map(duration, [ours, *theirs]), f"{min(theirs) / ours:.1f}")


if __name__ == "__main__":
    main()
