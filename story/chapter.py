"""A chapter is the steps of one tree, or of one round of the linear booster, in order."""

from functools import cached_property, lru_cache

from boostscope import engine
from boostscope.runs.position import LAST, Focus, Position
from boostscope.runs.run import Run
from boostscope.runs.trainings import round_count, trained
from boostscope.story.panels import Panel
from boostscope.story.pictures.tree_drawing import draw_tree
from boostscope.story.scene import Scene, Step
from boostscope.story.stages import (
    coordinates,
    dart,
    gradients,
    leaves,
    prune,
    residuals,
    splits,
    start,
    update,
)
from boostscope.story.stages.coordinates import LinearView
from boostscope.story.tree_view import TreeView

TREE_STAGES = (start, dart, residuals, gradients, splits, prune, leaves, update)
LINEAR_STAGES = (start, residuals, gradients, coordinates, update)


def view_of(run: Run, round_index: int, class_index: int) -> TreeView | LinearView:
    if run.params.booster == "gblinear":
        return LinearView(run, engine.LinearReplay(trained(run), round_index, class_index))
    return TreeView(run, engine.Replay(trained(run), round_index, class_index))


class Chapter:
    def __init__(self, run: Run, round_number: int, class_number: int) -> None:
        self.run = run
        self.round = round_number
        self.class_number = class_number
        self.view = view_of(run, round_number - 1, class_number - 1)
        stages = TREE_STAGES if isinstance(self.view, TreeView) else LINEAR_STAGES
        self.steps: list[Step] = [step for stage in stages for step in stage.steps(self.view)]
        self.places = [
            Position(round_number, class_number, step.stage, step.node, step.name).query
            for step in self.steps
        ]

    @cached_property
    def model_panel(self) -> Panel:
        if isinstance(self.view, TreeView):
            return draw_tree(self.view, self.steps, self.places)
        return coordinates.coefficient_bars(self.view)

    def scene(self, index: int, focus: Focus | None = None) -> Scene:
        return self.steps[index].build(focus or Focus())

    def panels(self, scene: Scene) -> list[Panel]:
        return [self.model_panel if isinstance(panel, str) else panel for panel in scene.panels]

    def locate(self, position: Position) -> int:
        """The step at a position or, where new settings have removed it, the nearest one."""
        indices = range(len(self.steps))
        in_stage = [at for at in indices if self.steps[at].stage == position.stage] or indices
        if position.step == LAST:
            return in_stage[-1]
        if not (position.node or position.step):
            return in_stage[0]

        def closeness(at: int) -> tuple[bool, bool, bool, int, int]:
            step = self.steps[at]
            same_node = step.node == position.node
            same_kind = step.name.split("-")[0] == position.step.split("-")[0]
            related = position.node.startswith(step.node) or step.node.startswith(position.node)
            distance = abs(len(step.node) - len(position.node))
            is_exact = same_node and step.name == position.step
            return is_exact, same_kind and same_node, related, -distance, same_kind

        return max(in_stage, key=closeness)

    def has(self, position: Position) -> bool:
        """Whether everything that the position names exists here."""
        step = self.steps[self.locate(position)]
        return (
            (position.round, position.class_number) == (self.round, self.class_number)
            and position.stage in ("", step.stage)
            and position.node in ("", step.node)
            and position.step in ("", LAST, step.name, step.name.split("-")[0])
        )


@lru_cache(maxsize=48)
def numbered_chapter(run: Run, round_number: int, class_number: int) -> Chapter:
    return Chapter(run, round_number, class_number)


def chapter_at(run: Run, position: Position) -> Chapter:
    """The chapter of a position, or the last one if the run is shorter."""
    classes = trained(run).model.class_count
    return numbered_chapter(
        run, min(position.round, round_count(run)), min(position.class_number, classes)
    )
