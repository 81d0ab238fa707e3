"""A classifier's confusion matrix and ROC curve. Every row counts once, whatever its weight."""

import numpy as np
from numpy.typing import NDArray

from boostscope.runs.position import Focus
from boostscope.story.model.panels import Matrix, Tile
from boostscope.story.model.subject import margins_of
from boostscope.story.model.view import View, explained
from boostscope.story.numbers import show
from boostscope.story.panels import Boxes, Chart, Line, Mark, Plot, Segments, Tab
from boostscope.story.pictures.axes import number_axis
from boostscope.story.pictures.marks import spot, thinned
from boostscope.story.round_view import Indices, Values
from boostscope.story.scene import Scene
from boostscope.wording import template, text

Marked = NDArray[np.bool_]
CUT_OFFS_IN_PER_CENT = (10, 30, 50, 70, 90)
OUTCOMES = (("true_negatives", "false_positives"), ("false_negatives", "true_positives"))
MOST_CLASSES = 8
BINS = 20


def roc_curve(is_class: Marked, scores: Values) -> tuple[Values, Values]:
    """The shares of other rows and of the class's rows above each cut-off, from the highest."""
    levels = np.unique(-scores, return_inverse=True)[1]
    counts = [np.cumsum([0, *np.bincount(levels, side)]) for side in (~is_class, is_class)]
    return counts[0] / counts[0][-1], counts[1] / counts[1][-1]


def roc_chart(
    view: View, is_class: Marked, scores: Values, called: Marked | None = None
) -> tuple[Chart, float]:
    """The curve and its area. `called` marks the rows that are said to be of the class."""
    x, y = (
        number_axis(text(f"model.classes.{name}", **view.values), [0, 1], margins=(0.03, 0.03))
        for name in ("false_rate", "true_rate")
    )
    title = text("model.classes.titles.roc")
    guessing = text("model.classes.guessing")
    marks: list[Mark] = [Segments(0, 0, 1, 1, role="faint", shape="dashed", legend=guessing)]
    if is_class.all() or not is_class.any():
        return Chart(title, x, [Plot(y, marks)], text("model.classes.one_class")), np.nan
    false, true = roc_curve(is_class, scores)
    area, shown = float(np.trapezoid(true, false)), thinned(np.arange(len(true)))
    marks.append(Line(false[shown], true[shown], role="model", legend=f"AUC {show(area)}"))
    if called is not None:
        here = float(called[~is_class].mean()), float(called[is_class].mean())
        marks += spot(
            *here, text("model.classes.here"), "chosen", "after" if here[0] < 0.6 else "below"
        )
    return Chart(title, x, [Plot(y, marks)]), area


def confusion(names: list[str], actual: Indices, called: Indices, chosen: int) -> Matrix:
    pairs = np.bincount(actual * len(names) + called, minlength=len(names) ** 2)
    counts, caption = pairs.reshape(len(names), -1), text("model.classes.diagonal")
    if len(names) > MOST_CLASSES:
        # The chosen class, and those that it is most often confused with.
        closeness = np.where(
            np.arange(len(names)) == chosen, np.inf, counts[chosen] + counts[:, chosen]
        )
        kept = np.sort(np.argsort(-closeness, kind="stable")[:MOST_CLASSES])
        caption = text("model.classes.some", shown=len(kept), total=len(names), name=names[chosen])
        counts, names = counts[np.ix_(kept, kept)], [names[at] for at in kept]

    def tile(row: int, column: int) -> Tile:
        count = int(counts[row, column])
        note = text(f"model.classes.{OUTCOMES[row][column]}") if len(names) == 2 else ""
        spoken = text("model.classes.cell", actual=names[row], called=names[column], count=count)
        role = "model" if row == column else "ink"
        return Tile(f"{count:,}", note, count / max(1, int(counts.max())), role, spoken=spoken)

    slots = range(len(names))
    tiles = [[tile(row, column) for column in slots] for row in slots]
    labels = text("model.classes.actual"), text("model.quality.predicted")
    title = text("model.classes.titles.confusion")
    return Matrix(title, labels[0], names, labels[1], names, tiles, caption)


def probability_chart(view: View, is_class: Marked, p: Values, cut_off: float | None) -> Chart:
    edges, plots = np.linspace(0, 1, BINS + 1), []
    for among, key in ((is_class, "of_class"), (~is_class, "of_others")):
        counts = np.histogram(p[among], edges)[0]
        y = number_axis(
            text("labels.rows"),
            [0, 1, int(counts.max())],
            margins=(0, 0.1),
            most_ticks=4,
            whole=True,
        )
        filled = np.flatnonzero(counts)
        bars = Boxes(edges[filled] + 0.003, 0 * filled, edges[filled + 1] - 0.003, counts[filled])
        bars.shape = "" if key == "of_class" else "soft"
        bars.legend = text(f"model.classes.{key}", **view.values)
        marks: list[Mark] = [bars]
        if cut_off is not None:
            marks.append(Segments(cut_off, 0, cut_off, y.domain[1], role="chosen", shape="dashed"))
        plots.append(Plot(y, marks, 0.5))
    x = number_axis(text("model.classes.probability", **view.values), [0, 1], margins=(0.02, 0.02))
    return Chart(text("model.classes.titles.spread"), x, plots)


def scene(view: View, part: str, values: dict[str, str], focus: Focus) -> Scene:
    subject = view.subject
    actual, names = subject.parts[part].y.astype(np.intp), list(subject.table.target.categories)
    probabilities = subject.model.objective.predict(margins_of(subject, part)).astype(np.float64)
    p, cut_off = probabilities[:, view.class_index], None
    if subject.model.class_count > 1:
        code, called = view.class_index, probabilities.argmax(axis=1)
    else:
        per_cent = focus.candidate if focus.candidate in CUT_OFFS_IN_PER_CENT else 50
        code, cut_off = 1, per_cent / 100
        called = (p > cut_off).astype(np.intp)
    matrix = confusion(names, actual, called, code)
    if cut_off is not None:
        values["cut_off"] = str(cut_off)
        matrix.tabs = [
            Tab(f"{'p > ' * (at == 10)}{at / 100}", f"candidate={at}", at == per_cent)
            for at in CUT_OFFS_IN_PER_CENT
        ]
    is_class, is_called = actual == code, called == code
    curve, area = roc_chart(view, is_class, p, None if cut_off is None else is_called)
    hits, right = int((is_class & is_called).sum()), int((actual == called).sum())
    fractions = {
        "accuracy": (right, len(actual)),
        "recall": (hits, int(is_class.sum())),
        "precision": (hits, int(is_called.sum())),
    }
    values |= {"auc": show(area), "right": str(right), "hits": str(hits)}
    terms, glosses = [], []
    for name, (count, total) in fractions.items():
        if total:
            values |= {name: show(count / total), f"{name}_of": str(total)}
            values[f"{name}_name"] = text(f"model.classes.{name}")
            terms.append(template(f"model.classes.formula_{name}"))
        if name != "accuracy":
            glosses.append(template(f"model.classes.{'about' if total else 'no'}_{name}"))
    return Scene(
        template(f"model.classes.{'sentence_many' if cut_off is None else 'sentence'}"),
        r" \qquad ".join(terms),
        " ".join(glosses),
        values,
        [matrix, curve, probability_chart(view, is_class, p, cut_off)],
        notes=[explained("model.roc")],
    )
