"""Stage 3: the search for a split, node by node."""

from collections.abc import Callable, Container
from dataclasses import replace
from functools import partial

from boostscope.engine import Stop
from boostscope.runs.position import Focus
from boostscope.story.node_search import NodeSearch
from boostscope.story.pictures.node_panels import leaf_panels
from boostscope.story.scan import side_name
from boostscope.story.scene import THE_MODEL, FaceName, Scene, Spotlight, Step, narrate, why
from boostscope.story.stages import bins, costs, histograms, queue, sampling, stops, what_if
from boostscope.story.stages.features import winner, with_tabs
from boostscope.story.stages.missing import try_missing
from boostscope.story.stages.thresholds import threshold_scene
from boostscope.story.tree_view import ROOT, TreeView

# With more features than this, only the winner's scan is a step; the rest are a click away.
MOST_FEATURES_STEPPED = 3


def steps(view: TreeView) -> list[Step]:
    searched = [node for node, stop in enumerate(view.tree.stop) if stop not in stops.LIMITS]
    if queue.is_best_first(view):
        searched = [*view.splits, *(node for node in searched if view.tree.left[node] < 0)]
    found = [step for node in searched for step in node_steps(NodeSearch(view, node))]
    at_limit: list[tuple[int, FaceName]] = [
        (node, "leaf") for node, stop in enumerate(view.tree.stop) if stop in stops.LIMITS
    ]
    found.append(Step("splits", "grown", partial(stops.grown, view), reveals=at_limit))
    found[0] = replace(found[0], reveals=[(ROOT, "waiting"), *found[0].reveals])
    return [*sampling.steps(view), *found]


def node_steps(search: NodeSearch) -> list[Step]:
    view, node = search.view, search.node

    def step(
        name: str,
        build: Callable[[Focus], Scene],
        own: Container[int],
        *reveals: tuple[int, FaceName],
    ) -> Step:
        tabbed = partial(with_tabs, search, build, own)
        return Step("splits", name, partial(what_if.offered, search, tabbed), search.path, reveals)

    every = range(len(view.table.features))
    found = [
        Step(
            "splits",
            "leaf",
            partial(what_if.offered, search, partial(as_leaf, view, node)),
            search.path,
        )
    ]
    left, right = view.children(node)
    reveals: list[tuple[int, FaceName]] = [(node, "split"), (left, "waiting"), (right, "waiting")]
    if view.is_split_by_hand(node) or view.tree.stop[node] == Stop.BY_HAND:
        cost = partial(what_if.offered, search, partial(costs.node_cost, search))
        return [
            *found,
            Step(
                "splits", "hand", cost, search.path, reveals if search.splits else [(node, "leaf")]
            ),
        ]
    if not search.splits:
        # Its own feature is known only after a scan of them all, so it looks at the pick itself.
        return [*found, step("stop", partial(stops.stop, search), every, (node, "leaf"))]
    if node != ROOT and queue.is_best_first(view):
        found.insert(0, Step("splits", "queue", partial(queue.queue, view, node), search.path))
    if view.params.tree_method != "exact":
        if node == ROOT:
            found.append(step("bins", partial(bins.bins, search), every))
        elif view.params.tree_method == "approx":
            found.append(step("proposals", partial(bins.proposals, search), every))
        found.append(step("histogram", partial(histograms.histogram, search), every))

    few = len(view.table.features) <= MOST_FEATURES_STEPPED
    for scan in [search.scan(feature) for feature in search.features] if few else [search.leader]:
        found.append(step(f"scan-{scan.feature}", partial(threshold_scene, scan), [scan.feature]))
        if scan.compares_directions:
            found += [
                step(
                    f"missing-{side_name(left)}-{scan.feature}",
                    partial(try_missing, scan, left),
                    [scan.feature],
                )
                for left in (True, False)
            ]
    return [*found, step("winner", partial(winner, search), (), *reveals)]


def as_leaf(view: TreeView, node: int, focus: Focus) -> Scene:
    is_flat = view.sums(node)[1] <= 0
    return narrate(
        "splits.leaf",
        view.about_node(node),
        [THE_MODEL, *leaf_panels(view, node, focus)],
        sentence="sentence_flat" if is_flat else "sentence_root" if node == ROOT else "sentence",
        formula="formula_flat" if is_flat else "formula",
        gloss=view.notation.gloss,
        spotlight=Spotlight(node=view.paths[node]),
        notes=[why("similarity")],
    )
