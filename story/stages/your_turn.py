"""The learner places a split without seeing any gain, and then sees how it compares."""

from dataclasses import replace

from boostscope.engine.gain import LEAST_GAIN
from boostscope.runs.position import Focus
from boostscope.story.node_search import NodeSearch
from boostscope.story.numbers import show
from boostscope.story.panels import Chart, Tab
from boostscope.story.scan import Scan
from boostscope.story.scene import Action, Scene
from boostscope.story.stages.features import MOST_TABS
from boostscope.story.stages.thresholds import threshold_scene
from boostscope.story.stages.verdicts import obstacle
from boostscope.wording import template, text

MISSING_LEFT, MISSING_RIGHT, PLACED = VIEWS = ("turn", "turn-right", "placed")


def scene_for(search: NodeSearch, focus: Focus) -> Scene:
    scan = search.scan(
        focus.feature if focus.feature in search.features else opening_feature(search)
    )
    if focus.view == PLACED and focus.candidate is not None and scan.is_drawn(focus.candidate):
        return scored(search, scan, focus.candidate, focus)
    return hidden(search, scan, focus)


def opening_feature(search: NodeSearch) -> int:
    """The first feature that has a threshold to drag. The best one would be a hint."""
    return next((at for at in search.features if len(search.scan(at).real) > 1), search.features[0])


def hidden(search: NodeSearch, scan: Scan, focus: Focus) -> Scene:
    left = focus.view != MISSING_RIGHT
    has_both = len(scan.side(True)) > 0 and len(scan.side(False)) > 0
    offered = (
        scan.curve(left) if has_both else scan.curve(bool(scan.found.missing_left[scan.real[0]]))
    )
    middle = int(offered[len(offered) // 2])
    scene = threshold_scene(scan, replace(focus, feature=scan.feature, candidate=middle))
    cursor, chart = scene.cursor, scene.panels[1]
    assert cursor and isinstance(chart, Chart)

    # Nothing that would give the answer away is sent at all.
    cursor.columns = {name: cells for name, cells in cursor.columns.items() if "gain" not in name}
    cursor.y = []
    scene.values = {name: value for name, value in scene.values.items() if "gain" not in name}
    scene.values["gain"] = "?"
    scene.sentence = template("what_if.turn.sentence")
    cursor.sentences, cursor.says = [scene.sentence], [0] * len(cursor.says)
    scene.gloss, scene.notes = template("what_if.turn.gloss"), []
    rows, curve = chart.plots
    rows.share, curve.share, curve.marks = 0.98, 0.02, []
    curve.y = replace(curve.y, domain=(-1, 1), ticks=[], label="")
    names = [column.name for column in search.view.table.features]
    chart.tabs = [
        Tab(names[feature], Focus(feature=feature, view=focus.view).query, feature == scan.feature)
        for feature in search.features[:MOST_TABS]
    ]

    placing = f"view={PLACED}&feature={scan.feature}&candidate={{candidate}}"
    scene.actions = [Action(text("what_if.actions.place"), focus=placing, is_main=True)]
    if has_both:
        other = Focus(feature=scan.feature, view=MISSING_RIGHT if left else MISSING_LEFT).query
        label = text("what_if.actions.missing_right" if left else "what_if.actions.missing_left")
        scene.actions = [Action(label, focus=other), *scene.actions]
    return scene


def scored(search: NodeSearch, scan: Scan, candidate: int, focus: Focus) -> Scene:
    best, own = search.scan(search.ranking[0]), float(scan.library_gains[candidate])
    if reason := obstacle(scan, candidate):
        return threshold_scene(scan, focus, headline=f"splits.scan.{reason}")
    if best.top_gain <= LEAST_GAIN:
        verdict = "hopeless"
    else:
        verdict = "best" if own >= best.top_gain else "short" if own > 0 else "harmful"
    scene = threshold_scene(scan, focus, headline=f"what_if.scored.{verdict}")
    scene.values |= {
        "winner": best.question(best.showpiece),
        "winning_gain": show(best.gains[best.showpiece]),
        # Rounded down, so that only the best split reaches 100.
        "percent": str(int(100 * own / best.top_gain)) if verdict == "short" else "",
    }
    return scene
