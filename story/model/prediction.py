"""One prediction, explained: the row's path through each tree, and the sum of its leaves."""

from functools import cached_property, partial

import numpy as np

from boostscope.engine.data import checked_features
from boostscope.runs.position import Focus
from boostscope.story.model.case import Case, case_of, offer_other_rows, value_grid
from boostscope.story.model.splits import FinalTree, path_of, worded
from boostscope.story.model.view import Page, View
from boostscope.story.model.waterfall import MOST_PARTS, Part, feature_parts, outcome, waterfall
from boostscope.story.numbers import show, show_each, show_signed
from boostscope.story.panels import Branch, Cells, Face, TreeDrawing
from boostscope.story.round_view import Values
from boostscope.story.scene import Scene, Spotlight
from boostscope.wording import template, text

# Of a larger tree, only the row's path and the turns that it did not take are drawn.
MOST_NODES_DRAWN = 127


class Journey:
    """One row's way through all the trees of a class."""

    def __init__(self, view: View) -> None:
        self.view, self.model = view, view.subject.model

    @cached_property
    def case(self) -> Case:
        return case_of(self.view)

    @cached_property
    def leaves(self) -> list[int]:
        X = checked_features(self.case.X)
        return [int(self.model.forest.leaves(X, index)[0]) for index in self.view.trees]

    @cached_property
    def added(self) -> Values:
        forest, trees = self.model.forest, np.array(self.view.trees, np.intp)
        values = forest.values[forest.roots[trees] + np.array(self.leaves, np.intp)]
        return np.asarray(self.model.tree_weights[trees] * values, np.float64)

    def parts(self, number: int) -> list[Part]:
        """The trees near this one each by itself, and those before and after them together."""
        first, total = (number - 1) // MOST_PARTS * MOST_PARTS, len(self.added)
        last = min(first + MOST_PARTS, total)
        spans = [(0, first), *((at, at + 1) for at in range(first, last)), (last, total)]
        return [
            Part(
                text(
                    f"model.row.{'tree' if end - start == 1 else 'trees'}",
                    first=start + 1,
                    last=end,
                ),
                float(self.added[start:end].sum()),
                self.view.place("row", "tree", end if end <= first else start + 1),
                (start, end) == (number - 1, number),
            )
            for start, end in spans
            if start < end
        ]


def pages(view: View) -> list[Page]:
    journey = Journey(view)
    if not view.trees:
        return [Page("sum", partial(line_scene, journey))]
    return [Page("tree", partial(scene, journey, number), number) for number in view.tree_numbers]


def draw_path(view: View, case: Case, final: FinalTree, trail: str, title: str) -> TreeDrawing:
    subject, tree = view.subject, final.tree
    is_small = len(tree) <= MOST_NODES_DRAWN
    edges, queue, branches = {0: ("", False)}, [(0, "")], []
    for node, path in queue:
        if not final.is_split[node]:
            amount = show_signed(final.adds(node))
            note = f"{path or text('labels.root')} · {final.size(node)}"
            face = Face(0, amount, note, amount, "value")
        else:
            feature, is_on_trail = int(tree.feature[node]), trail.startswith(path)
            value, gaps_side = case.X[0, feature], "L" if tree.missing_left[node] else "R"
            # A value beyond any that the node saw can go the way of its missing rows.
            is_odd = trail.startswith(path + gaps_side) and not np.isnan(value)
            question = worded(subject, tree, node, final.asks_presence(node) and not is_odd, value)
            edges |= final.edges(node, question, has_gap=bool(np.isnan(value)))
            face = Face(
                0, question.whole, final.size(node), subject.feature_names[feature], "split"
            )
            if is_small or is_on_trail:
                queue += zip(final.children(node), (path + "L", path + "R"), strict=True)
        branches.append(Branch(path, *edges[node], final.share(node), [face]))
    return TreeDrawing(title, branches)


def scene(journey: Journey, number: int, focus: Focus) -> Scene:
    view, case, leaf = journey.view, journey.case, journey.leaves[number - 1]
    final = FinalTree(view.subject, view.trees[number - 1])
    tree, trail, asked = final.tree, path_of(final.tree, leaf), list[int]()
    while (leaf := int(tree.parent[leaf])) >= 0:
        asked.insert(0, int(tree.feature[leaf]))
    features = list(range(case.X.shape[1]))
    if len(features) > MOST_PARTS:
        features = list(dict.fromkeys([*asked, *features]))
    grid, shown = value_grid(view, case, np.array(features), Focus() if focus.view else focus)
    grid.role = ["chosen" if feature in asked else "ink" for feature in shown]

    start = Part(text("model.row.start"), float(journey.model.base_margin[view.class_index]))
    values, answer, link = outcome(view, case)
    chart = waterfall(view, text("model.row.title"), start, journey.parts(number), values)
    values |= {
        "number": str(number),
        "total": str(len(view.trees)),
        "leaf": trail,
        "added": show_signed(journey.added[number - 1]),
        "start": show(start.amount),
        "sum": show(journey.added.sum()),
    }
    built = Scene(
        f"{answer} {template('model.row.sentence' if trail else 'model.row.sentence_stump')}",
        template("model.row.formula") + link,
        template(f"model.row.gloss{'_plain' if view.is_plain else ''}"),
        values,
        [draw_path(view, case, final, trail, text("model.row.path", number=number)), chart, grid],
        Spotlight(trail=trail),
    )
    offer_other_rows(view, case, built, focus)
    return built


def line_scene(journey: Journey, focus: Focus) -> Scene:
    """A model without trees: a line, or nothing but its start."""
    view, case, model = journey.view, journey.case, journey.model
    *terms, intercept = model.contributions(case.X).reshape(model.class_count, -1)[view.class_index]
    amounts, start = (
        np.array(terms, np.float64),
        Part(text("model.row.start_and_bias"), float(intercept)),
    )
    grid, shown = value_grid(view, case, np.arange(len(amounts)), Focus() if focus.view else focus)
    grid.columns = [*grid.columns, Cells("w × x", show_each(amounts[shown]))]
    values, answer, link = outcome(view, case)
    chart = waterfall(view, text("model.row.title"), start, feature_parts(view, amounts), values)
    built = Scene(
        f"{answer} {template('model.row.sentence_linear')}",
        template("model.row.formula_linear") + link,
        template("model.row.gloss_linear"),
        values | {"start": show(start.amount), "sum": show(amounts.sum())},
        [chart, grid],
    )
    offer_other_rows(view, case, built, focus)
    return built
