"""The ways in which the learner can overrule a node, and the form for typing one."""

from collections.abc import Callable

import numpy as np

from boostscope.runs.position import Focus, Position
from boostscope.story.cells import cuts_of
from boostscope.story.node_search import NodeSearch
from boostscope.story.panels import Field, Form, Submit
from boostscope.story.scan import side_name
from boostscope.story.scene import Action, Scene
from boostscope.story.stages import your_turn
from boostscope.story.stages.thresholds import typed_thresholds
from boostscope.story.tree_view import TreeView
from boostscope.wording import text


def cost_place(view: TreeView, node: int, stage: str) -> str:
    """The step that will show what an edit of this node costs."""
    return Position(
        view.round_index + 1, view.class_index + 1, stage, view.paths[node], "hand"
    ).query


def request_for(view: TreeView, node: int, action: str) -> str:
    return f"do={action}&node={view.round_index + 1}:{view.class_index + 1}:{view.paths[node]}"


def offered(search: NodeSearch, build: Callable[[Focus], Scene], focus: Focus) -> Scene:
    """A node's scene, with the actions that overrule the node."""
    if focus.view in your_turn.VIEWS and search.can_split:
        scene = your_turn.scene_for(search, focus)
        if focus.view != your_turn.PLACED:
            return scene
    else:
        scene = build(focus)

    view, node = search.view, search.node
    asking = Focus(feature=focus.feature, view="what-if").query
    actions = [Action(text("what_if.actions.your_turn"), focus=f"view={your_turn.VIEWS[0]}")]
    if scene.cursor:
        feature, side = scene.values["feature_index"], scene.cursor.missing_side
        split = f"feature={feature}&threshold={{typed_threshold}}&side={side}"
        request = f"{request_for(view, node, 'split')}&{split}"
        actions.append(
            Action(
                text("what_if.actions.take"),
                request=request,
                place=cost_place(view, node, "splits"),
            )
        )
        asking = f"view=what-if&feature={feature}&candidate={{candidate}}"
    scene.actions = [
        *actions[not search.can_split :],
        Action(text("what_if.actions.what_if"), focus=asking),
    ]
    if focus.view == "what-if":
        scene.dialog = node_form(search, focus)
    return scene


def node_form(search: NodeSearch, focus: Focus) -> Form:
    view, node = search.view, search.node
    groups = []
    if search.features:
        scan = search.scan(focus.feature) if focus.feature in search.features else search.leader
        chosen = focus.candidate
        candidate = chosen if chosen is not None and chosen in scan.real else scan.showpiece
        threshold = scan.found.threshold[[candidate]]
        is_date = scan.column.time_unit and not scan.asks_presence(np.array([candidate]))[0]
        names = [(str(at), column.name) for at, column in enumerate(view.table.features)]
        sides = [(side, text(f"labels.{side}")) for side in ("left", "right")]
        fields = [
            Field("feature", text("what_if.fields.feature"), str(scan.feature), names),
            Field(
                "threshold",
                text("what_if.fields.threshold"),
                cuts_of(scan.column, threshold)[0] if is_date else typed_thresholds(threshold)[0],
            ),
            Field(
                "side",
                text("labels.missing_go"),
                side_name(bool(scan.found.missing_left[candidate])),
                sides,
            ),
        ]
        groups.append(submit(view, node, "split", "splits", fields))
    weight = Field("weight", text("what_if.fields.weight"), f"{view.leaf_step(node):.4g}")
    groups.append(submit(view, node, "weight", "leaves", [weight]))
    if view.tree.is_split[node]:
        groups.append(submit(view, node, "stop", "splits", []))
    return Form(text("what_if.titles.node", node=view.node_name(node)), groups)


def submit(view: TreeView, node: int, action: str, stage: str, fields: list[Field]) -> Submit:
    label = text(f"what_if.submit.{action}")
    return Submit(label, request_for(view, node, action), fields, cost_place(view, node, stage))
