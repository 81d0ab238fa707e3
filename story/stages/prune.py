"""Stage 4: each split's gain against γ, from the bottom up."""

from functools import partial

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.numbers import count_of, show
from boostscope.story.panels import Cells, Panel
from boostscope.story.pictures.grids import node_grid
from boostscope.story.pictures.marks import MOST_BARS, bar_chart, thinning_caption
from boostscope.story.pictures.node_panels import leaf_panels
from boostscope.story.scene import THE_MODEL, FaceName, Scene, Spotlight, Step, narrate, why
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text

# In a larger tree, only the splits that fall short of γ get a step of their own.
MOST_SPLITS_STEPPED = 7


def bottom_up(view: TreeView) -> list[int]:
    return sorted(view.splits, key=lambda node: (-len(view.paths[node]), view.paths[node]))


def verdict(view: TreeView, node: int) -> str:
    if view.tree.pruned[node]:
        return "cut"
    if view.is_split_by_hand(node) and view.tree.gain[node] < np.float32(view.params.gamma):
        return "hand"
    return "held" if view.tree.gain[node] < np.float32(view.params.gamma) else "kept"


def steps(view: TreeView) -> list[Step]:
    prunes = view.params.gamma > 0 and view.params.tree_method == "exact"
    every = prunes and len(view.splits) <= MOST_SPLITS_STEPPED
    found = []
    cut: list[int] = []
    for node in bottom_up(view):
        if not every and verdict(view, node) == "kept":
            continue
        # What the last step cut stays on screen, struck out, for that one step.
        reveals: list[tuple[int, FaceName]] = [(child, "gone") for child in cut]
        cut = list(view.children(node)) if view.tree.pruned[node] else []
        if cut:
            reveals += [(node, "leaf"), (cut[0], "cut"), (cut[1], "cut")]
        found.append(Step("prune", "judge", partial(judge, view, node), view.paths[node], reveals))
    gone: list[tuple[int, FaceName]] = [(child, "gone") for child in cut]
    return [*found, Step("prune", "outcome", partial(outcome, view), reveals=gone)]


def gain_before_gamma(view: TreeView, node: int) -> float:
    return view.gain(node) + view.notation.gamma * view.notation.is_paper


def about_split(view: TreeView, node: int) -> dict[str, str]:
    return view.values | {
        "question": view.question(node).whole,
        "node": view.node_name(node),
        "amount": show(gain_before_gamma(view, node)),
        "gain": show(view.gain(node)),
        "relation": r"\ge" if verdict(view, node) == "kept" else "<",
    }


def panels(view: TreeView, chosen: int, decided: int, focus: Focus) -> list[Panel]:
    """All gains beside γ. The first `decided` splits from the bottom show their verdict."""
    order = bottom_up(view)
    verdicts = {node: verdict(view, node) for node in order[:decided]}
    first = max(0, min(order.index(chosen) - MOST_BARS // 2, len(order) - MOST_BARS))
    near = order[first : first + MOST_BARS][::-1]
    gain_label = text(f"prune.gain_label.{view.notation.name}")
    chart = bar_chart(
        text("pictures.titles.prune"),
        gain_label,
        [f"{view.node_name(node)}: {view.question(node).whole}" for node in near],
        [gain_before_gamma(view, node) for node in near],
        [
            "chosen" if node == chosen else "faint" if verdicts.get(node) == "cut" else "muted"
            for node in near
        ],
        limit=(view.notation.gamma, f"γ = {view.values['gamma']}"),
        nodes=[view.paths[node] for node in near],
    )
    chart.caption = thinning_caption(len(near), len(order), "splits")

    def columns(shown: list[int]) -> list[Cells]:
        words = [text(f"prune.verdict.{verdicts[n]}") if n in verdicts else "" for n in shown]
        return [
            Cells(text("labels.node"), [view.node_name(node) for node in shown]),
            Cells(text("labels.gain"), [show(view.gain(node)) for node in shown], "strong"),
            Cells(text("labels.verdict"), words),
        ]

    title = text("pictures.titles.splits")
    return [chart, node_grid(view, title, order[::-1], columns, focus, chosen=chosen)]


def judge(view: TreeView, node: int, focus: Focus) -> Scene:
    notation = view.notation.name
    return narrate(
        f"prune.{notation}",
        about_split(view, node),
        [THE_MODEL, *panels(view, node, bottom_up(view).index(node) + 1, focus)],
        sentence=verdict(view, node),
        spotlight=Spotlight(node=view.paths[node]),
        notes=[why("bottom_up"), why(f"{notation}_gain")],
    )


def outcome(view: TreeView, focus: Focus) -> Scene:
    if not view.splits:
        return narrate(
            "prune.empty", view.about_node(ROOT), [THE_MODEL, *leaf_panels(view, ROOT, focus)]
        )
    weakest = min(view.splits, key=view.gain)
    verdicts = [verdict(view, node) for node in view.splits]
    values = about_split(view, weakest) | {
        "cut": count_of("splits", verdicts.count("cut")),
        "leaves": count_of("leaves", len(view.leaves)),
        "method": view.params.tree_method,
    }
    sentence = "all_kept" if view.params.gamma else "free"
    if view.params.gamma and view.params.tree_method != "exact":
        sentence = "early"
    if "cut" in verdicts or "held" in verdicts:
        sentence = "some_cut" if "cut" in verdicts else "all_held"
    if sentence != "some_cut" and "hand" in verdicts:
        sentence = "hand_kept"
    return narrate(
        f"prune.{view.notation.name}",
        values,
        [THE_MODEL, *panels(view, weakest, len(view.splits), focus)],
        sentence=sentence,
        formula="formula_weakest",
        notes=[why("bottom_up")],
    )
