"""The pictures that a lesson can name, besides the walkthrough's. Each brings its own numbers."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from boostscope.problem import Problem
from boostscope.runs.position import Focus
from boostscope.story.grown import tree_of
from boostscope.story.lessons import choosing, evaluation
from boostscope.story.lessons.facts import penalty, total_loss
from boostscope.story.lessons.sources import Source
from boostscope.story.lessons.trees import plain_tree
from boostscope.story.numbers import count_of, show, show_signed
from boostscope.story.panels import Boxes, Chart, Labels, Line, Mark, Panel, Plot, Points
from boostscope.story.pictures.axes import extent, number_axis, slot_axis
from boostscope.story.pictures.grids import data_grid
from boostscope.story.pictures.marks import MOST_BARS, bar_chart, level, spot
from boostscope.story.round_view import RoundView
from boostscope.story.stages.gradients import loss_chart
from boostscope.story.tree_view import TreeView
from boostscope.wording import text

Picture = tuple[Panel, dict[str, str]]
MOST_GUESSES = 8
POINTS_OF_A_FIT = 400


def guesses(source: Source) -> Picture:
    """One row's prediction as a staircase towards its target, a stair for each tree so far."""
    view = source.view
    count = min(view.round_count, MOST_GUESSES)
    done = min(view.round_index + 1, count)
    row = view.rows.X[[source.row]]
    sums = np.array([view.training.model.margins(row, n)[0, 0] for n in range(done + 1)])
    slots, target = np.arange(done), float(view.targets.values[source.row])
    x = slot_axis([text("lessons.guess", number=n + 1) for n in range(count)])
    marks = [
        Boxes(slots - 0.3, sums[:-1], slots + 0.3, sums[1:], role="model"),
        Labels(
            slots, sums[:-1].clip(None, sums[1:]), list(map(show_signed, np.diff(sums))), "below"
        ),
        level(x, target, "ink", text("lessons.legends.truth", target=show(target))),
    ]
    y = number_axis(view.table.target.description, sums, target, margins=(0.1, 0.05))
    return Chart(text("lessons.titles.guesses"), x, [Plot(y, marks)]), {}


def rival_trees(source: Source, *, with_penalty: bool) -> Picture:
    """A single leaf, the run's first tree and one that fits every row, under the run's λ and γ."""
    run, judge = source.run, source.view
    trees = {
        "small": tree_of(run.changed({"min_child_weight": float(len(judge.rows))})),
        "middle": tree_of(run),
        "large": tree_of(run.changed({"gamma": 0.0, "reg_lambda": 0.0, "max_depth": 12})),
    }
    values: dict[str, str] = {}
    totals = []
    for name, tree in trees.items():
        loss = total_loss(tree, after=True)
        totals.append(loss + with_penalty * penalty(tree, judge))
        values |= {f"{name}_T": str(len(tree.leaves)), f"{name}_total": show(totals[-1])}
    title = text("lessons.titles.objectives" if with_penalty else "lessons.titles.losses")
    names = [count_of("leaves", len(tree.leaves)) for tree in trees.values()]
    roles = ["chosen" if total == min(totals) else "faint" for total in totals]
    return bar_chart(title, "", names, totals, roles), values


def two_steps(source: Source) -> Picture:
    """Where a gradient step and a Newton step take one row on its loss."""
    view, row = source.view, source.row
    g, h = view.g.values[row], view.h.values[row]
    if g == 0 or h <= 0:
        raise Problem("lessons.problems.unsuited_picture", panel="steps")
    chart = loss_chart(view, row, g, h)
    values: dict[str, str] = {}
    # The loss and its parabola, from just behind the start to beyond the longer step.
    start, plot = view.margins.values[row], chart.plots[0]
    marks: list[Mark] = []
    for line in [mark for mark in plot.marks if isinstance(mark, Line)]:
        x, y = np.asarray(line.x), np.asarray(line.y)
        ahead = (x - start) * np.sign(-g) > -0.1 * np.ptp(x)
        marks.append(replace(line, x=x[ahead], y=y[ahead]))
    x_axis = number_axis(chart.x.label, x[ahead], margins=(0.02, 0.02))
    y_axis = number_axis(plot.y.label, view.losses(row, x[ahead] - start), 0, margins=(0.1, 0.1))
    marks += spot(start, view.losses(row, 0).item(), text("labels.before"), "model", "below")
    for name, step, role in (("descent", -g, "ink"), ("newton", -g / h, "chosen")):
        loss = view.losses(row, step).item()
        values |= {name: show(step), f"{name}_loss": show(loss)}
        label = text(f"lessons.legends.{name}")
        marks += spot(start + step, loss, label, role, "below")
    return replace(chart, x=x_axis, plots=[Plot(y_axis, marks)]), values


def fit(source: Source) -> Picture:
    """The model so far as a curve over a table's only feature."""
    view = source.view
    x, y = view.rows.X[:, 0], view.rows.y
    across = np.linspace(*extent(x), POINTS_OF_A_FIT)
    model = view.training.model.up_to(view.round_index + 1)
    curve = model.predict(np.repeat(across[:, np.newaxis], len(view.table.features), axis=1))
    marks: list[Mark] = [
        Points(x, y, radius=3, role="muted", shape="soft", legend=text("labels.training")),
        Line(across, curve, role="model", legend=text("lessons.legends.fit")),
    ]
    trees = count_of("trees", view.round_index + 1)
    title = text("lessons.titles.fit", trees=trees, depth=view.params.max_depth)
    y_axis = number_axis(view.table.target.name, y, curve)
    return Chart(title, number_axis(view.table.features[0].name, x), [Plot(y_axis, marks)]), {}


def has_trees(view: RoundView) -> bool:
    return isinstance(view, TreeView)


def has_a_loss(view: RoundView) -> bool:
    """One for each row, of its one margin."""
    return view.class_count == 1 and not view.task.ranks


def predicts_its_margin(view: RoundView) -> bool:
    return view.task.margin == "ŷ"


def has_rivals(view: RoundView) -> bool:
    return has_trees(view) and has_a_loss(view) and view.lettered


def has_a_curve(view: RoundView) -> bool:
    return has_trees(view) and predicts_its_margin(view) and len(view.table.features) == 1


def has_a_confusion(view: RoundView) -> bool:
    return view.params.objective == "binary:logistic" and bool(view.table.held_out)


def has_few_features(view: RoundView) -> bool:
    return has_trees(view) and len(view.table.features) <= MOST_BARS


# How each is drawn, and the runs that it suits.
PICTURES: dict[str, tuple[Callable[[Source], Picture], Callable[[RoundView], bool]]] = {
    "data": (lambda source: (data_grid(source.view, Focus()), {}), lambda _: True),
    "tree": (lambda source: (plain_tree(source.tree_view, "values"), {}), has_trees),
    "weights": (lambda source: (plain_tree(source.tree_view, "weights"), {}), has_trees),
    "shape": (lambda source: (plain_tree(source.tree_view, "names"), {}), has_trees),
    "guesses": (guesses, predicts_its_margin),
    "losses": (lambda source: rival_trees(source, with_penalty=False), has_rivals),
    "objectives": (lambda source: rival_trees(source, with_penalty=True), has_rivals),
    "steps": (two_steps, has_a_loss),
    "fit": (fit, has_a_curve),
    "confusion": (lambda source: evaluation.confusion(source.view), has_a_confusion),
    "rates": (lambda source: evaluation.rates(source.view), has_a_confusion),
    "by-weight": (lambda source: evaluation.importance(source.run, "weight"), has_few_features),
    "by-gain": (lambda source: evaluation.importance(source.run, "gain"), has_few_features),
    "selection": (lambda source: choosing.selection(source.run), has_few_features),
    "tuning": (lambda source: choosing.tuning(source.run), has_trees),
}
