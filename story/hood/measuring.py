"""The steps at which the learner runs an experiment, and then sees what it found."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from boostscope.engine.approx import search_locally
from boostscope.engine.search import Search
from boostscope.experiments.systems import cache, disk, histograms, kernels, sketch, threads
from boostscope.experiments.systems.catalogue import EXPERIMENTS
from boostscope.experiments.systems.outcome import Outcome
from boostscope.experiments.systems.readings import Reading
from boostscope.story.hood import charts
from boostscope.story.hood.cache import BUFFERED
from boostscope.story.hood.columns import SORTING_A_NODE
from boostscope.story.hood.disk import PREFETCHING
from boostscope.story.hood.findings import FINDINGS, spans_of
from boostscope.story.hood.histograms import SHARDING
from boostscope.story.hood.source import Quote
from boostscope.story.panels import Chart, Panel
from boostscope.story.scene import Action, Note, Scene
from boostscope.wording import template, text

QUOTES: Mapping[str, Quote] = {
    "sorting": SORTING_A_NODE,
    "threads": Quote(Search.share_features, "for copy in", "keep_better(", ["run_parts("]),
    "timeline": Quote(threads.WatchedSearch.share_features, "def watched", "seen.append", ["job("]),
    "reads": BUFFERED,
    "blocks": Quote(cache.sum_blocks, "def job", "share(", ["share("]),
    "sparsity": Quote(kernels.search_every_row, "values = sum_column", "offer(", ["sum_column"]),
    "ranks": Quote(sketch.worst_error, "def worst_error", "return", ["return"]),
    "candidates": Quote(search_locally, "span = column_spans", "count = propose", ["propose("]),
    "bytes": replace(SHARDING, lit=["bytes_sent"]),
    "subtraction": Quote(histograms.NeverSubtracts.find_splits, "def find", "super()", ['"slot"']),
    "memory": Quote(disk.peak_of, "tracemalloc.start", "tracemalloc.stop", ["get_traced_memory"]),
    "streaming": PREFETCHING,
}
UNTIMED = ("ranks", "candidates", "bytes", "memory")


@dataclass(frozen=True)
class Attempt:
    """The visitor's latest run of an experiment."""

    readings: tuple[Reading, ...] = ()
    is_running: bool = False
    was_stopped: bool = False
    failure: str = ""


def experiment_behind(step: str) -> str:
    """The timeline is a second view of the experiment on threads."""
    return "threads" if step == "timeline" else step


def chart_of(step: str, outcome: Outcome) -> Chart:
    points = outcome.experiment.points
    if step == "timeline":
        return charts.timeline(spans_of(outcome), points[-1])
    return (charts.curves if len(points) > 1 else charts.bars)(step, outcome)


def measuring_scene(step: str, attempt: Attempt) -> Scene:
    name = experiment_behind(step)
    experiment, key = EXPERIMENTS[name], f"hood_experiments.{step}"
    outcome = Outcome(experiment, attempt.readings)
    values = {size: f"{number:,}" for size, number in experiment.sizes.items()}
    values |= {"repeats": str(experiment.repeats), "failure": attempt.failure}
    values |= {"done": str(len(attempt.readings)), "total": str(experiment.total)}
    sentence, formula, gloss = f"{key}.ask", f"{key}.question", f"hood_experiments.{name}.setup"
    remarks: dict[tuple[str, float], str] = {}
    if attempt.is_running:
        sentence = "hood.running"
    elif attempt.failure:
        sentence = "hood.failed"
    elif not outcome.agrees:
        sentence = "hood.disagrees"
    elif outcome.is_complete:
        finding = FINDINGS[step](outcome)
        sentence, gloss = f"{key}.{finding.sentence}", f"{key}.{finding.gloss}"
        formula, remarks = f"{key}.formula", finding.remarks
        values |= finding.values
    elif attempt.was_stopped:
        sentence = "hood.stopped"
    label = text("hood.run_again" if attempt.readings else "hood.run")
    start = Action(label, request=f"do=measure&experiment={name}", is_main=True)
    method = [template(f"hood_experiments.{name}.{part}") for part in ("setup", "method")]
    if name not in UNTIMED:
        method.append(template("hood.rule"))
    panels: list[Panel] = [
        chart_of(step, outcome),
        charts.readings_grid(name, outcome, remarks),
        QUOTES[step].panel(text(f"{key}.code")),
    ]
    return Scene(
        template(sentence),
        template(formula),
        template(gloss),
        values,
        panels,
        notes=[Note(text("hood.how"), "\n\n".join(method))],
        actions=[] if attempt.is_running else [start],
    )
