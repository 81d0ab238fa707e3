"""A sweep or a selection as a job for the worker."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from boostscope.experiments.selection import MOST_THRESHOLDS, select
from boostscope.experiments.sweep import Range, recipes_for, sweep
from boostscope.experiments.validation import Folds, Recipe, folds_for
from boostscope.experiments.worker_process import Work
from boostscope.runs.links import run_query
from boostscope.runs.run import Run


@dataclass(frozen=True)
class Setup:
    """A job's first result. There can be fewer folds than were asked for, and fewer rows."""

    folds: int
    rows: int


def after_setup(
    folds: Folds, work: Callable[[Folds], Generator[object, None, None]]
) -> Generator[object, None, None]:
    yield Setup(folds.count, len(folds.rows))
    yield from work(folds)


def fingerprint(run: Run, left_aside: Sequence[str], *more: object) -> str:
    """All that the scores depend on. Adopting a result changes only what is left aside."""
    row_edits = tuple(edit for edit in run.edits if edit not in run.node_edits)
    query = run_query(replace(run, edits=row_edits, early_stopping_rounds=0, notation="library"))
    return repr(([pair for pair in query.items() if pair[0] not in left_aside], *more))


@dataclass(frozen=True)
class SweepPlan:
    run: Run
    ranges: tuple[Range, ...]
    folds: int

    @property
    def subject(self) -> str:
        return fingerprint(self.run, [each.name for each in self.ranges], self.ranges, self.folds)

    def work(self) -> tuple[Work, int]:
        """The work, and how many trainings it takes. Raises a Problem if it is too much."""
        recipes = recipes_for(self.run, self.ranges)
        folds = folds_for(self.run, recipes, self.folds)
        total = len(recipes) * folds.count
        return partial(after_setup, folds, partial(sweep, recipes=recipes)), total


@dataclass(frozen=True)
class SelectionPlan:
    run: Run
    kind: str
    folds: int

    @property
    def subject(self) -> str:
        return fingerprint(self.run, (), self.kind, self.folds)

    def work(self) -> tuple[Work, int]:
        """The work, and the most trainings that it can take."""
        recipe, sizes = Recipe.of(self.run), min(len(self.run.table.features), MOST_THRESHOLDS)
        folds = folds_for(self.run, [recipe] * sizes, self.folds)
        work = partial(select, recipe=recipe, kind=self.kind)
        return partial(after_setup, folds, work), 1 + sizes * folds.count
