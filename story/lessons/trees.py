"""A finished tree, drawn with no more symbols than a lesson has explained so far."""

from typing import Literal

from boostscope.story.numbers import count_of, show, show_signed
from boostscope.story.panels import TreeDrawing
from boostscope.story.pictures.tree_drawing import draw_finished_tree
from boostscope.story.tree_view import TreeView
from boostscope.wording import text


def plain_tree(view: TreeView, leaves: Literal["values", "weights", "names"]) -> TreeDrawing:
    """Its splits show no gain. Its leaves show what they add, their weight or only their name."""
    drawing = draw_finished_tree(view)
    drawing.title = view.values["round_name"]
    for branch in drawing.nodes:
        node, face = view.paths.index(branch.path), branch.faces[0]
        face.role = face.role.removesuffix(" hand")
        face.note = count_of("rows", len(view.node_rows(node)))
        if node not in view.leaves:
            continue
        name = view.node_name(node)
        if leaves == "names":
            face.title, face.short, face.role = text("lessons.leaf_name", name=name), name, "leaf"
            continue
        face.note = f"{name} · {face.note}"
        if leaves == "weights":
            face.short = show(view.leaf_step(node))
            face.title = f"w = {face.short}"
        else:
            face.title = face.short = show_signed(view.leaf_value(node))
    if view.edits:
        drawing.title = text("lessons.titles.hand_drawn", tree=drawing.title)
    return drawing
