"""Before the first round: the table, and the prediction that every row starts from."""

from functools import partial

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.numbers import count_of, show
from boostscope.story.panels import Chart, Line, Plot
from boostscope.story.pictures.axes import extent, number_axis
from boostscope.story.pictures.grids import data_grid, numbers, row_grid
from boostscope.story.pictures.marks import MOST_BARS, bar_chart, spot, thinned
from boostscope.story.pictures.row_charts import RowSlots, prediction_chart, target_axis
from boostscope.story.round_view import RoundView
from boostscope.story.scene import Scene, Step, narrate, why
from boostscope.story.stages import table_edits
from boostscope.wording import has_message, text

MOST_WRITTEN_TREES = 5
MOST_ROWS_IN_A_LOSS = 5000


def steps(view: RoundView) -> list[Step]:
    if view.round_index or view.class_index:
        return []
    found = [Step("start", "goal", partial(goal, view))]
    if table_edits.has_row_edits(view.run):
        found.append(Step("start", "changes", partial(table_edits.changes, view)))
    # A ranking has no starting prediction to speak of: all rows tie.
    if not view.task.ranks:
        found.append(Step("start", "prediction", partial(starting_prediction, view)))
    return found


def goal(view: RoundView, focus: Focus) -> Scene:
    table, rounds = view.table, view.round_count
    terms = [rf"\learner{{{number}}}" for number in range(1, rounds + 1)]
    if rounds > MOST_WRITTEN_TREES:
        terms[2:-1] = [r"\dots"]
    is_linear = view.params.booster == "gblinear"
    values = view.values | {
        "aim": text("start.aim.rank" if view.task.ranks else "start.aim.predict", **view.values),
        "means": text("start.means.linear" if is_linear else "start.means.trees"),
        "rows": count_of("rows", len(view.rows)),
        "features": count_of("features", len(table.features)),
        "held_out": count_of("rows", len(table.held_out or ())),
        "about": table.about or text("reading.about", title=table.title),
        "terms": " + ".join(terms),
    }
    grid = data_grid(view, focus)
    scene = narrate(
        "start.goal",
        values,
        [target_chart(view), grid],
        sentence="sentence_held_out" if table.held_out else "sentence",
        formula="formula_linear" if is_linear else "formula",
    )
    table_edits.make_editable(view, scene, grid, focus)
    return scene


def target_chart(view: RoundView) -> Chart:
    title, classes = text("pictures.titles.targets"), view.table.target.categories
    if not classes:
        slots = RowSlots(view)
        return slots.chart(title, target_axis(view), slots.points(view.targets.values))
    counts = np.bincount(view.rows.y.astype(np.intp), minlength=len(classes)).tolist()
    title = f"{title}: {view.table.target.name}"
    shown = sorted(sorted(range(len(classes)), key=lambda at: -counts[at])[:MOST_BARS])
    names, counts = [classes[at] for at in shown], [counts[at] for at in shown]
    chart = bar_chart(title, text("pictures.axes.rows"), names, counts, ["muted"] * len(shown))
    if len(shown) < len(classes):
        chart.caption = text("data.largest_classes", shown=len(shown), total=len(classes))
    return chart


def starting_prediction(view: RoundView, focus: Focus) -> Scene:
    data, objective = view.training.data, view.objective
    weights = np.ones(len(view.rows)) if data.weights is None else data.weights.astype(np.float64)
    estimate = np.atleast_1d(np.asarray(objective.starting_score(data), dtype=np.float32))
    estimated = objective.predict(objective.margin_of(estimate))[0]
    values = view.about_row(0) | {
        "total": show(view.targets.values @ weights),
        "count": show(weights.sum()),
        "share": show(view.targets.values @ weights / weights.sum()),
        "estimate": show(estimated),
    }

    key = view.task.key("start")
    if values["p"] != values["estimate"]:
        reason = "_set" if view.params.base_score is not None else "_shared"
    elif view.params.scale_pos_weight != 1 and has_message(f"{key}.sentence_scaled"):
        reason = "_scaled"
    elif view.task.classifies and not np.ptp(view.targets.values[weights > 0]):
        reason = "_certain"
    elif view.is_first_order and has_message(f"{key}.sentence_first_order"):
        reason = "_first_order"
    else:
        reason = ""
    columns = [
        numbers("y", view.targets),
        *([numbers(view.task.margin, view.margins)] if view.task.has_link else []),
        numbers(view.task.prediction, view.predictions, "model"),
    ]
    return narrate(
        key,
        values,
        [
            constant_loss_chart(view),
            prediction_chart(RowSlots(view)),
            row_grid(view, text("pictures.titles.rows"), view.all_rows, columns, focus),
        ],
        sentence=f"sentence{reason}",
        formula=f"formula{reason}",
        notes=[why("starting_prediction")],
    )


def constant_loss_chart(view: RoundView) -> Chart:
    """The loss that the table would have under each possible starting prediction."""
    start = float(view.margins.values[0])
    on_target_scale = not view.task.has_link and not view.table.target.categories
    margins = np.linspace(
        *extent(*((view.targets.values, start) if on_target_scale else (start - 2.5, start + 2.5))),
        81,
    )
    rows = thinned(
        view.all_rows, min(MOST_ROWS_IN_A_LOSS, 10 * MOST_ROWS_IN_A_LOSS // view.class_count)
    )
    by_row = view.losses(rows, np.append(margins - start, 0))
    *losses, here = np.average(by_row, axis=0, weights=view.row_weights.values[rows])
    x_label = "pictures.axes.starting_margin" if view.task.has_link else "pictures.axes.start"
    marks = [Line(margins, losses), *spot(start, here, show(start), "model", "below")]
    y_axis = number_axis(text("pictures.axes.mean_loss"), losses, margins=(0.2, 0.05))
    return Chart(
        text("pictures.titles.constant_loss"),
        number_axis(text(x_label), margins, most_ticks=5),
        [Plot(y_axis, marks)],
    )
