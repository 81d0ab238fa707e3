"""Small pictures of choosing features and settings by cross-validation."""

from collections.abc import Sequence

from boostscope.experiments.selection import Thresholds, select
from boostscope.experiments.sweep import Range, recipes_for, sweep
from boostscope.experiments.validation import (
    USUAL_FOLDS,
    Recipe,
    Score,
    best_of,
    folds_for,
    metric_of,
    outcomes_of,
)
from boostscope.runs.memory import about, remembered
from boostscope.runs.run import Run
from boostscope.story.lessons.evaluation import Values
from boostscope.story.numbers import show, show_setting
from boostscope.story.panels import Chart, Line, Plot, Points
from boostscope.story.pictures.axes import number_axis
from boostscope.story.pictures.marks import spot
from boostscope.wording import text


def validation_curve(
    run: Run, label: str, tried: Sequence[float], scores: Sequence[Score], folds: int
) -> tuple[Chart, Values]:
    outcomes, metric = outcomes_of(scores, folds), metric_of(run)
    if problems := [outcome.problem for outcome in outcomes if outcome.problem]:
        raise problems[0]
    means, best = [outcome.mean for outcome in outcomes], best_of(outcomes, metric) or 0
    name = text(f"metrics.{metric}.name")
    marks = [
        Line(tried, means),
        Points(tried, means),
        *spot(tried[best], means[best], show(means[best]), "chosen", "below"),
    ]
    chart = Chart(
        text("lessons.titles.validation", metric=name, folds=folds),
        number_axis(label, tried, whole=True),
        [Plot(number_axis(name, means, margins=(0.2, 0.08)), marks)],
    )
    return chart, {
        "folds": str(folds),
        "best_tried": show_setting(tried[best]),
        "best_mean": show(means[best]),
        **{f"mean_at_{value:g}": show(mean) for value, mean in zip(tried, means, strict=True)},
    }


@remembered(about())
def selection(run: Run) -> tuple[Chart, Values]:
    recipe = Recipe.of(run)
    folds = folds_for(run, [recipe] * len(run.table.features), USUAL_FOLDS)
    thresholds, *results = select(folds, recipe, "gain")
    assert isinstance(thresholds, Thresholds)
    scores = [score for score in results if not isinstance(score, Thresholds)]
    label = text("lessons.axes.kept")
    return validation_curve(run, label, thresholds.sizes, scores, folds.count)


@remembered(about())
def tuning(run: Run) -> tuple[Chart, Values]:
    depths = Range.of("max_depth")
    recipes = recipes_for(run, [depths])
    folds = folds_for(run, recipes, USUAL_FOLDS)
    scores = list(sweep(folds, recipes))
    return validation_curve(run, text("lessons.axes.depth"), depths.values, scores, folds.count)
