"""The walkthrough: a chapter for each tree, or for each round of the linear booster."""

from functools import cached_property

from boostscope import engine
from boostscope.runs.links import Link
from boostscope.runs.memory import about, remembered
from boostscope.runs.position import Focus, Position
from boostscope.runs.run import Run
from boostscope.runs.trainings import round_count, trained
from boostscope.story.chapter import Chapter, Outline
from boostscope.story.help.cases import mismatch_notes
from boostscope.story.model import COLUMNS, MODEL
from boostscope.story.outline import outline_of
from boostscope.story.panels import Panel
from boostscope.story.pictures.marks import MOST_POINTS
from boostscope.story.pictures.tree_drawing import draw_tree
from boostscope.story.scene import Scene
from boostscope.story.stages import (
    coordinates,
    dart,
    gradients,
    leaves,
    prune,
    residuals,
    splits,
    start,
    table_edits,
    update,
)
from boostscope.story.stages.coordinates import LinearView
from boostscope.story.tree_view import TreeView

# A model from elsewhere that the run is to replay, and whether its columns go by their order.
OWN_PARAMETERS = (MODEL, COLUMNS)
TREE_STAGES = (start, dart, residuals, gradients, splits, prune, leaves, update)
LINEAR_STAGES = (start, residuals, gradients, coordinates, update)


def view_of(run: Run, round_index: int, class_index: int) -> TreeView | LinearView:
    if run.params.booster == "gblinear":
        return LinearView(run, engine.LinearReplay(trained(run), round_index, class_index))
    return TreeView(run, engine.Replay(trained(run), round_index, class_index))


class WalkthroughChapter(Chapter):
    def __init__(self, run: Run, round_number: int, class_number: int) -> None:
        self.view = view_of(run, round_number - 1, class_number - 1)
        stages = TREE_STAGES if isinstance(self.view, TreeView) else LINEAR_STAGES
        steps = [step for stage in stages for step in stage.steps(self.view)]
        super().__init__(run, round_number, class_number, steps)
        if len(self.view.rows) <= MOST_POINTS:
            self.few_rows = range(len(self.view.rows))

    @cached_property
    def model_panel(self) -> Panel:
        if isinstance(self.view, TreeView):
            return draw_tree(self.view, self.steps, self.places)
        return coordinates.coefficient_bars(self.view)

    def scene(self, index: int, focus: Focus | None = None) -> Scene:
        scene = super().scene(index, focus)
        scene.notes = [*scene.notes, *mismatch_notes(self.run, self.steps[index])]
        if self.run.edits:
            table_edits.add_undo(self.view, scene, focus or Focus())
        return scene

    def outline(self) -> Outline:
        return outline_of(self, self.view)

    def row_paths(self, rows: list[int]) -> list[str]:
        view = self.view
        if not isinstance(view, TreeView):
            return super().row_paths(rows)
        return [view.paths[tip] for tip in view.tip_of_row[rows].tolist()]


@remembered(about(kilobytes=400, a_row=200, a_cell=200))
def numbered_chapter(run: Run, round_number: int, class_number: int) -> WalkthroughChapter:
    return WalkthroughChapter(run, round_number, class_number)


def chapter_at(run: Run, position: Position) -> WalkthroughChapter:
    """The chapter of a position, or the last one if the run is shorter."""
    classes = trained(run).model.class_count
    return numbered_chapter(
        run, min(position.round, round_count(run)), min(position.class_number, classes)
    )


def open_chapter(link: Link) -> Chapter:
    chapter = chapter_at(link.run, link.position)
    if MODEL in link.own:
        # Imported here so that the first screen does not wait for it.
        from boostscope.story.model.replayed import beside_its_model

        return beside_its_model(chapter, link)
    return chapter
