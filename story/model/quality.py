"""How good the predictions are: on the held-out rows first, and then on the training rows."""

from functools import partial

import numpy as np

from boostscope import engine
from boostscope.engine.metrics import NDCG_DEPTH, discounted_gains
from boostscope.runs.position import Focus
from boostscope.runs.trainings import engine_data
from boostscope.story.model import classes
from boostscope.story.model.case import row_links
from boostscope.story.model.subject import margins_of
from boostscope.story.model.view import Page, View, rows_of_part
from boostscope.story.numbers import show
from boostscope.story.panels import Axis, Chart, Mark, Plot, Points, Segments
from boostscope.story.pictures.axes import number_axis
from boostscope.story.pictures.marks import level, thinned, thinning_caption
from boostscope.story.round_view import Values
from boostscope.story.scene import Action, Scene, narrate
from boostscope.wording import template, text

OTHER_PART = {"training": "held_out", "held_out": "training"}


def pages(view: View) -> list[Page]:
    parts = reversed(view.subject.parts)
    return [Page(part.replace("_", "-"), partial(scene, view, part)) for part in parts]


def scene(view: View, part: str, focus: Focus) -> Scene:
    subject, run = view.subject, view.subject.own_run
    values = view.values | {"rows": rows_of_part(part, len(subject.parts[part]))}
    if subject.task.ranks:
        built = ranking(view, part, values)
    elif not subject.table.target.categories:
        built = regression(view, part, values)
    elif subject.task.classifies:
        built = classes.scene(view, part, values, focus)
    else:
        built = ordering(view, part, values)
    if part == "training":
        is_weighted = subject.notation.has_sample_weights
        built.gloss += " " + template(f"model.quality.{'unweighted' if is_weighted else 'seen'}")
    elif run and run.early_stopping_rounds:
        built.gloss += " " + template("model.quality.flattered")
    if (other := OTHER_PART[part]) in subject.parts:
        place = view.place("quality", other.replace("_", "-"))
        built.actions = [Action(text(f"model.quality.see_{other}"), place=place)]
    return built


def predictions_of(view: View, part: str) -> Values:
    margins = margins_of(view.subject, part)[:, 0]
    return view.subject.model.objective.predict(margins).astype(np.float64)


def row_chart(
    view: View, part: str, title: str, x: Axis, y: Axis, points: tuple[Values, Values], *also: Mark
) -> Chart:
    """A dot for each row, which leads to that row's explanation."""
    rows = view.subject.parts[part]
    shown = thinned(np.arange(len(rows)))
    dots = Points(
        points[0][shown], points[1][shown], radius=6 if len(shown) < 40 else 3.5, shape="soft"
    )
    dots.request, dots.place = row_links(view, rows.names[shown].tolist(), "row")
    dots.legend = text("model.quality.dot")
    return Chart(title, x, [Plot(y, [*also, dots])], thinning_caption(len(shown), len(rows)))


def regression(view: View, part: str, values: dict[str, str]) -> Scene:
    rows = view.subject.parts[part]
    y, predicted = rows.y.astype(np.float64), predictions_of(view, part)
    residuals = y - predicted
    x = number_axis(text("model.quality.actual", **values), y, predicted)
    up = number_axis(text("model.quality.predicted"), y, predicted)
    low, high = x.domain
    perfect = Segments(low, low, high, high, role="model", shape="dashed")
    perfect.legend = text("model.quality.perfect")
    across = number_axis(up.label, predicted, most_ticks=6)
    missed = number_axis(text("labels.residual"), residuals, 0)
    squares = float(np.mean(residuals**2))
    values |= {
        "rmse": show(squares**0.5),
        "mae": show(np.abs(residuals).mean()),
    }
    titles = text("model.quality.titles.against"), text("model.quality.titles.residuals")
    zero = level(across, 0, "model")
    panels = [
        row_chart(view, part, titles[0], x, up, (y, predicted), perfect),
        row_chart(view, part, titles[1], across, missed, (predicted, residuals), zero),
    ]
    if y.min() == y.max():
        return narrate("model.regression", values, panels, formula="formula_flat", gloss="flat")
    return narrate("model.regression", values | {"r2": show(1 - squares / y.var())}, panels)


def margins_by_label(view: View, part: str) -> Chart:
    y, margins = view.subject.parts[part].y.astype(np.float64), predictions_of(view, part)
    target = view.subject.table.target
    x = number_axis(target.name, y - 0.4, y + 0.4, whole=True)
    if target.categories:
        x = Axis(x.domain, list(enumerate(target.categories)), target.name)
    spread = y + np.random.RandomState(0).uniform(-0.25, 0.25, len(y))
    up = number_axis(text("pictures.axes.margin"), margins)
    return row_chart(view, part, text("model.quality.titles.against"), x, up, (spread, margins))


def ordering(view: View, part: str, values: dict[str, str]) -> Scene:
    """Two classes under a loss whose margins are no probabilities. Their order still counts."""
    is_class = view.subject.parts[part].y == 1
    curve, auc = classes.roc_chart(view, is_class, predictions_of(view, part))
    panels = [margins_by_label(view, part), curve]
    if np.isnan(auc):
        sentence, gloss = template("model.ordering.one_class"), template("model.ordering.gloss")
        return Scene(sentence, "", gloss, values, panels)
    return narrate("model.ordering", values | {"auc": show(auc)}, panels)


def ranking(view: View, part: str, values: dict[str, str]) -> Scene:
    data, margins = engine_data(view.subject.parts[part]), predictions_of(view, part)
    starts = data.query_starts
    reached, ideal = (discounted_gains(data.y, by, starts, NDCG_DEPTH) for by in (margins, data.y))
    shares = np.sort(np.divide(reached, ideal, out=np.ones_like(ideal), where=ideal > 0))
    mean = engine.evaluate("ndcg", view.subject.model.objective, data, margins)
    shown = thinned(np.arange(len(shares)))
    x = number_axis(text("model.ranking.axis"), [0.5, len(shares) + 0.5], whole=True)
    marks = [
        level(x, mean, "model", text("model.ranking.mean")),
        Points(shown + 1, shares[shown], radius=5 if len(shown) < 60 else 2.5),
    ]
    chart = Chart(text("model.ranking.title"), x, [Plot(number_axis("NDCG", [0, 1]), marks)])
    values |= {
        "ndcg": show(mean),
        "perfect": f"{int((shares > 1 - 1e-12).sum()):,}",
        "queries": f"{len(shares):,}",
    }
    gloss = "gloss" if ideal.all() else "gloss_irrelevant"
    return narrate("model.ranking", values, [margins_by_label(view, part), chart], gloss=gloss)
