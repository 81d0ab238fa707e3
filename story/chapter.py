"""A chapter is the steps of one tree, in order."""

from functools import cached_property, lru_cache

from boostscope.runs.position import LAST, Focus, Position
from boostscope.runs.run import Run
from boostscope.runs.trainings import trained
from boostscope.story.panels import Panel, TreeDrawing
from boostscope.story.pictures.tree_drawing import draw_tree
from boostscope.story.scene import Scene, Step
from boostscope.story.stages import gradients, leaves, prune, residuals, splits, start, update
from boostscope.story.tree_view import TreeView

STAGES = (start, residuals, gradients, splits, prune, leaves, update)


class Chapter:
    def __init__(self, run: Run, round_number: int, class_number: int) -> None:
        self.run = run
        self.round = round_number
        self.class_number = class_number
        self.view = TreeView(run, trained(run), round_number - 1, class_number - 1)
        self.steps: list[Step] = [step for stage in STAGES for step in stage.steps(self.view)]
        self.places = [
            Position(round_number, class_number, step.stage, step.node, step.name).query
            for step in self.steps
        ]

    @cached_property
    def tree(self) -> TreeDrawing:
        return draw_tree(self.view, self.steps, self.places)

    def scene(self, index: int, focus: Focus | None = None) -> Scene:
        return self.steps[index].build(focus or Focus())

    def panels(self, scene: Scene) -> list[Panel]:
        return [self.tree if isinstance(panel, str) else panel for panel in scene.panels]

    def locate(self, position: Position) -> int:
        """The step at a position or, where new settings have removed it, the nearest one."""
        indices = range(len(self.steps))
        in_stage = [at for at in indices if self.steps[at].stage == position.stage] or indices
        if position.step == LAST:
            return in_stage[-1]

        def closeness(at: int) -> tuple[bool, bool, bool, int, int]:
            step = self.steps[at]
            same_node = step.node == position.node
            same_kind = step.name.split("-")[0] == position.step.split("-")[0]
            related = position.node.startswith(step.node) or step.node.startswith(position.node)
            distance = abs(len(step.node) - len(position.node))
            is_exact = same_node and step.name == position.step
            return is_exact, related and same_kind and same_node, related, -distance, same_kind

        return max(in_stage, key=closeness) if position.stage else 0

    def has(self, position: Position) -> bool:
        """Whether everything that the position names exists here."""
        step = self.steps[self.locate(position)]
        return (
            (position.round, position.class_number) == (self.round, self.class_number)
            and position.stage in ("", step.stage)
            and position.node in ("", step.node)
            and position.step in ("", LAST, step.name)
        )


@lru_cache(maxsize=48)
def numbered_chapter(run: Run, round_number: int, class_number: int) -> Chapter:
    return Chapter(run, round_number, class_number)


def chapter_at(run: Run, position: Position) -> Chapter:
    """The chapter of a position, or the last one if the run is shorter."""
    classes = trained(run).model.trees_per_round
    return numbered_chapter(run, min(position.round, run.rounds), min(position.class_number, classes))
