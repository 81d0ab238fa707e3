"""The page "Why doesn't my number match?": one step for each confusion, on its tiny table."""

from dataclasses import replace
from functools import partial

from boostscope.datasets import Table, built_in
from boostscope.runs.links import Link, run_link
from boostscope.runs.memory import about, remembered
from boostscope.runs.position import Focus, Position
from boostscope.runs.run import Run
from boostscope.runs.settings import write_value
from boostscope.runs.trainings import round_count
from boostscope.story.chapter import Chapter, Jump, Outline
from boostscope.story.grown import model_of, tree_of
from boostscope.story.help.cases import CASES, Case, kind_of
from boostscope.story.help.facts import facts_of
from boostscope.story.numbers import show_each
from boostscope.story.panels import Cells, Grid, Tab
from boostscope.story.pictures.grids import data_grid
from boostscope.story.pictures.tree_drawing import draw_finished_tree
from boostscope.story.scene import Action, Scene, Step, narrate, visit
from boostscope.story.walkthrough import chapter_at
from boostscope.wording import messages_in, text

OWN_PARAMETERS = ()


def trees_on_offer(case: Case) -> list[tuple[str, Run, int]]:
    """A label, a run and a round: each round of one run, or the first round of two."""
    runs = case.runs
    if case.variant:
        (name,) = case.variant
        return [(f"{name} = {write_value(run[name])}", run, 1) for run in runs]
    rounds = range(1, round_count(runs[0]) + 1)
    return [(text("labels.tree.numbered", number=number), runs[0], number) for number in rounds]


def place_of(case: Case, run: Run, round_number: int) -> str:
    """The walkthrough's step at which the case bites, or else the start of the round."""
    chapter = chapter_at(run, Position(round_number))
    kinds = [kind_of(step) for step in chapter.steps]
    return chapter.places[next((kinds.index(kind) for kind in case.steps if kind in kinds), 0)]


class PitfallsChapter(Chapter):
    # The list of questions leads to any step.
    comes_whole = True

    def __init__(self, table: Table) -> None:
        steps = [
            Step(case.group, name, partial(self.example, name)) for name, case in CASES.items()
        ]
        super().__init__(Run.of(table), 1, 1, steps)

    def locate(self, position: Position) -> int:
        return (
            list(CASES).index(position.step) if position.step in CASES else super().locate(position)
        )

    def questions(self, chosen: str) -> Grid:
        return Grid(
            text("pitfalls.titles.questions"),
            [Cells("", [text(f"pitfalls.{name}.short") for name in CASES])],
            role=["chosen" if name == chosen else "ink" for name in CASES],
            place=self.places,
        )

    def example(self, name: str, focus: Focus) -> Scene:
        case = CASES[name]
        offered = trees_on_offer(case)
        shown = min(focus.candidate or 0, len(offered) - 1)
        _, run, round_number = offered[shown]
        view = tree_of(run, round_number)
        tabs = [Tab(tree[0], f"candidate={at}", at == shown) for at, tree in enumerate(offered)]
        tree = draw_finished_tree(view)
        tree = replace(tree, title=text("pitfalls.titles.tree"), tabs=tabs if tabs[1:] else ())
        rows = data_grid(view, Focus())
        predicted = model_of(run).predict(view.rows.X, rounds=round_number)
        first_class = predicted.reshape(len(view.rows), -1)[:, 0]
        after = Cells(text("pitfalls.titles.after"), show_each(first_class))
        rows = replace(rows, columns=[*rows.columns, after])

        first, *others = map(facts_of, case.runs)
        values = first | {f"other_{fact}": value for run in others for fact, value in run.items()}
        scene = narrate(f"pitfalls.{name}", values, [self.questions(name), tree, rows])
        scene.sentence = f"**{text(f'pitfalls.{name}.question')}** {scene.sentence}"
        request = visit("walkthrough", f"{run_link(run)}&{place_of(case, run, round_number)}")
        scene.actions = [Action(text("pitfalls.open"), request=request, is_main=True)]
        return scene

    def outline(self) -> Outline:
        groups = dict.fromkeys(step.stage for step in self.steps)
        return Outline(
            id="pitfalls",
            title=text("pitfalls.titles.page"),
            steps=self.step_entries(),
            stages=[
                Jump(text(f"pitfalls.groups.{group}"), Position(stage=group).query, name=group)
                for group in groups
            ],
            labels=messages_in("player")
            | {"rounds": "", "scrubber": text("pitfalls.titles.questions")},
            preamble=tree_of(self.run).preamble,
        )


@remembered(about())
def the_chapter(table: Table) -> PitfallsChapter:
    return PitfallsChapter(table)


def open_chapter(_: Link) -> Chapter:
    """The link's own run only passes through, on its way to the next page."""
    return the_chapter(built_in("tiny-scores"))
