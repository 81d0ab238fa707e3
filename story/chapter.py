"""A chapter is a list of named steps that the player can go through, and its outline."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from boostscope.runs.position import LAST, Focus, Position
from boostscope.runs.run import Run
from boostscope.story.panels import Panel
from boostscope.story.scene import Scene, Step


@dataclass(frozen=True)
class Jump:
    label: str
    place: str
    active: bool = False
    name: str = ""


@dataclass(frozen=True)
class StepEntry:
    place: str
    stage: str
    node: str
    name: str
    # At the pace of a stage, the player stops only on these.
    ends_stage: bool


@dataclass(frozen=True, kw_only=True)
class Outline:
    id: str
    round: int = 1
    class_number: int = 1
    title: str
    steps: list[StepEntry]
    stages: list[Jump]
    classes: Sequence[Jump] = ()
    rounds: Sequence[Jump] = ()
    before: str | None = None
    # Where Next leads from the last step, at each pace.
    after: dict[str, str] | None = None
    one_more: str | None = None
    labels: dict[str, str]
    # TeX definitions that go before every formula.
    preamble: str
    # How long Play stays on a step, where there is less to read than in the walkthrough.
    milliseconds_a_step: int | None = None


class Chapter(ABC):
    most_steps_a_batch = 16
    # Whether reading ahead brings all of its steps at once.
    comes_whole = False
    # If its table is short: all rows, whose paths then travel once, along with the outline.
    few_rows = range(0)

    def __init__(
        self, run: Run, round_number: int, class_number: int, steps: Sequence[Step]
    ) -> None:
        self.run = run
        self.round = round_number
        self.class_number = class_number
        self.steps = steps
        self.places = [
            Position(round_number, class_number, step.stage, step.node, step.name).query
            for step in steps
        ]

    @property
    def key(self) -> Hashable:
        """All that its scenes depend on. They are cached under it."""
        return type(self), self.run, self.round, self.class_number

    @abstractmethod
    def outline(self) -> Outline: ...

    @property
    def model_panel(self) -> Panel:
        """What `THE_MODEL` stands for, in a chapter whose scenes use it."""
        raise NotImplementedError

    def row_paths(self, rows: list[int]) -> list[str]:
        """Where each row ends up, so that pointing at a row lights its nodes and back."""
        return [""] * len(rows)

    def step_entries(self) -> list[StepEntry]:
        following = [*(step.stage for step in self.steps[1:]), None]
        return [
            StepEntry(place, step.stage, step.node, step.name, step.stage != next_stage)
            for place, step, next_stage in zip(self.places, self.steps, following, strict=True)
        ]

    def batch_from(self, index: int, wished: int) -> tuple[int, int]:
        """The first step and the number of steps to send to a player that reads ahead."""
        if self.comes_whole:
            return 0, len(self.steps)
        return index, min(wished, self.most_steps_a_batch, len(self.steps) - index)

    def scene(self, index: int, focus: Focus | None = None) -> Scene:
        return self.steps[index].build(focus or Focus())

    def panels(self, scene: Scene) -> list[Panel]:
        return [self.model_panel if isinstance(panel, str) else panel for panel in scene.panels]

    def locate(self, position: Position) -> int:
        """The step at a position or, where new settings have removed it, the nearest one."""
        if position.step and (place := position.query) in self.places:
            return self.places.index(place)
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
