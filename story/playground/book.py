"""The playground is one chapter, with a step for each number of trees."""

from collections.abc import Hashable
from functools import cached_property, partial

from boostscope.datasets import Table, built_in
from boostscope.datasets.shapes import SHAPES
from boostscope.runs.defaults import OBJECTIVE_BOUND
from boostscope.runs.links import Link
from boostscope.runs.memory import remembered
from boostscope.runs.position import Focus, Position
from boostscope.runs.run import Run
from boostscope.story.chapter import Chapter, Jump, Outline
from boostscope.story.numbers import show
from boostscope.story.panels import Panel
from boostscope.story.playground.captions import facts_of, formula_of, side_title
from boostscope.story.playground.filmstrip import filmstrip_panel
from boostscope.story.playground.fit import Fit
from boostscope.story.playground.losses import losses_panel
from boostscope.story.playground.pairs import pair_name
from boostscope.story.playground.sides import COMPARE, OTHER, SIDES, runs_of, side_name
from boostscope.story.playground.surface import key_panel, surface_panel
from boostscope.story.scene import Note, Scene, Step
from boostscope.wording import messages_in, template, text

OWN_PARAMETERS = (COMPARE, *OTHER)
FIRST_SHAPE = "moons"
START, FIT = "start", "fit"
# A first visit sees a fit that has taken shape and still has somewhere to go.
ROUNDS_AT_FIRST_SIGHT = 10
MILLISECONDS_A_TREE = 250


def place_after(rounds: int) -> Position:
    return Position(rounds, step=FIT) if rounds else Position(step=START)


def common_metric(runs: tuple[Run, ...]) -> str | None:
    """A run's own metric means nothing under another loss. Only curves offer several losses."""
    names = [name for name in ("objective", *OBJECTIVE_BOUND) if name != "base_score"]
    if len({tuple(run[name] for name in names) for run in runs}) == 1:
        return None
    has_classes = bool(runs[0].table.target.categories)
    usable = [run["eval_metric"] for run in runs if run["eval_metric"] not in ("loss", "mphe")]
    return next(filter(None, usable), None if has_classes else "rmse")


class PlaygroundChapter(Chapter):
    # Every step comes in one answer, so that scrubbing asks for nothing.
    comes_whole = True

    def __init__(self, runs: tuple[Run, ...]) -> None:
        self.runs, metric = runs, common_metric(runs)
        self.fits = {side: Fit(run, metric) for side, run in zip(SIDES, runs, strict=False)}
        self.first = self.fits["a"]
        self.is_comparison = len(runs) > 1
        self.pair = pair_name(runs)
        self.rounds = max(fit.rounds for fit in self.fits.values())
        self.unit = "tree" if all(fit.unit == "tree" for fit in self.fits.values()) else "round"
        self.metric_name = text(f"metrics.{self.first.metric}.name")
        counts = range(self.rounds + 1)
        steps = [Step(f"after-{n}", place_after(n).step, partial(self.after, n)) for n in counts]
        super().__init__(runs[0], 1, 1, steps)
        self.places = [place_after(count).query for count in counts]

    @property
    def key(self) -> Hashable:
        return type(self), self.runs

    def locate(self, position: Position) -> int:
        if position.step == START:
            return 0
        wanted = position.round
        if position == Position():
            # The advice on a pair speaks of the whole run.
            wanted = self.rounds if self.pair else ROUNDS_AT_FIRST_SIGHT
        return min(wanted, self.rounds)

    def has(self, position: Position) -> bool:
        return position.round <= self.rounds

    @cached_property
    def shared_panels(self) -> list[Panel]:
        titles = [self.run.table.about]
        if self.is_comparison:
            titles = list(map(side_title, SIDES, self.runs, self.runs[::-1]))
        sides = self.fits.items()
        return [
            *map(surface_panel, self.fits.values(), SIDES, titles),
            key_panel(self.first),
            *(filmstrip_panel(fit, side) for side, fit in sides),
            losses_panel(self.fits, self.metric_name, self.unit),
        ]

    @cached_property
    def gloss(self) -> str:
        if not self.is_comparison:
            weights = template("playground.gloss.dart") if self.run["booster"] == "dart" else ""
            return f"{template(f'playground.gloss.{self.first.plane.kind}')} {weights}".strip()
        facts = {
            f"{name}_{side}": fact
            for side, fit in self.fits.items()
            for name, fact in facts_of(fit).items()
        }
        return text(f"playground_pairs.{self.pair or 'own'}.advice", **facts)

    def after(self, rounds: int, _: Focus) -> Scene:
        number = "one" if rounds == 1 else "many"
        values = {
            "count": str(rounds),
            "units": text(f"labels.{self.unit}.{number}"),
            "metric": self.metric_name,
            "start": show(self.first.model.base_margin[0]),
        }
        for side, fit in self.fits.items():
            reached, frame = min(rounds, fit.rounds), fit.frame(rounds)
            values |= {f"{part}_{side}": show(curve[reached]) for part, curve in fit.curves.items()}
            values |= {
                f"round_{side}": str(reached),
                f"edges_{side}": fit.listed_edges,
                f"cells_{side}": frame.surface,
                f"dot_sizes_{side}": frame.dot_sizes,
            }
        told = "pair" if self.is_comparison else "one"
        return Scene(
            template(f"playground.sentence.{told}{'' if rounds else '_at_start'}"),
            "" if self.is_comparison else formula_of(self.first, rounds),
            self.gloss,
            values,
            self.shared_panels,
            notes=() if self.is_comparison else self.notes,
        )

    @cached_property
    def notes(self) -> list[Note]:
        return [Note(text("playground.dots.question"), template("playground.dots.answer"))]

    def landmarks(self) -> list[Jump]:
        marks = [(text("labels.stages.start"), 0)]
        for side, fit in self.fits.items():
            key = "best_of_side" if self.is_comparison else "best"
            label = text(f"playground.marks.{key}", side=side_name(side), count=fit.best_round)
            marks.append((label, fit.best_round))
        stopped = self.rounds < self.run.rounds
        end = text(f"playground.marks.{'stopped' if stopped else 'end'}", count=self.rounds)
        return [
            Jump(label, self.places[count], name=self.steps[count].stage)
            for label, count in [*marks, (end, self.rounds)]
        ]

    def outline(self) -> Outline:
        title = self.run.table.title
        if self.pair:
            title = text(f"playground_pairs.{self.pair}.title")
        return Outline(
            id="playground",
            title=title,
            steps=self.step_entries(),
            stages=self.landmarks(),
            labels=messages_in("player")
            | {"rounds": "", "scrubber": text(f"labels.{self.unit}.rounds")},
            preamble="",
            milliseconds_a_step=MILLISECONDS_A_TREE,
        )


def size_of_frames(_: Table, chapter: PlaygroundChapter) -> int:
    return sum(fit.bytes_in_all_frames for fit in chapter.fits.values())


@remembered(size_of_frames)
def chapter_of(*runs: Run) -> PlaygroundChapter:
    return PlaygroundChapter(runs)


def on_a_shape(link: Link) -> Link:
    """The link itself or, if another page's table came along with it, the first shape."""
    if link.run.table.name in SHAPES:
        return link
    return Link(Run.of(built_in(FIRST_SHAPE)).changed({"notation": link.run.notation}))


def open_chapter(link: Link) -> Chapter:
    return chapter_of(*runs_of(on_a_shape(link)))
