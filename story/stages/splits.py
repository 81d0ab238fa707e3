"""Stage 3: the search for a split, node by node."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from boostscope.engine import Stop
from boostscope.runs.position import Focus
from boostscope.story.node_search import NodeSearch
from boostscope.story.numbers import count_of, show, show_each
from boostscope.story.panels import Cells, Chart, FooterLine, Grid, Panel, Tab
from boostscope.story.pictures.grids import leaf_sums, node_grid, numbers, page_of, row_grid
from boostscope.story.pictures.marks import MOST_BARS, bar_chart, thinning_caption
from boostscope.story.pictures.row_charts import grouped_chart, shared_weight_chart
from boostscope.story.scan import Scan
from boostscope.story.scene import THE_TREE, FaceName, Scene, Spotlight, Step, narrate, why
from boostscope.story.stages.thresholds import side_name, threshold_scene
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text

# With more features than this, only the winner's scan is a step; the rest are a click away.
MOST_FEATURES_STEPPED = 3
MOST_TABS = 8


def steps(view: TreeView) -> list[Step]:
    searched = [node for node, stop in enumerate(view.tree.stop) if stop != Stop.MAX_DEPTH]
    found = [step for node in searched for step in node_steps(NodeSearch(view, node))]
    found[0] = replace(found[0], reveals=[(ROOT, "waiting")])
    at_limit = [(tip, "leaf") for tip in view.tips(pruned=False) if tip not in searched]
    return [*found, Step("splits", "grown", partial(grown, view), reveals=at_limit)]


def node_steps(search: NodeSearch) -> list[Step]:
    view, node = search.view, search.node

    def step(name: str, build: Callable[[Focus], Scene], *reveals: tuple[int, FaceName]) -> Step:
        return Step("splits", name, partial(with_tabs, search, build), search.path, reveals)

    found = [Step("splits", "leaf", partial(as_leaf, view, node), search.path)]
    few = len(view.table.features) <= MOST_FEATURES_STEPPED
    if not search.splits:
        return [*found, step("stop", partial(stop, search), (node, "leaf"))]
    for scan in [search.scan(feature) for feature in search.features] if few else [search.leader]:
        found.append(step(f"scan-{scan.feature}", partial(threshold_scene, scan)))
        if scan.compares_directions:
            found += [
                step(f"missing-{side_name(left)}-{scan.feature}", partial(try_missing, scan, left))
                for left in (True, False)
            ]
    left, right = view.children(node)
    reveals = (node, "split"), (left, "waiting"), (right, "waiting")
    return [*found, step("winner", partial(winner, search), *reveals)]


def with_tabs(search: NodeSearch, build: Callable[[Focus], Scene], focus: Focus) -> Scene:
    """The step's own scene, or the gain curve of whichever feature the learner picked."""
    scene = build(focus)
    if focus.feature in search.features and scene.values.get("feature_index") != str(focus.feature):
        scene = threshold_scene(search.scan(focus.feature), focus)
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


def summed_rows(view: TreeView, node: int, focus: Focus) -> Grid:
    footer = [FooterLine([text("labels.sum"), "G = {G}", "H = {H}"])]
    columns = [numbers("g", view.g), numbers("h", view.h)]
    title = text("pictures.titles.node_rows")
    return row_grid(view, title, view.node_rows(node), columns, focus, footer=footer)


def leaf_panels(view: TreeView, node: int, focus: Focus) -> list[Panel]:
    weight = view.weight(node)
    chart = shared_weight_chart(view, view.node_rows(node), weight, f"w = {show(weight)}")
    return [chart, summed_rows(view, node, focus)]


def as_leaf(view: TreeView, node: int, focus: Focus) -> Scene:
    return narrate(
        "splits.leaf",
        view.about_node(node),
        [THE_TREE, *leaf_panels(view, node, focus)],
        sentence="sentence_root" if node == ROOT else "sentence",
        gloss="gloss_alpha" if view.params.reg_alpha else "gloss",
        spotlight=Spotlight(node=view.paths[node]),
        notes=[why("similarity")],
    )


def try_missing(scan: Scan, left: bool, focus: Focus) -> Scene:
    winning_side = side_name(bool(scan.found.missing_left[scan.showpiece]))
    tried = np.array([scan.showpiece])
    if side_name(left) != winning_side:
        tried = scan.twins(tried)
    twin = int(scan.twins(tried)[0])
    if not scan.found.allowed[tried[0]]:
        headline = f"{side_name(left)}_forbidden"
    elif left:
        headline = "left"
    elif not scan.found.allowed[twin]:
        headline = "right_only"
    else:
        is_tie = scan.found.gain[twin] == scan.found.gain[tried[0]]
        headline = "tie" if is_tie else f"{winning_side}_wins"
    scene = threshold_scene(scan, focus, headline=f"splits.missing.{headline}", missing_left=left)
    scene.values["side"] = text(f"labels.{winning_side}")
    scene.gloss = text("splits.missing.gloss")
    scene.notes = [scene.notes[0], why("missing")]
    return scene


def winner(search: NodeSearch, focus: Focus) -> Scene:
    view, node, scan = search.view, search.node, search.leader
    words = {name: cells[0] for name, cells in scan.in_words(np.array([scan.showpiece])).items()}
    rivals = [feature for feature in search.ranking if feature != scan.feature]
    tied = bool(rivals) and search.best_gain(rivals[0]) == search.best_gain(scan.feature)
    sentence = "sentence_tied" if tied else "sentence" if rivals else "sentence_alone"
    if view.gain(node) < 0:
        sentence = "sentence_unpaid"
    return narrate(
        "splits.winner",
        view.about_node(node) | words | {"feature": scan.column.name},
        [THE_TREE, feature_bars(search), feature_grid(search, Focus())],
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
    chart = bar_chart(
        text("pictures.titles.best_gains"),
        text("labels.gain"),
        [columns[feature].name for feature in features],
        [search.best_gain(feature) for feature in features],
        ["chosen" if feature == search.leader.feature else "faint" for feature in features],
        focus=[Focus(feature=feature).query for feature in features],
    )
    chart.caption = thinning_caption(len(features), len(columns), "features")
    return chart


def feature_grid(search: NodeSearch, focus: Focus) -> Grid:
    page, tabs = page_of(np.array(search.ranking, dtype=np.intp), focus)
    scans = [search.scan(feature) for feature in page.tolist()]
    questions = [scan.in_words(np.array([scan.showpiece]))["question"][0] for scan in scans]
    gains = show_each([search.best_gain(scan.feature) for scan in scans])
    return Grid(
        text("pictures.titles.best_splits"),
        [Cells(text("labels.split"), questions), Cells(text("labels.gain"), gains, "strong")],
        tabs=tabs,
        role=["chosen" if scan is search.leader else "ink" for scan in scans],
        focus=[Focus(feature=scan.feature).query for scan in scans],
    )


def stop_reason(search: NodeSearch) -> str:
    if search.view.tree.stop[search.node] == Stop.MAX_DEPTH:
        return "depth"
    if not search.features:
        return "one_row" if len(search.view.node_rows(search.node)) <= 1 else "alike"
    if search.leader.best is None:
        return "forbidden"
    return "negative" if search.leader.library_gains[search.leader.best] < 0 else "no_gain"


def stop(search: NodeSearch, focus: Focus) -> Scene:
    view, node = search.view, search.node
    reason = stop_reason(search)
    if search.features:
        scene = threshold_scene(search.leader, focus, headline=f"splits.stop.{reason}")
        if reason in ("negative", "forbidden"):
            scene.notes = [scene.notes[0], why(reason)]
        return scene
    return narrate(
        "splits.stop",
        view.about_node(node),
        [THE_TREE, *leaf_panels(view, node, focus)],
        sentence=reason,
        spotlight=Spotlight(node=search.path),
    )


def grown(view: TreeView, focus: Focus) -> Scene:
    tips = view.tips(pruned=False)
    at_limit = sum(view.tree.stop[tip] == Stop.MAX_DEPTH for tip in tips)
    values = view.values | {
        "leaves": count_of("leaves", len(tips)),
        "at_limit": count_of("nodes", at_limit),
        "depth": str(max(len(view.paths[tip]) for tip in tips)),
        "T": str(len(tips)),
    }

    def columns(shown: list[int]) -> list[Cells]:
        reasons = [text(f"splits.stopped.{stop_reason(NodeSearch(view, tip))}") for tip in shown]
        return [*leaf_sums(view, shown), Cells(text("labels.stopped_by"), reasons)]

    slot_of = np.zeros(len(view.paths), dtype=np.intp)
    slot_of[tips] = np.arange(len(tips))
    chart = grouped_chart(
        view,
        text("pictures.titles.groups"),
        [view.node_name(tip) for tip in tips],
        slot_of[view.tip_of_row],
        [view.weight(tip) for tip in tips],
        text("pictures.legends.weight"),
    )
    return narrate(
        "splits.grown",
        values,
        [THE_TREE, chart, node_grid(view, text("pictures.titles.leaves"), tips, columns, focus)],
        sentence="sentence_limit" if at_limit else "sentence",
        formula="formula_limit" if at_limit else "formula",
    )
