"""Why a node stays a leaf, and the tree once no node is left to split."""

import numpy as np

from boostscope.engine import Stop
from boostscope.engine.gain import LEAST_GAIN
from boostscope.runs.position import Focus
from boostscope.story.node_search import NodeSearch
from boostscope.story.numbers import count_of, show
from boostscope.story.panels import Cells
from boostscope.story.pictures.grids import leaf_sums, node_grid
from boostscope.story.pictures.node_panels import leaf_panels
from boostscope.story.pictures.row_charts import grouped_chart
from boostscope.story.scan import Scan
from boostscope.story.scene import THE_MODEL, Scene, Spotlight, narrate, why
from boostscope.story.stages.thresholds import threshold_scene
from boostscope.story.stages.verdicts import is_harmful, obstacle
from boostscope.story.tree_view import TreeView
from boostscope.wording import text

LIMITS: dict[int, str] = {Stop.MAX_DEPTH: "depth", Stop.MAX_LEAVES: "leaves"}


def stop_reason(search: NodeSearch) -> str:
    stop = search.view.tree.stop[search.node]
    if stop in LIMITS:
        return LIMITS[stop]
    if stop == Stop.BY_HAND:
        return "hand"
    if not search.features:
        return why_nothing_parts(search)
    if search.view.tree.overflowed[search.node]:
        return "overflows"
    scan = search.leader
    if scan.best is None:
        return obstacle(scan, scan.showpiece) or "no_gain"
    if stop == Stop.BELOW_GAMMA:
        return f"gamma_{search.view.notation.name}"
    if is_harmful(scan, scan.best):
        return "negative"
    if not search.view.g.values[search.view.node_rows(search.node)].any():
        return "settled"
    return "tiny" if is_lost_in_rounding(scan, scan.best) else "no_gain"


def why_nothing_parts(search: NodeSearch) -> str:
    view = search.view
    rows = view.node_rows(search.node)
    if len(rows) <= 1:
        return "one_row" if len(rows) else "no_rows"
    offered = view.replay.features(search.node)
    cells = view.rows.X[np.ix_(rows, offered)]
    if np.isnan(cells).all():
        return "all_missing"
    return "one_bin" if (np.fmin.reduce(cells) < np.fmax.reduce(cells)).any() else "alike"


def is_lost_in_rounding(scan: Scan, candidate: int) -> bool:
    """Whether a split would gain something, but too little to count or even to show in float32."""
    found, view = scan.found, scan.view
    sum_g = view.tidy_sums(scan.node, [found.left_g[candidate], found.right_g[candidate]])
    sum_h = np.array([found.left_h[candidate], found.right_h[candidate]])
    at_most = (sum_g**2 / (sum_h + (view.params.reg_lambda or 0))).sum()
    return bool(0 < at_most <= LEAST_GAIN or scan.gains[candidate] > view.notation.gain(0.0))


def stop(search: NodeSearch, focus: Focus) -> Scene:
    view, node = search.view, search.node
    reason = stop_reason(search)
    if search.features:
        if focus.feature in search.features and focus.feature != search.leader.feature:
            return threshold_scene(search.scan(focus.feature), focus)
        scene = threshold_scene(search.leader, focus, headline=f"splits.stop.{reason}")
        scene.values["least"] = show(view.notation.scaled(LEAST_GAIN))
        if reason in ("negative", "forbidden"):
            scene.notes = [scene.notes[0], why(reason)]
        return scene
    return narrate(
        "splits.stop",
        view.about_node(node),
        [THE_MODEL, *leaf_panels(view, node, focus)],
        sentence=reason,
        formula="formula" if view.sums(node)[1] > 0 else "formula_flat",
        spotlight=Spotlight(node=search.path),
    )


def grown(view: TreeView, focus: Focus) -> Scene:
    tips = view.tips(pruned=False)
    stopped = [LIMITS.get(view.tree.stop[tip]) for tip in tips]
    limit = next((name for name in ("leaves", "depth") if name in stopped), "free")
    values = view.values | {
        "leaves": count_of("leaves", len(tips)),
        "at_limit": count_of("nodes", stopped.count(limit)),
        "depth": str(max(len(view.paths[tip]) for tip in tips)),
        "T": str(len(tips)),
        "max_leaves": str(view.params.max_leaves),
    }

    def columns(shown: list[int]) -> list[Cells]:
        reasons = [text(f"splits.stopped.{stop_reason(NodeSearch(view, tip))}") for tip in shown]
        return [*leaf_sums(view, shown), Cells(text("labels.stopped_by"), reasons)]

    chart = grouped_chart(
        view,
        text("pictures.titles.groups"),
        tips,
        view.tip_of_row,
        [view.weight(tip) for tip in tips],
        text("pictures.legends.weight"),
    )
    return narrate(
        "splits.grown",
        values,
        [THE_MODEL, chart, node_grid(view, text("pictures.titles.leaves"), tips, columns, focus)],
        sentence=f"sentence_{limit}",
        formula=f"formula_{limit}",
    )
