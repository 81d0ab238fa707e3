"""A linear model has no splits to count, so its importance is read from its coefficients."""

import numpy as np

from boostscope import engine
from boostscope.experiments.selection import linear_effects, strongest_first
from boostscope.runs.position import Focus
from boostscope.story.model.view import View
from boostscope.story.numbers import show, show_each
from boostscope.story.panels import Cells, Chart, Grid
from boostscope.story.pictures.grids import page_of
from boostscope.story.pictures.marks import MOST_BARS, bar_chart, thinning_caption
from boostscope.story.round_view import Values
from boostscope.story.scene import Scene, narrate
from boostscope.wording import text


def scene(view: View, model: engine.LinearModel, focus: Focus) -> Scene:
    subject, names = view.subject, view.subject.feature_names
    weights = model.coefficients[view.class_index, :-1].astype(np.float64)
    measures = {"coefficient": weights}
    if subject.parts:
        measures["effect"] = linear_effects(model, subject.table.training.X)[view.class_index]
    orders = {kind: strongest_first(np.abs(amounts)) for kind, amounts in measures.items()}
    *_, last = measures

    def chart(kind: str, amounts: Values) -> Chart:
        shown = orders[kind][:MOST_BARS].tolist()
        labels, title = [names[at] for at in shown], text(f"model.linear.{kind}")
        drawn = bar_chart(title, "", labels, amounts[shown].tolist(), ["model"] * len(shown))
        drawn.caption = thinning_caption(len(shown), len(names), "features")
        return drawn

    lines, tabs = page_of(orders[last], focus)
    columns = [Cells(text("model.words.feature"), [names[at] for at in lines])]
    columns += [
        Cells(text(f"model.linear.{kind}"), show_each(measures[kind][lines])) for kind in measures
    ]
    values = view.values | {
        "largest": names[orders["coefficient"][0]],
        "strongest": names[orders[last][0]],
        "bias": show(model.coefficients[view.class_index, -1]),
        "start": show(model.base_margin[view.class_index]),
    }
    charts = [chart(kind, amounts) for kind, amounts in measures.items()]
    grid = Grid(text("labels.stages.coordinates"), columns, tabs=tabs)
    sentence = "sentence" if np.any(measures.get("effect", 0)) else "sentence_no_rows"
    sentence = sentence if weights.any() else "sentence_zero"
    return narrate("model.linear", values, [*charts, grid], sentence=sentence)
