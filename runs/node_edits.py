"""Hands the learner's edits to the engine, and finds those that a run has no place for."""

import numpy as np

from boostscope import engine
from boostscope.runs.edits import NodeEdit, SplitEdit, WeightEdit


def latest_edits(edits: tuple[NodeEdit, ...]) -> dict[tuple[int, int, str], NodeEdit]:
    """For each node, the edit that counts. Those before it return when it is undone."""
    return {edit.place: edit for edit in edits}


def engine_choices(edits: tuple[NodeEdit, ...]) -> engine.Choices:
    choices: dict[tuple[int, int], dict[str, engine.HandSplit | engine.HandLeaf]] = {}
    for edit in latest_edits(edits).values():
        tree = choices.setdefault((edit.round - 1, edit.class_number - 1), {})
        if isinstance(edit, SplitEdit):
            tree[edit.node] = engine.HandSplit(
                edit.feature, edit.threshold, edit.missing_side == "left"
            )
        else:
            tree[edit.node] = engine.HandLeaf(edit.weight if isinstance(edit, WeightEdit) else None)
    return choices


def edited_node(edit: NodeEdit, model: engine.Model) -> int | None:
    """The id of the node in which an edit took effect, or None if it did not."""
    if edit.round > model.rounds or edit.class_number > model.trees_per_round:
        return None
    tree = model.trees[(edit.round - 1) * model.trees_per_round + edit.class_number - 1]
    node = 0
    for turn in edit.node:
        if not tree.is_split[node]:
            return None
        node = int(tree.left[node] if turn == "L" else tree.right[node])
    if not isinstance(edit, SplitEdit):
        return node
    made = tree.feature[node], tree.threshold[node], tree.missing_left[node]
    wanted = edit.feature, np.float32(edit.threshold), edit.missing_side == "left"
    return node if tree.is_split[node] and made == wanted else None
