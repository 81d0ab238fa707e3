"""The tree of a chapter, with every look that each node takes over its steps."""

from collections.abc import Sequence

from boostscope.story.numbers import count_of, show, show_signed
from boostscope.story.panels import Branch, Face, TreeDrawing
from boostscope.story.scene import FaceName, Step
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text


def draw_face(view: TreeView, node: int, name: FaceName, since: int) -> Face:
    face = plain_face(view, node, name, since)
    is_typed = view.typed_weight(node) is not None
    if (
        node in view.edits
        and name != "waiting"
        and (name == "split" or is_typed == (face.role == "value"))
    ):
        face.role += " hand"
        face.note = f"{text('labels.by_hand')} · {face.note.split(' · ')[-1]}"
    return face


def plain_face(view: TreeView, node: int, name: FaceName, since: int) -> Face:
    count = len(view.node_rows(node))
    rows = count_of("rows", count)
    if name == "gone":
        return Face(since)
    if name == "split":
        note = text("pictures.nodes.split", rows=rows, gain=show(view.gain(node)))
        feature = view.table.features[view.tree.feature[node]].name
        return Face(since, view.question(node).whole, note, feature, name)
    if name in ("weight", "value"):
        is_weight = name == "weight"
        amount = show(view.leaf_step(node)) if is_weight else show_signed(view.leaf_value(node))
        title = f"w = {amount}" if is_weight else amount
        return Face(since, title, f"{view.node_name(node)} · {rows}", amount, "value")
    sum_g, sum_h = view.sums(node)
    return Face(since, rows, f"G {show(sum_g)} · H {show(sum_h)}", f"{count:,}", name)


def draw_branch(view: TreeView, node: int, faces: list[Face]) -> Branch:
    share = len(view.node_rows(node)) / max(1, len(view.node_rows(ROOT)))
    if node == ROOT:
        return Branch("", "", False, share, faces)
    parent = int(view.tree.parent[node])
    is_left = view.paths[node].endswith("L")
    question = view.question(parent)
    takes_missing = (
        bool(view.tree.missing_left[parent]) == is_left
        and view.has_gaps(int(view.tree.feature[parent]))
        and not view.asks_presence(parent)
    )
    edge = question.left if is_left else question.right
    return Branch(view.paths[node], edge, takes_missing, share, faces)


def draw_tree(view: TreeView, steps: Sequence[Step], places: Sequence[str]) -> TreeDrawing:
    # Clicking a node leads to the step that gave it its look; an unvisited one, to its first step.
    first_visit = {
        step.node: place
        for step, place in reversed(list(zip(steps, places, strict=True)))
        if step.stage == "splits"
    }
    own_step = {(step.stage, step.node): place for step, place in zip(steps, places, strict=True)}
    faces: list[list[Face]] = [[] for _ in view.paths]
    for index, step in enumerate(steps):
        for node, name in step.reveals:
            face = draw_face(view, node, name, index)
            path = view.paths[node]
            weighed = name in ("weight", "value") and path
            face.place = (
                own_step["leaves", path] if weighed else first_visit.get(path, places[index])
            )
            faces[node].append(face)
    branches = [draw_branch(view, node, looks) for node, looks in enumerate(faces)]
    is_one_of_many = view.class_count > 1
    title = text(
        "pictures.titles.class_tree" if is_one_of_many else "pictures.titles.tree",
        name=view.values["class"],
    )
    return TreeDrawing(text("what_if.titles.hand_made") if view.edits else title, branches)


def draw_finished_tree(view: TreeView) -> TreeDrawing:
    faces: dict[int, FaceName] = {
        node: "split" for node in view.splits if not view.tree.pruned[node]
    }
    faces |= dict.fromkeys(view.leaves, "value")
    branches = [
        draw_branch(view, node, [draw_face(view, node, name, 0)]) for node, name in faces.items()
    ]
    return TreeDrawing(text("pictures.titles.tree"), branches)
