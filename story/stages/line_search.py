"""Classic gradient boosting: each leaf's value from the loss itself, and the second-order rival."""

from dataclasses import replace

import numpy as np

from boostscope import engine
from boostscope.runs.position import Focus
from boostscope.runs.run import Run
from boostscope.runs.trainings import round_count, trained
from boostscope.story.numbers import NumberColumn, show
from boostscope.story.panels import Cells, Chart, Grid, Line, Plot
from boostscope.story.pictures.axes import extent, number_axis
from boostscope.story.pictures.grids import node_grid
from boostscope.story.pictures.marks import spot, thinned
from boostscope.story.pictures.tree_drawing import draw_finished_tree
from boostscope.story.scene import THE_MODEL, Scene, Spotlight, narrate, why
from boostscope.story.stages.costs import untouched
from boostscope.story.stages.leaf_charts import about_leaf
from boostscope.story.tree_view import TreeView
from boostscope.wording import text

MOST_ROWS_IN_A_LOSS = 5000


def search(view: TreeView, leaf: int, focus: Focus) -> Scene:
    fitted, found = view.weight(leaf), view.leaf_step(leaf)
    low, high = extent([0, 2 * found, fitted])
    across = np.linspace(low - 0.15 * (high - low), high + 0.15 * (high - low), 101)
    every = view.node_rows(leaf)
    rows = thinned(every, MOST_ROWS_IN_A_LOSS)
    heft = view.row_weights.values[rows] * len(every) / max(1, len(rows))
    *curve, at_fitted, at_found = heft @ view.losses(rows, np.append(across, [fitted, found]))
    marks = [
        Line(across, curve, legend=text("pictures.legends.loss")),
        *spot(fitted, at_fitted, text("line_search.labels.fitted"), "muted"),
        *spot(found, at_found, f"w = {show(found)}", "model", "below"),
    ]
    chart = Chart(
        text("line_search.titles.search", leaf=about_leaf(view, leaf)["leaf"]),
        number_axis(text("pictures.axes.weight"), across, margins=(0.02, 0.02)),
        [Plot(number_axis(text("pictures.axes.loss"), curve, margins=(0.16, 0.08)), marks)],
    )

    def columns(shown: list[int]) -> list[Cells]:
        return [
            Cells(text("labels.leaf"), [view.node_name(node) for node in shown]),
            Cells(text("line_search.labels.fitted"), [show(view.weight(node)) for node in shown]),
            Cells("w", [show(view.leaf_step(node)) for node in shown], "strong"),
        ]

    values = about_leaf(view, leaf) | {
        "w": show(found),
        "fitted": show(fitted),
        "how": text(f"line_search.how.{view.task.wording}"),
    }
    grid = node_grid(view, text("pictures.titles.leaves"), view.leaves, columns, focus, chosen=leaf)
    is_exact = view.task.wording in ("squared_error", "absolute_error", "pseudo_huber")
    return narrate(
        "line_search.search",
        values,
        [THE_MODEL, chart, grid],
        formula="formula" if is_exact and not view.params.max_delta_step else "formula_near",
        spotlight=Spotlight(node=view.paths[leaf]),
        notes=[why("second_order")],
    )


def second_order_twin(run: Run) -> Run:
    # Its λ would otherwise default to 1, and the order would not be the only difference.
    same = {"reg_lambda": run.params.effective().reg_lambda, "early_stopping_rounds": 0}
    return untouched(run).changed({"leaf_method": "newton", "rounds": round_count(run), **same})


def compare(view: TreeView, focus: Focus) -> Scene:
    twin = second_order_twin(view.run)
    rival = TreeView(twin, engine.Replay(trained(twin), view.round_index, view.class_index))
    done = view.round_index + 1
    curves = {
        name: NumberColumn(side.training.curve()[: done + 1])
        for name, side in (("first", view), ("second", rival))
    }
    values = view.values | {name: show(curve.values[done]) for name, curve in curves.items()}
    values["metric"] = text(f"metrics.{view.training.metric}.name")
    rounds = list(range(done + 1))
    grid = Grid(
        text("pictures.titles.loss_table", metric=values["metric"]),
        [
            Cells(text(f"labels.{view.unit}.heading"), [str(number) for number in rounds]),
            *(
                Cells(text(f"line_search.labels.{name}"), curve.at(rounds))
                for name, curve in curves.items()
            ),
        ],
        role=["chosen" if number == done else "ink" for number in rounds],
    )
    trees = [
        replace(draw_finished_tree(side), title=text(f"line_search.titles.{name}"))
        for name, side in (("first", view), ("second", rival))
    ]
    return narrate("line_search.compare", values, [*trees, grid], notes=[why("second_order")])
