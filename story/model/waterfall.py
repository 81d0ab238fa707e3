"""A sum drawn as a waterfall, and the last step from a margin to a prediction."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from boostscope.experiments.selection import strongest_first
from boostscope.story.model.case import Case
from boostscope.story.model.view import View
from boostscope.story.numbers import show, show_signed
from boostscope.story.panels import Boxes, Chart, Labels, Mark, Plot, Points, Segments, Side
from boostscope.story.pictures.axes import number_axis, slot_axis
from boostscope.story.round_view import Values
from boostscope.wording import template, text

MOST_PARTS = 10


@dataclass(frozen=True)
class Part:
    name: str
    amount: float
    place: str = ""
    is_chosen: bool = False


def waterfall(
    view: View, title: str, start: Part, parts: Sequence[Part], answer: dict[str, str]
) -> Chart:
    """`answer` has the values of `outcome`, whose margin the parts add up to."""
    ends = start.amount + np.cumsum([0, *(part.amount for part in parts)])
    names = [start.name, *(part.name for part in parts), view.values["margin"]]
    slots, y = np.arange(1, len(parts) + 1), slot_axis(names, downward=True)
    x = number_axis(view.values["margin"], ends, margins=(0.05, 0.36), most_ticks=6)
    half, last = min(0.34, 0.05 * len(names)), len(names) - 1
    roles = [
        "chosen" if part.is_chosen else "model" if part.amount > 0 else "muted" for part in parts
    ]
    bars = Boxes(ends[:-1], slots - half, ends[1:], slots + half, role=roles)
    bars.place = [part.place for part in parts]
    written = [show(start.amount), *(show_signed(part.amount) for part in parts), answer["m"]]
    total = ends[-1]
    if view.subject.link != "none":
        written[-1] += f" → {view.subject.task.prediction} = {answer['p']}"
    sides: list[Side] = ["after"] * len(names)
    if total > np.mean(x.domain):
        sides[-1] = "before"
    marks: list[Mark] = [
        Segments(ends, np.arange(last), ends, np.arange(last) + 1, role="muted", shape="thin"),
        bars,
        Points([start.amount, total], [0, last], radius=5),
        Labels(
            [start.amount, *np.maximum(ends[:-1], ends[1:]), total],
            np.arange(len(names)),
            written,
            sides,
            role=["ink", *roles, "ink"],
        ),
    ]
    return Chart(title, x, [Plot(y, marks)], text("model.row.rounded"))


def feature_parts(view: View, amounts: Values) -> list[Part]:
    """The largest amounts by name, and the rest together."""
    names, order = view.subject.feature_names, strongest_first(np.abs(amounts))
    shown = order if len(order) <= MOST_PARTS + 1 else order[:MOST_PARTS]
    parts = [Part(names[at], float(amounts[at])) for at in shown]
    if len(rest := order[len(shown) :]):
        parts.append(Part(text("model.row.others", count=len(rest)), float(amounts[rest].sum())))
    return parts


def outcome(view: View, case: Case) -> tuple[dict[str, str], str, str]:
    """The model's answer for the row: values, a sentence, and the end of a formula."""
    subject, model = view.subject, view.subject.model
    margins = model.predict(case.X, output_margin=True).reshape(-1)
    predictions = model.objective.predict(margins)
    values = view.values | {
        "row": case.label,
        "m": show(margins[view.class_index]),
        "p": show(predictions[view.class_index]),
        "likeliest": subject.class_name(int(predictions.argmax())),
        "powers": show(np.exp(np.minimum(margins, 700), dtype=np.float64).sum()),
    }
    kind = "margin" if subject.link == "none" and not view.is_plain else subject.link
    if subject.objective == "binary:hinge":
        values["p"], kind = show(model.predict(case.X)[0]), "hinge"
    elif kind == "sigmoid" and not subject.table.target.categories:
        kind = "share"
    is_likeliest = kind == "softmax" and predictions.argmax() == view.class_index
    answer = template(f"model.answers.{'likeliest' if is_likeliest else kind}")
    return values, answer, template(f"model.links.{kind}")
