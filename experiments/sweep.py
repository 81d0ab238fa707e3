"""Tries every combination of the values of one or two settings, by cross-validation."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from itertools import product

from boostscope.experiments.validation import Folds, Recipe, Score, measured
from boostscope.problem import Problem
from boostscope.runs.run import Run
from boostscope.runs.settings import PAGE_SETTINGS, read_value, write_value
from boostscope.runs.trainings import engine_data

MOST_VALUES = 8
# The settings that can be swept, with the values that are tried unless others are given. The
# loss's own settings are not among them: changing one would change what the metric measures.
USUAL_VALUES: dict[str, tuple[float, ...]] = {
    "max_depth": (1, 2, 3, 4, 6),
    "eta": (0.03, 0.1, 0.3, 0.6, 1),
    "rounds": (5, 10, 20, 50, 100),
    "reg_lambda": (0, 0.1, 1, 10, 100),
    "gamma": (0, 0.3, 1, 3, 10),
    "min_child_weight": (0, 1, 3, 10, 30),
    "reg_alpha": (0, 0.1, 1, 3, 10),
    "subsample": (0.3, 0.5, 0.7, 0.9, 1),
    "colsample_bytree": (0.3, 0.5, 0.7, 0.9, 1),
    "max_bin": (4, 8, 16, 64, 256),
    "max_leaves": (2, 4, 8, 16, 32),
    "rate_drop": (0, 0.05, 0.1, 0.3, 0.5),
}


@dataclass(frozen=True)
class Range:
    """A setting, and the values to try."""

    name: str
    values: tuple[float, ...]

    @staticmethod
    def of(name: str, written: Sequence[str] = ()) -> "Range":
        if name not in USUAL_VALUES:
            raise Problem("model_jobs.problems.cannot_sweep", name=name)
        if len(written) > MOST_VALUES:
            raise Problem("model_jobs.problems.many_values", name=name, limit=MOST_VALUES)
        words = written or [write_value(value) for value in USUAL_VALUES[name]]
        values = [read_value(name, word, PAGE_SETTINGS)[name] for word in words]
        numbers = {value for value in values if isinstance(value, int | float)}
        return Range(name, tuple(sorted(numbers)) or USUAL_VALUES[name])

    @staticmethod
    def read(written: str) -> "Range":
        """From a link's `max_depth:1,2,3`."""
        name, _, values = written.partition(":")
        return Range.of(name, values.split(",") if values else ())

    @property
    def written(self) -> str:
        return f"{self.name}:{','.join(map(write_value, self.values))}"


def sweepable(run: Run) -> list[str]:
    return [name for name in USUAL_VALUES if run.applies(name)]


def combinations(ranges: Sequence[Range]) -> list[dict[str, float]]:
    """The last range changes fastest."""
    names = [each.name for each in ranges]
    choices = product(*(each.values for each in ranges))
    return [dict(zip(names, values, strict=True)) for values in choices]


def recipes_for(run: Run, ranges: Sequence[Range]) -> list[Recipe]:
    return [Recipe.of(run.changed(values)) for values in combinations(ranges)]


def sweep(folds: Folds, recipes: Sequence[Recipe]) -> Generator[Score, None, None]:
    """Each recipe's score in each fold. A fold's columns are sorted once for all recipes."""
    weights = recipes[0].sample_weights
    parts = [(engine_data(training, weights), left_out) for training, left_out in folds]
    for recipe, (data, left_out) in product(recipes, parts):
        try:
            yield measured(recipe.trained_on(data), left_out)
        except Problem as problem:
            yield problem
