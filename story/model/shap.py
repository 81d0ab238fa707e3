"""SHAP values: one row's margin shared out among its features, and the same for the table."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from boostscope.experiments.selection import strongest_first
from boostscope.runs.memory import remembered
from boostscope.runs.position import Focus
from boostscope.story.cells import in_words_of
from boostscope.story.model.case import case_of, offer_other_rows, row_links, value_grid
from boostscope.story.model.subject import Subject
from boostscope.story.model.view import Page, View, explained, rows_of_part
from boostscope.story.model.waterfall import MOST_PARTS, Part, feature_parts, outcome, waterfall
from boostscope.story.numbers import show, show_each
from boostscope.story.panels import Cells, Chart, Mark, Plot, Points, Segments, Shape, Tab
from boostscope.story.pictures.axes import number_axis, slot_axis
from boostscope.story.pictures.marks import bar_chart, level, thinned, thinning_caption
from boostscope.story.round_view import Indices
from boostscope.story.scene import Action, Scene, narrate
from boostscope.wording import template, text

Floats = NDArray[np.float32]
MOST_ROWS, FEWEST_ROWS, MOST_DOTS_A_FEATURE = 2000, 20, 150
# Rows × nodes × levels. This many take about a second.
MOST_VISITS = 5 * 10**8
MOST_VALUES = 2_000_000
MOST_NAMED_CATEGORIES = 5


def affordable_rows(subject: Subject) -> int:
    """How many rows there is time and room to explain: 0, if they would be too few."""
    model = subject.model
    levels = min(int(model.forest.depths.max(initial=0)), model.feature_count)
    in_time = MOST_VISITS // (1 + len(model.forest.nodes) * levels)
    in_room = max(FEWEST_ROWS, MOST_VALUES // (model.class_count * model.feature_count))
    return min(MOST_ROWS, in_time, in_room) if subject.parts and in_time >= FEWEST_ROWS else 0


def pages(view: View) -> list[Page]:
    of_table = [Page("table", partial(table_scene, view))] if affordable_rows(view.subject) else []
    return [Page("row", partial(row_scene, view)), *of_table]


def row_scene(view: View, focus: Focus) -> Scene:
    case, model = case_of(view), view.subject.model
    *shares, base = model.contributions(case.X).reshape(model.class_count, -1)[view.class_index]
    amounts, start = np.array(shares, np.float64), Part(text("model.shap.base"), float(base))
    order = strongest_first(np.abs(amounts))
    grid, shown = value_grid(view, case, order, Focus() if focus.view else focus)
    grid.columns = [*grid.columns, Cells("φ", show_each(amounts[shown]), "strong")]
    values, answer, link = outcome(view, case)
    values |= {
        "feature": view.subject.feature_names[order[0]],
        "amount": show(abs(amounts[order[0]])),
        "base": show(base),
        "sum": show(amounts.sum()),
    }
    push = {1: "up", -1: "down", 0: "none"}[int(np.sign(amounts[order[0]]))]
    built = Scene(
        f"{answer} {template(f'model.shap.pushes_{push}')}",
        template("model.shap.formula") + link,
        template(f"model.shap.gloss{'_linear' if view.subject.is_linear else ''}"),
        values,
        [
            waterfall(view, text("model.shap.title"), start, feature_parts(view, amounts), values),
            grid,
        ],
        notes=[explained("model.shapley")],
    )
    offer_other_rows(view, case, built, focus)
    if affordable_rows(view.subject):
        whole = Action(text("model.shap.see_table"), place=view.place("shap", "table"))
        built.actions = [*built.actions, whole]
    return built


@remembered(lambda _, found: found[1].nbytes + found[0].nbytes)
def table_values(subject: Subject, class_index: int) -> tuple[Indices, Floats]:
    """The training rows that there is time for, and their SHAP values: rows × features."""
    model, rows = subject.model, subject.table.training
    chosen = thinned(np.arange(len(rows)), affordable_rows(subject))
    values = model.contributions(rows.X[chosen]).reshape(len(chosen), model.class_count, -1)
    return chosen, values[:, class_index, :-1].copy()


def swarm(view: View, X: Floats, values: Floats, features: list[int]) -> Chart:
    """A dot for each row and feature. Its look tells whether the row's value is high or low."""
    shown = thinned(np.arange(len(X)), MOST_DOTS_A_FEATURE)
    cells, x = X[shown][:, features], values[shown][:, features]
    y = np.arange(len(features)) + np.random.RandomState(0).uniform(-0.3, 0.3, x.shape)
    is_missing = np.isnan(cells)
    means = np.nansum(X[:, features], axis=0, dtype=np.float64) / np.maximum(
        1, (~np.isnan(X[:, features])).sum(axis=0)
    )
    looks: dict[str, tuple[NDArray[np.bool_], str, Shape]] = {
        "low": (cells <= means, "muted", "hollow"),
        "high": (cells > means, "ink", ""),
        "missing": (is_missing, "missing", "cross"),
    }
    axis = slot_axis([view.subject.feature_names[at] for at in features], downward=True)
    marks: list[Mark] = [Segments(0, axis.domain[0], 0, axis.domain[1], role="faint", shape="thin")]
    marks += [
        Points(x[among], y[among], 2.4, role=role, shape=shape, legend=text(f"model.shap.{name}"))
        for name, (among, role, shape) in looks.items()
        if among.any()
    ]
    across = number_axis(text("model.shap.axis"), x, 0, most_ticks=6)
    return Chart(
        text("model.shap.titles_swarm"),
        across,
        [Plot(axis, marks)],
        thinning_caption(len(shown), len(X)),
    )


def dependence(view: View, rows: Indices, values: Floats, feature: int) -> Chart:
    table = view.subject.table
    shown = thinned(np.arange(len(rows)))
    column, cells = table.features[feature], table.training.X[rows[shown], feature]
    x = number_axis(
        column.name, cells, most_ticks=5, margins=(0.2 if np.isnan(cells).any() else 0.08, 0.08)
    )
    x = in_words_of(column, x)
    if len(column.categories) > MOST_NAMED_CATEGORIES:
        x = replace(x, ticks=x.ticks[:: -(-len(x.ticks) // MOST_NAMED_CATEGORIES)])
    marks: list[Mark] = [level(x, 0, "faint")]
    aside = x.domain[0] + 0.04 * (x.domain[1] - x.domain[0])
    for among in filter(np.any, (~np.isnan(cells), np.isnan(cells))):
        dots = Points(
            np.nan_to_num(cells[among], nan=aside), values[shown[among], feature], 3, shape="soft"
        )
        if np.isnan(cells[among][0]):
            dots.role, dots.shape, dots.legend = "missing", "cross", text("labels.missing")
        names = table.training.names[rows[shown[among]]].tolist()
        dots.request, dots.place = row_links(view, names, "shap")
        marks.append(dots)
    y = number_axis("φ", values[:, feature], 0)
    title = text("model.shap.titles_dependence", feature=column.name)
    return Chart(
        title,
        x,
        [Plot(y, marks)],
        thinning_caption(len(shown), len(rows)) or text("model.quality.dot"),
    )


def table_scene(view: View, focus: Focus) -> Scene:
    subject, names = view.subject, view.subject.feature_names
    rows, values = table_values(subject, view.class_index)
    sizes = np.abs(values).mean(axis=0, dtype=np.float64)
    features = strongest_first(sizes)[:MOST_PARTS].tolist()
    chosen = focus.feature if focus.feature in features else features[0]
    assert chosen is not None
    bars = bar_chart(
        text("model.shap.titles_sizes"),
        text("model.shap.size_axis"),
        [names[at] for at in features],
        sizes[features].tolist(),
        ["chosen" if at == chosen else "model" for at in features],
        focus=[f"feature={at}" for at in features],
        room=0.5,
    )
    bars.caption = thinning_caption(len(features), len(names), "features")
    detail = dependence(view, rows, values, chosen)
    following = features[(features.index(chosen) + 1) % len(features)]
    detail.tabs = [Tab(text("model.shap.next_feature"), f"feature={following}", False)]
    total = len(subject.table.training)
    told = view.values | {
        "rows": rows_of_part("training", total)
        if len(rows) == total
        else text("model.shap.some_rows", shown=len(rows), total=total),
        "leader": names[features[0]],
        "size_of_leader": show(sizes[features[0]]),
        "count": str(len(rows)),
    }
    panels = [bars, swarm(view, subject.table.training.X[rows], values, features), detail]
    sentence = "sentence" if sizes.any() else "sentence_none"
    return narrate(
        "model.shap_table", told, panels, sentence=sentence, notes=[explained("model.shapley")]
    )
