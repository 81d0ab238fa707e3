"""The rows and features that sit out a tree."""

from functools import partial

import numpy as np

from boostscope.engine import Sample
from boostscope.runs.position import Focus
from boostscope.story.numbers import count_of, show_setting
from boostscope.story.pictures.axes import number_axis
from boostscope.story.pictures.grids import MOST_FEATURE_COLUMNS, data_grid
from boostscope.story.pictures.marks import row_points
from boostscope.story.pictures.row_charts import RowSlots
from boostscope.story.scene import Scene, Step, narrate, why
from boostscope.story.tree_view import TreeView
from boostscope.wording import text


def steps(view: TreeView) -> list[Step]:
    samples = min(view.params.subsample, view.params.colsample_bytree) < 1
    return [Step("splits", "sample", partial(sample, view))] if samples else []


def sample(view: TreeView, focus: Focus) -> Scene:
    params, sampled = view.params, view.replay.sampled
    features = Sample(params, view.rows.X.shape, view.round_index, view.class_index).tree_features
    feature_count = len(view.table.features)
    values = view.values | {
        "rows": count_of("rows", int(sampled.sum())),
        "features": count_of("features", len(features)),
        "row_count": str(len(sampled)),
        "rows_drawn": str(int(sampled.sum())),
        "feature_count": str(feature_count),
        "features_drawn": str(len(features)),
        "subsample": show_setting(params.subsample),
        "colsample": show_setting(params.colsample_bytree),
        "seed": str(params.seed),
    }

    slots = RowSlots(view)
    g, takes_part = view.g.values[slots.rows], sampled[slots.rows]
    marks = [
        mark
        for among, role, legend in [
            (~takes_part, "faint", "sits_out"),
            (takes_part, "ink", "takes_part"),
        ]
        for mark in row_points(
            view,
            slots.rows[among],
            slots.x[among],
            g[among],
            role=role,
            legend=text(f"labels.{legend}"),
        )
    ]
    grid = data_grid(view, focus)
    grid.role = ["ink" if sampled[row] else "faint" for row in grid.row or ()]
    # The first column holds the rows' names.
    for feature in np.setdiff1d(
        np.arange(min(feature_count, MOST_FEATURE_COLUMNS)), features
    ).tolist():
        grid.columns[feature + 1].role = "faint"
    chart = slots.chart(text("pictures.titles.g"), number_axis("g", g, 0), marks)
    return narrate("splits.sample", values, [chart, grid], notes=[why("sampling")])
