"""The usual confusions: the tiny run on which each shows, and the steps where it bites."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from boostscope.datasets import built_in
from boostscope.runs.run import Run
from boostscope.story.scene import Note, Step, visit
from boostscope.wording import LANGUAGE, speaking, text

Settings = Mapping[str, object]
SMALL_LEAVES = {"min_child_weight": 0.0}
HIST = {"tree_method": "hist"}


@dataclass(frozen=True)
class Case:
    group: str
    table: str
    # The walkthrough's steps, each as stage.name. The first is where the example opens.
    steps: tuple[str, ...]
    settings: Settings = field(default_factory=dict)
    # What is changed in a second run, for comparison.
    variant: Settings = field(default_factory=dict)

    @property
    def runs(self) -> list[Run]:
        run = Run.of(built_in(self.table)).changed(self.settings)
        return [run, run.changed(self.variant)] if self.variant else [run]


CASES = {
    "gain-has-no-half": Case("gains", "tiny-scores", ("splits.winner", "splits.scan")),
    "gamma-against-unhalved-gain": Case(
        "gains", "tiny-scores", ("prune.outcome", "prune.judge"), {"gamma": 300.0}, {"gamma": 451.0}
    ),
    "weak-parent-survives-gamma": Case(
        "gains",
        "tiny-habits",
        ("prune.judge", "prune.outcome"),
        {"base_score": 61.5, "max_depth": 2, "gamma": 100.0},
        HIST,
    ),
    "total-gain-is-not-loss-drop": Case(
        "gains",
        "tiny-scores",
        ("update.loss", "leaves.structure"),
        {"eta": 0.1, "reg_lambda": 0.0, "rounds": 2},
    ),
    "importance-two-apis": Case(
        "gains",
        "tiny-tutoring",
        ("splits.winner",),
        {"base_score": 62.0, "max_depth": 2, "eta": 0.5, "reg_lambda": 0.0, "rounds": 2},
    ),
    "leaf-includes-eta": Case("leaves", "tiny-scores", ("leaves.eta",), {"eta": 0.1}),
    "leaf-is-not-mean-target": Case("leaves", "tiny-scores", ("leaves.weight",), {"eta": 0.3}),
    "leaves-plus-base-score": Case(
        "leaves", "tiny-scores", ("update.move",), {"eta": 0.5, "rounds": 2}
    ),
    "early-stopping-best-or-last": Case(
        "leaves",
        "tiny-watched",
        ("update.patience",),
        {"max_depth": 2, "eta": 0.3, "reg_lambda": 0.0, "rounds": 10, "early_stopping_rounds": 2},
    ),
    "float32-threshold": Case("routes", "tiny-attendance", ("update.route", "splits.scan"), HIST),
    "missing-is-not-imputed": Case("routes", "tiny-gaps", ("splits.missing",)),
    "missing-unseen-in-training": Case("routes", "tiny-scores", ("update.route",), {}, HIST),
    "threshold-beyond-the-data": Case("routes", "tiny-absent", ("splits.winner",)),
    "default-base-score": Case(
        "classes",
        "tiny-rare",
        ("start.prediction",),
        {"base_score": None, "eta": 0.3, **SMALL_LEAVES},
        {"base_score": 0.5},
    ),
    "cover-is-hessian-sum": Case(
        "classes", "tiny-results", ("splits.leaf",), {"rounds": 2, **SMALL_LEAVES}
    ),
    "tiny-classifier-never-splits": Case(
        "classes", "tiny-separable", ("splits.stop", "splits.grown"), {"eta": 0.3}, SMALL_LEAVES
    ),
    "softmax-hessian-doubled": Case(
        "classes", "tiny-species", ("gradients.parabola",), {"eta": 0.5, **SMALL_LEAVES}
    ),
    "labels-not-zero-based": Case("names", "tiny-grades", ("start.goal",), SMALL_LEAVES),
    "non-ascii-names": Case("names", "tiny-chinese", ("start.goal",)),
    "punctuation-in-names": Case("names", "tiny-punctuation", ("start.goal",)),
}


def kind_of(step: Step) -> str:
    return f"{step.stage}.{step.name.split('-')[0]}"


@cache
def leads_from(kind: str, is_softmax: bool, language: str) -> tuple[tuple[str, str], ...]:
    with speaking(language):
        return tuple(
            (text(f"pitfalls.{name}.question"), visit("pitfalls", f"step={name}"))
            for name, case in CASES.items()
            if kind in case.steps and (is_softmax or name != "softmax-hessian-doubled")
        )


def mismatch_notes(run: Run, step: Step) -> list[Note]:
    """A note that leads to the confusions that arise at this step, if there are any."""
    leads = leads_from(kind_of(step), run.params.objective == "multi:softprob", LANGUAGE.get())
    if not leads:
        return []
    return [Note(text("pitfalls.note.question"), text("pitfalls.note.answer"), leads=leads)]
