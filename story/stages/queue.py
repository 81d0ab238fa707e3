"""Growth by lossguide: the leaves wait in a queue, and the best gain goes first."""

from boostscope.engine import Stop
from boostscope.runs.position import Focus
from boostscope.story.numbers import count_of, show
from boostscope.story.panels import Cells
from boostscope.story.pictures.grids import node_grid
from boostscope.story.pictures.marks import MOST_BARS, bar_chart, thinning_caption
from boostscope.story.scene import THE_MODEL, Scene, Spotlight, narrate
from boostscope.story.tree_view import TreeView
from boostscope.wording import text

MOST_WRITTEN_GAINS = 5


def is_best_first(view: TreeView) -> bool:
    return view.params.grow_policy == "lossguide" and view.params.tree_method != "exact"


def waiting_at(view: TreeView, chosen: int) -> list[int]:
    """The leaves that had a split to offer when this one's turn came, best first."""
    tree = view.tree
    # Children take the next two ids, so the nodes before them are those that existed then.
    existing = int(tree.left[chosen])
    waiting = [
        node
        for node in range(existing)
        if tree.left[node] >= existing
        or (tree.stop[node] == Stop.MAX_LEAVES and tree.gain[node] > 0)
    ]
    return sorted(
        (node for node in waiting if not view.is_split_by_hand(node)),
        key=lambda node: -tree.gain[node],
    )


def queue(view: TreeView, chosen: int, focus: Focus) -> Scene:
    waiting = waiting_at(view, chosen)
    near = waiting[:MOST_BARS]
    chart = bar_chart(
        text("pictures.titles.queue"),
        text("labels.gain"),
        [view.node_name(node) for node in near],
        [view.gain(node) for node in near],
        ["chosen" if node == chosen else "faint" for node in near],
        nodes=[view.paths[node] for node in near],
    )
    chart.caption = thinning_caption(len(near), len(waiting), "splits")
    gains = [show(view.gain(node)) for node in waiting[:MOST_WRITTEN_GAINS]]
    values = view.about_node(chosen) | {
        "gain": gains[0],
        "gains": r",\ ".join([*gains, *[r"\dots"] * (len(waiting) > len(gains))]),
        "waiting": count_of("leaves", len(waiting)),
    }

    def columns(shown: list[int]) -> list[Cells]:
        return [
            Cells(text("labels.leaf"), [view.node_name(node) for node in shown]),
            Cells(text("labels.rows"), [str(len(view.node_rows(node))) for node in shown]),
            Cells(text("labels.gain"), [show(view.gain(node)) for node in shown], "strong"),
        ]

    grid = node_grid(view, text("pictures.titles.leaves"), waiting, columns, focus, chosen=chosen)
    return narrate(
        "splits.queue",
        values,
        [THE_MODEL, chart, grid],
        spotlight=Spotlight(node=view.paths[chosen]),
    )
