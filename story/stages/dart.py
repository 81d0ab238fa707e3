"""DART's two extra steps: trees sit out the round, and then all weights are rescaled."""

from functools import partial

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.numbers import NumberColumn, count_of, show, show_setting
from boostscope.story.panels import Boxes, Cells, Chart, Grid, Mark, Plot
from boostscope.story.pictures.axes import number_axis
from boostscope.story.pictures.grids import choosing_grid, numbers, page_of
from boostscope.story.pictures.row_charts import RowSlots, target_axis
from boostscope.story.round_view import Indices, RoundView
from boostscope.story.scene import THE_MODEL, Scene, Spotlight, Step, narrate, why
from boostscope.wording import text


def steps(view: RoundView) -> list[Step]:
    return [Step("drop", "drop", partial(drop, view))] if view.params.booster == "dart" else []


def weight_bars(view: RoundView, *, after: bool) -> Chart:
    replay = view.replay
    before = replay.tree_weights_before
    weights = replay.tree_weights_after if after else before
    trees = np.arange(len(weights))
    is_dropped, is_new = np.isin(trees, replay.dropped), trees >= len(before)

    def bars(
        among: Indices, heights: np.ndarray, role: str, legend: str, hollow: bool = False
    ) -> list[Mark]:
        x = among + 1
        box = Boxes(
            x - 0.35,
            0 * x,
            x + 0.35,
            heights[among],
            role=role,
            shape="hollow" if hollow else "",
            legend=text(f"dart.legends.{legend}"),
        )
        return [box] if len(among) else []

    marks = bars(trees[~is_dropped & ~is_new], weights, "faint", "kept")
    marks += bars(replay.dropped, before, "muted", "dropped", hollow=True)
    if after:
        marks += bars(replay.dropped, weights, "muted", "rescaled") + bars(
            trees[is_new], weights, "model", "new"
        )
    reach = [0.6, max(3, len(replay.tree_weights_after)) + 0.4]
    x_axis = number_axis(text("dart.labels.tree"), reach, whole=True, margins=(0.02, 0.02))
    y_axis = number_axis(text("dart.labels.weight"), [0, 1], margins=(0, 0.06))
    return Chart(text("dart.titles.weights"), x_axis, [Plot(y_axis, marks)])


def drop(view: RoundView, focus: Focus) -> Scene:
    row = view.chosen_row(focus)
    earlier, dropped = len(view.replay.tree_weights_before), len(view.replay.dropped)
    whole, without = view.margins_before.values[row], view.margins.values[row]
    values = view.about_row(row) | {
        "dropped": count_of("trees", dropped),
        "earlier": count_of("trees", earlier),
        "rate": show_setting(view.params.rate_drop),
        "whole": show(whole),
        "lost": show(whole - without),
    }
    slots = RowSlots(view, chosen=row)
    before, now = view.predictions_before.values, view.predictions.values
    marks = [
        slots.dots(before, "faint", text("dart.legends.all"), hollow=True),
        slots.stems(before, now, "model", arrow=True),
        slots.dots(now, "model", text("dart.legends.without")),
        *slots.points(view.targets.values, text("pictures.legends.target")),
    ]
    columns = [
        numbers(text("dart.labels.all"), view.margins_before),
        numbers(text("dart.labels.without"), view.margins, "model"),
    ]
    return narrate(
        "dart.drop",
        values,
        [
            weight_bars(view, after=False),
            slots.chart(text("dart.titles.without"), target_axis(view, before, now), marks),
            choosing_grid(view, columns, focus),
        ],
        sentence="sentence" if dropped else "sentence_none" if earlier else "sentence_first",
        spotlight=Spotlight(row=row),
        notes=[why("dart")],
    )


def rescale(view: RoundView, focus: Focus) -> Scene:
    replay = view.replay
    before, after, dropped = replay.tree_weights_before, replay.tree_weights_after, replay.dropped
    values = view.values | {
        "k": str(len(dropped)),
        "dropped": count_of("trees", len(dropped)),
        "new": show(after[-1]),
        "factor": show(after[dropped[0]] / before[dropped[0]]) if len(dropped) else "1",
    }
    trees, tabs = page_of(np.arange(len(after))[::-1], focus)
    old = iter(NumberColumn(before).at(trees[trees < len(before)]))
    grid = Grid(
        text("dart.titles.weights"),
        [
            Cells(text("dart.labels.tree"), [str(tree + 1) for tree in trees]),
            Cells(
                text("labels.before"), [next(old) if tree < len(before) else "" for tree in trees]
            ),
            Cells(text("labels.after"), NumberColumn(after).at(trees), "strong"),
        ],
        tabs=tabs,
        role=["chosen" if tree in dropped or tree >= len(before) else "ink" for tree in trees],
    )
    variant = view.params.normalize_type if len(dropped) else "none"
    return narrate(
        "dart.rescale",
        values,
        [THE_MODEL, weight_bars(view, after=True), grid],
        sentence="sentence" if len(dropped) else "sentence_none",
        formula=f"formula_{variant}",
    )
