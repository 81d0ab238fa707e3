"""Exercises on single rows: predictions, residuals, losses, g and h.

Each returns None if its table turned out not to suit it, and is then given another.
"""

import numpy as np

from boostscope.datasets.table import named_column
from boostscope.runs.edits import WeightEdit
from boostscope.runs.position import Focus
from boostscope.runs.run import Run
from boostscope.story.grown import tree_of
from boostscope.story.lessons.facts import total_loss
from boostscope.story.lessons.practice import Draw, Exercise, rows_with
from boostscope.story.lessons.trees import plain_tree
from boostscope.story.numbers import show
from boostscope.story.pictures.grids import data_grid, numbers
from boostscope.story.scene import Spotlight
from boostscope.story.stages.gradients import loss_chart
from boostscope.story.sums import written_sum
from boostscope.story.tree_view import TreeView


def with_whole_leaves(run: Run) -> Run:
    """Rounds every leaf, so that the first exercises can be done in the head."""
    for number in range(1, run.rounds + 1):
        view = tree_of(run, number)
        for leaf in view.leaves:
            run = run.edited(WeightEdit(number, 1, view.paths[leaf], round(view.weight(leaf))))
    return run


def some_row(draw: Draw, view: TreeView) -> int:
    return draw.pick(view.all_rows.tolist())


def add_trees(draw: Draw) -> Exercise | None:
    run = with_whole_leaves(draw.exam(8, talent=16, rounds=2, eta=1.0))
    trees = [tree_of(run, 1), tree_of(run, 2)]
    row = some_row(draw, trees[0])
    first, second = (tree.row_leaf_values.values[row] for tree in trees)
    start, answer = trees[0].margins.values[row], trees[1].margins_after.values[row]
    talented, hours = (trees[0].feature_cells(at, np.array([row]))[0] for at in (0, 1))
    return Exercise(
        {"talented": talented, "hours": hours, "start": show(start)}
        | {"first": show(first), "second": show(second)},
        [plain_tree(tree, "values") for tree in trees],
        answer,
        {"no_start": first + second, "one_tree": start + second, "averaged": (start + answer) / 2},
    )


def residual(draw: Draw) -> Exercise | None:
    view = tree_of(with_whole_leaves(draw.exam(eta=1.0)))
    row = some_row(draw, view)
    answer, leaf = view.residuals_after.values[row], view.row_leaf_values.values[row]
    return Exercise(
        view.about_row(row) | {"leaf": show(leaf), "after": show(view.margins_after.values[row])},
        [plain_tree(view, "values"), data_grid(view, Focus())],
        answer,
        {
            "residual_sign": -answer,
            "no_tree": view.residuals.values[row],
            "no_start": view.targets.values[row] - leaf,
        },
        spotlight=Spotlight(row=row),
    )


def loss(draw: Draw) -> Exercise | None:
    view = tree_of(draw.exam(3))
    answer, residuals = total_loss(view, after=False), view.residuals.values
    return Exercise(
        {"terms": written_sum(residuals**2)},
        [rows_with(view, numbers("y", view.targets), numbers("ŷ", view.predictions, "model"))],
        answer,
        {"loss_half": 2 * answer, "mean_loss": answer / 3, "sum_first": residuals.sum() ** 2 / 2},
    )


def gradient(draw: Draw) -> Exercise | None:
    view = tree_of(draw.exam(4))
    row = some_row(draw, view)
    g = view.g.values[row]
    return Exercise(
        view.about_row(row),
        [rows_with(view, numbers("y", view.targets), numbers("ŷ", view.predictions, "model"))],
        g,
        {"g_sign": -g, "g_half": 2 * g, "g_half_left": g / 2},
        spotlight=Spotlight(row=row),
    )


def newton(draw: Draw) -> Exercise | None:
    view = tree_of(draw.pass_or_fail(base_score=draw.pick([0.3, 0.35, 0.4, 0.45, 0.6, 0.7])))
    row = some_row(draw, view)
    g, h = view.g.values[row], view.h.values[row]
    slips = {"step_sign": g / h, "no_h": -g, "parabola_half": -g / (2 * h)}
    return Exercise(view.about_row(row), [loss_chart(view, row, g, h)], -g / h, slips)


def second_round(draw: Draw) -> TreeView:
    return tree_of(draw.pass_or_fail(rounds=2, eta=1.0), 2)


def probability(draw: Draw) -> Exercise | None:
    view = second_round(draw)
    row = some_row(draw, view)
    p = view.predictions.values[row]
    return Exercise(
        view.about_row(row),
        [rows_with(view, numbers("y", view.targets), numbers("m", view.margins, "model"))],
        p,
        {"sigmoid_sign": 1 - p, "odds": p / (1 - p)},
        spotlight=Spotlight(row=row),
    )


def logistic_gradient(draw: Draw) -> Exercise | None:
    view = second_round(draw)
    row = some_row(draw, view)
    columns = numbers("m", view.margins), numbers("p", view.predictions, "model")
    g = view.g.values[row]
    return Exercise(
        view.about_row(row),
        [rows_with(view, numbers("y", view.targets), *columns)],
        g,
        {"g_sign": -g, "margin_for_p": view.margins.values[row] - view.targets.values[row]},
        spotlight=Spotlight(row=row),
    )


def softmax_h(draw: Draw) -> Exercise | None:
    columns = [
        named_column("bill_length_mm"),
        named_column("species", "Adelie", "Chinstrap", "Gentoo"),
    ]
    cells = [35 + draw.hours(6), draw.random.permutation(np.arange(6) % 3)]
    view = tree_of(draw.run(columns, cells, objective="multi:softprob", rounds=2, eta=1.0), 2)
    row = some_row(draw, view)
    h = view.h.values[row]
    return Exercise(
        view.about_row(row),
        [rows_with(view, numbers("y", view.targets), numbers("p", view.predictions, "model"))],
        h,
        {"undoubled": h / 2},
        spotlight=Spotlight(row=row),
    )
