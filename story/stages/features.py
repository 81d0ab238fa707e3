"""The features of a node, side by side: their best gains, the winner, and tabs to each."""

from collections.abc import Callable, Container

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.node_search import NodeSearch
from boostscope.story.numbers import count_of, show_each
from boostscope.story.panels import Cells, Chart, Grid, Tab
from boostscope.story.pictures.grids import page_of
from boostscope.story.pictures.marks import MOST_BARS, bar_chart, thinning_caption
from boostscope.story.scene import THE_MODEL, Scene, Spotlight, narrate, why
from boostscope.story.stages.thresholds import threshold_scene
from boostscope.wording import text

MOST_TABS = 8
# Each line needs its feature scanned.
FEATURES_A_PAGE = 20


def with_tabs(
    search: NodeSearch, build: Callable[[Focus], Scene], own: Container[int], focus: Focus
) -> Scene:
    """The step's own scene, or the gain curve of a picked feature that is not among its `own`."""
    picked = focus.feature
    if picked is not None and picked not in own and picked in search.features:
        scene = threshold_scene(search.scan(picked), focus)
    else:
        scene = build(focus)
    if focus.view == "features":
        scene.dialog = feature_grid(search, focus)
    chart = scene.panels[1]
    if isinstance(chart, Chart) and len(search.features) > 1:
        shown = scene.values.get("feature_index")
        names = [column.name for column in search.view.table.features]
        tabs = [
            Tab(names[feature], Focus(feature=feature).query, str(feature) == shown)
            for feature in sorted(search.ranking[:MOST_TABS])
        ]
        if len(search.features) > MOST_TABS:
            tabs.append(Tab(text("labels.more"), Focus(view="features").query, False))
        chart.tabs = tabs
    return scene


def winner(search: NodeSearch, focus: Focus) -> Scene:
    view, node, scan = search.view, search.node, search.leader
    words = {name: cells[0] for name, cells in scan.in_words(np.array([scan.showpiece])).items()}
    rivals = [feature for feature in search.ranking if feature != scan.feature]
    tied = bool(rivals) and search.top_gains[rivals[0]] == scan.top_gain
    sentence = "sentence_tied" if tied else "sentence" if rivals else "sentence_alone"
    if len(view.replay.features(node)) < len(view.table.features):
        sentence = "sentence_sampled"
    if view.gain(node) < 0:
        sentence = "sentence_unpaid"
    if view.tree.overflowed[node]:
        sentence = "sentence_overflows"
    return narrate(
        "splits.winner",
        view.about_node(node)
        | words
        | {
            "feature": scan.column.name,
            "offered": count_of("features", len(view.replay.features(node))),
        },
        [THE_MODEL, feature_bars(search), feature_grid(search, Focus(page=focus.page))],
        sentence=sentence,
        spotlight=Spotlight(node=search.path),
        notes=[why("greedy"), why(f"{view.notation.name}_gain")],
    )


def listed_features(search: NodeSearch) -> list[int]:
    """All features, best first, with those that offer no candidate last."""
    idle = sorted(set(range(len(search.view.table.features))) - set(search.features))
    return search.ranking + idle


def feature_bars(search: NodeSearch) -> Chart:
    columns = search.view.table.features
    features = sorted(listed_features(search)[:MOST_BARS])
    offered = search.view.replay.features(search.node).tolist()
    chart = bar_chart(
        text("pictures.titles.best_gains"),
        text("labels.gain"),
        [columns[feature].name for feature in features],
        search.best_gains(features),
        ["chosen" if feature == search.leader.feature else "faint" for feature in features],
        focus=[Focus(feature=feature).query for feature in features],
        blanks=[
            text("labels.none" if feature in offered else "labels.sits_out") for feature in features
        ],
    )
    chart.caption = thinning_caption(len(features), len(columns), "features")
    return chart


def feature_grid(search: NodeSearch, focus: Focus) -> Grid:
    page, tabs = page_of(np.array(search.ranking, dtype=np.intp), focus, FEATURES_A_PAGE)
    scans = [search.scan(feature) for feature in page.tolist()]
    questions = [scan.question(scan.showpiece) for scan in scans]
    gains = show_each(search.best_gains(page.tolist()))
    return Grid(
        text("pictures.titles.best_splits"),
        [Cells(text("labels.split"), questions), Cells(text("labels.gain"), gains, "strong")],
        tabs=tabs,
        role=["chosen" if scan is search.leader else "ink" for scan in scans],
        focus=[Focus(feature=scan.feature).query for scan in scans],
    )
