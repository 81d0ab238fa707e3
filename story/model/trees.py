"""Every tree, with the distribution of the rows inside each node."""

from functools import partial

from boostscope.runs.links import run_link
from boostscope.runs.position import Focus, Position
from boostscope.story.model.histograms import Histograms
from boostscope.story.model.panels import SpreadNode, SpreadTree
from boostscope.story.model.splits import FinalTree, path_of, worded
from boostscope.story.model.view import Page, View
from boostscope.story.numbers import count_of, show, show_signed
from boostscope.story.panels import Tab
from boostscope.story.pictures.marks import thinning_caption
from boostscope.story.scene import Action, Scene, Spotlight, narrate, visit
from boostscope.wording import template, text

# Below these, a node leads to a drawing of its own.
LEVELS_DRAWN = 6


def pages(view: View) -> list[Page]:
    return [Page("tree", partial(scene, view, number), number) for number in view.tree_numbers]


def spread_nodes(view: View, final: FinalTree, top: int) -> list[SpreadNode]:
    subject, tree = view.subject, final.tree
    paths, edges, nodes = final.below(top, LEVELS_DRAWN), {top: ("", False)}, []
    histograms = Histograms(view) if subject.parts else None
    leaf_numbers = final.leaf_numbers_of(subject.sample)
    for node, path in paths.items():
        children, note, histogram = final.children(node), final.size(node), None
        if children:
            question = worded(subject, tree, node, final.asks_presence(node))
            edges |= final.edges(node, question)
            title = question.whole
            note = text("pictures.nodes.split", rows=note, gain=show(final.gain(node)))
        else:
            title = show_signed(final.adds(node))
        if histograms and children:
            left, right = (final.holds(child, leaf_numbers) for child in children)
            feature, threshold = int(tree.feature[node]), float(tree.threshold[node])
            histogram = histograms.at_split(feature, threshold, left, right)
        elif histograms:
            histogram = histograms.in_leaf(final.holds(node, leaf_numbers))
        deeper = f"candidate={node}" if children and children[0] not in paths else ""
        share = final.share(node)
        nodes.append(
            SpreadNode(path, title, note, *edges[node], share, not children, histogram, deeper)
        )
    return nodes


def legend_of(view: View) -> list[tuple[str, str]]:
    subject = view.subject
    if not subject.parts:
        return []
    looks = {side: f"model.trees.legend.{side}" for side in ("left", "right", "missing")}
    if subject.table.target.categories:
        looks |= {"ink": "model.classes.of_class", "ink soft": "model.classes.of_others"}
    else:
        looks |= {"ink points": "model.trees.legend.mean", "ink soft": "model.trees.legend.leaf"}
    caption = thinning_caption(len(subject.sample), len(subject.table.training))
    return [(look, text(key, **view.values)) for look, key in looks.items()] + [("", caption)]


def scene(view: View, number: int, focus: Focus) -> Scene:
    subject, final = view.subject, FinalTree(view.subject, view.trees[number - 1])
    tree, chosen = final.tree, focus.candidate
    if chosen is not None and not (chosen < len(tree) and final.is_split[chosen]):
        chosen = None
    top = chosen or 0
    while tree.depth[top] % LEVELS_DRAWN:
        top = int(tree.parent[top])
    is_one_of_many = subject.model.class_count > 1
    title = text(
        f"model.trees.{'class_title' if is_one_of_many else 'title'}", number=number, **view.values
    )
    panel = SpreadTree(title, spread_nodes(view, final, top), legend_of(view))
    if top:
        panel.tabs = [Tab(text("model.trees.up"), f"candidate={tree.parent[top]}", False)]

    adds = final.weight * tree.value[tree.is_leaf]
    values = view.values | {
        "number": str(number),
        "total": f"{len(view.trees):,}",
        "root": worded(subject, tree, 0, final.asks_presence(0)).whole if final.is_split[0] else "",
        "leaves": count_of("leaves", len(adds)),
        "low": show_signed(adds.min()),
        "high": show_signed(adds.max()),
        "weight": show(final.weight),
    }
    built = narrate(
        "model.trees",
        values,
        [panel],
        sentence="sentence" if final.is_split[0] else "sentence_stump",
        gloss="gloss" if subject.parts else "gloss_no_rows",
        spotlight=Spotlight(node=None if chosen is None else path_of(tree, chosen)),
    )
    if subject.model.weight_history:
        built.gloss += " " + template("model.trees.weighted")
    if subject.own_run:
        place = Position(number, view.class_index + 1, "splits").query
        request = visit("walkthrough", f"{run_link(subject.own_run)}&{place}")
        built.actions = [Action(text("model.trees.open"), request=request)]
    return built
