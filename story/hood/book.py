"""Under the hood is one chapter, with a stage for each idea: its picture, then its experiments."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial

from boostscope.datasets import Table, built_in
from boostscope.experiments.systems.catalogue import EXPERIMENTS
from boostscope.experiments.worker import WORKER, Job
from boostscope.runs.links import Link
from boostscope.runs.memory import about, remembered
from boostscope.runs.position import Focus, Position
from boostscope.runs.run import Run
from boostscope.story.chapter import Chapter, Jump, Outline
from boostscope.story.hood import cache, columns, disk, histograms, sketch, sparsity, threads
from boostscope.story.hood.dozen import Dozen, Pictures
from boostscope.story.hood.measuring import Attempt, experiment_behind, measuring_scene
from boostscope.story.notation import definitions
from boostscope.story.scene import Scene, Step
from boostscope.wording import messages_in, text

IDEAS: Mapping[str, tuple[Pictures, Sequence[str]]] = {
    "columns": (columns.PICTURES, ["sorting"]),
    "threads": (threads.PICTURES, ["threads", "timeline"]),
    "cache": (cache.PICTURES, ["reads", "blocks"]),
    "sparsity": (sparsity.PICTURES, ["sparsity"]),
    "sketch": (sketch.PICTURES, ["ranks", "candidates"]),
    "histograms": (histograms.PICTURES, ["bytes", "subtraction"]),
    "disk": (disk.PICTURES, ["memory", "streaming"]),
}
# A link holds each experiment's ticket under its name, and names the one that is still running.
RUNNING = "running"
OWN_PARAMETERS = (RUNNING, *EXPERIMENTS)
MILLISECONDS_A_STEP = 6000


def job_in(link: Link, name: str) -> Job | None:
    return WORKER.find(link.own.get(name, ""), name)


def attempt_of(job: Job | None) -> Attempt:
    if job is None:
        return Attempt()
    if not job.ended.is_set():
        return Attempt(is_running=True)
    failure = str(job.problem or "")
    return Attempt(tuple(job.results), was_stopped=job.state == "stopped", failure=failure)


class HoodChapter(Chapter):
    def __init__(self, dozen: Dozen, jobs: Mapping[str, Job]) -> None:
        self.dozen = dozen
        self.attempts = {name: attempt_of(jobs.get(name)) for name in EXPERIMENTS}
        self.tickets = tuple(
            (job.ticket, self.attempts[name].is_running) for name, job in jobs.items()
        )
        steps = []
        for idea, (pictures, measured) in IDEAS.items():
            steps += [Step(idea, name, partial(self.draw, draw)) for name, draw in pictures.items()]
            steps += [
                Step(idea, f"measure-{name}", partial(self.measure, name)) for name in measured
            ]
        super().__init__(dozen.run, 1, 1, steps)

    @property
    def key(self) -> Hashable:
        return type(self), self.run, self.tickets

    def draw(self, picture: Callable[[Dozen], Scene], _: Focus) -> Scene:
        return drawn(self.dozen, picture)

    def measure(self, step: str, _: Focus) -> Scene:
        return measuring_scene(step, self.attempts[experiment_behind(step)])

    def outline(self) -> Outline:
        return Outline(
            id="hood",
            title=text("hood.title"),
            steps=self.step_entries(),
            stages=[
                Jump(
                    f"{number} {text(f'hood.ideas.{idea}')}", Position(stage=idea).query, name=idea
                )
                for number, idea in enumerate(IDEAS, start=1)
            ],
            labels=messages_in("player")
            | {
                "rounds": "",
                **{name: text(f"hood.{name}") for name in ("scrubber", "pace_stage", "pace_tree")},
            },
            preamble=definitions(self.dozen.notation.macros),
            milliseconds_a_step=MILLISECONDS_A_STEP,
        )


@remembered(about(kilobytes=16))
def dozen_of(table: Table, notation: str) -> Dozen:
    return Dozen(Run.of(table).changed({"notation": notation}))


@remembered(about(kilobytes=32))
def before_any_experiment(dozen: Dozen) -> HoodChapter:
    return HoodChapter(dozen, {})


@remembered(about(kilobytes=64))
def drawn(dozen: Dozen, picture: Callable[[Dozen], Scene]) -> Scene:
    """Every experiment makes a new chapter. Drawing its pictures again would disturb the timing."""
    return picture(dozen)


def open_chapter(link: Link) -> Chapter:
    """Of the link's run, only the notation matters here. The rest travels on to the other pages."""
    jobs = {name: job for name in EXPERIMENTS if (job := job_in(link, name))}
    dozen = dozen_of(built_in("students"), link.run.notation)
    return HoodChapter(dozen, jobs) if jobs else before_any_experiment(dozen)
