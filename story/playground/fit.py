"""One run's fit after each number of rounds: its surface, its gradients and its metrics."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import orjson

from boostscope.engine.compiling import Array, read_only
from boostscope.engine.nodes import G
from boostscope.runs.run import Run
from boostscope.runs.trainings import trained
from boostscope.story.grown import best_round, bytes_of_forest, can_measure, model_of
from boostscope.story.playground import pixels
from boostscope.story.playground.plane import Mesh, Values, parts_of, plane_of

# A long run gets a coarser surface, which bounds the work and the answer's size.
MOST_CELLS_IN_ALL_FRAMES = 2_000_000
MOST_CELLS_A_SIDE = 120
MOST_CELLS_OF_A_CURVE = 500
# A dot can outgrow the largest one at the start by this much.
LARGEST_DOT = 1.25


@dataclass(frozen=True)
class Frame:
    surface: str
    dot_sizes: str


class Fit:
    def __init__(self, run: Run, metric: str | None = None) -> None:
        self.run, self.plane = run, plane_of(run)
        self.training = trained(run)
        self.model = model_of(run)
        self.rounds = self.model.rounds
        self.metric = metric or self.training.metric
        if not all(can_measure(self.metric, rows) for rows in parts_of(self.plane.table)):
            self.metric = self.model.objective.default_metric
        self.is_linear = run.params.booster == "gblinear"
        self.unit = "round" if self.is_linear or self.model.class_count > 1 else "tree"
        self._frames: dict[int, Frame] = {}

    @cached_property
    def curves(self) -> dict[str, Array]:
        """The metric after 0, 1, 2... rounds."""
        return {
            part: self.training.curve(self.metric, held_out=part == "held_out")[: self.rounds + 1]
            for part in ("training", "held_out")
        }

    @cached_property
    def best_round(self) -> int:
        """The number of rounds with the best held-out metric."""
        return best_round(self.curves["held_out"], self.metric)

    @cached_property
    def splits(self) -> Array:
        nodes = self.model.forest.nodes
        splits: Array = nodes[(nodes["left"] >= 0) & ~nodes["pruned"]]
        return splits

    @property
    def leaf_count(self) -> int:
        """A tree has one leaf more than it has splits."""
        return len(self.splits) + len(self.model.trees)

    @cached_property
    def thresholds(self) -> list[Values]:
        """For each feature, the places where any tree splits it."""
        splits = self.splits
        return [
            np.unique(splits["threshold"][splits["feature"] == feature]).astype(np.float64)
            for feature in range(self.model.feature_count)
        ]

    @cached_property
    def mesh(self) -> Mesh:
        """Trees are flat between their thresholds, so cutting there draws them exactly."""
        most = MOST_CELLS_OF_A_CURVE
        if self.plane.has_classes:
            most = min(MOST_CELLS_A_SIDE, math.isqrt(MOST_CELLS_IN_ALL_FRAMES // (self.rounds + 1)))
        if self.is_linear:
            return self.plane.even_mesh(most)
        kept = [
            cuts[np.linspace(0, len(cuts) - 1, min(len(cuts), most - 1)).round().astype(np.intp)]
            for cuts in self.thresholds
        ]
        return self.plane.mesh(kept)

    @cached_property
    def listed_edges(self) -> str:
        """For each feature, where its cells begin and end, as JSON."""
        return orjson.dumps(self.mesh.edges, option=orjson.OPT_SERIALIZE_NUMPY).decode()

    @property
    def bytes_in_all_frames(self) -> int:
        """In base64, with each round's margins, its still in the filmstrip, and its trees."""
        a_frame = (2 + 4 * self.model.class_count) * (
            len(self.mesh.X) + len(self.training.data.X)
        ) + 6000
        return (self.rounds + 1) * a_frame + bytes_of_forest(self.model)

    def places(self, mesh: Mesh) -> Array:
        """The mesh's cells, and then the training rows."""
        return read_only(np.vstack([mesh.X, self.training.data.X]))

    def staged_margins(self, mesh: Mesh) -> Array:
        """After 0, 1, 2... rounds, as rounds × classes × places."""
        return np.array([staged.copy() for staged in self.model.staged_margins(self.places(mesh))])

    def additions(self, mesh: Mesh) -> Array:
        """What each round adds before any DART weight, as rounds × classes × places."""
        if self.is_linear:
            return np.diff(self.staged_margins(mesh), axis=0)
        model, X = self.model, self.places(mesh)
        added = np.zeros((len(model.trees), len(X)), np.float32)
        model.forest.add_apart(added, X, first=0, nthread=1)
        return added.reshape(self.rounds, model.class_count, len(X))

    @cached_property
    def margins(self) -> Array:
        return self.staged_margins(self.mesh)

    def frame(self, rounds: int) -> Frame:
        """A run that stopped early keeps its last frame."""
        rounds = min(rounds, self.rounds)
        if rounds not in self._frames:
            margins, cells = self.margins[rounds], len(self.mesh.X)
            self._frames[rounds] = Frame(
                self.surface(margins[:, :cells]), self.dot_sizes(margins[:, cells:].copy())
            )
        return self._frames[rounds]

    def surface(self, margins: Array) -> str:
        predictions = self.model.objective.predict(margins.T if len(margins) > 1 else margins[0])
        if self.plane.has_classes:
            return pixels.packed(pixels.likeliest_classes(predictions))
        return pixels.packed(pixels.levels(self.plane.up.shares(predictions)))

    def pulls(self, margins: Array) -> Array:
        """Each training row's |g|. Among several classes, that of its own."""
        g = self.training.booster.gradients(margins)[..., G]
        y = self.training.data.y
        pulls: Array = np.abs(g[y.astype(np.intp), np.arange(len(y))] if len(g) > 1 else g[0])
        return pulls

    @cached_property
    def largest_first_pull(self) -> float:
        return float(self.pulls(self.model.margins(self.training.data.X, 0)).max()) or 1.0

    def dot_sizes(self, margins: Array) -> str:
        """Radii, so that a dot's area grows with |g|."""
        radii = np.sqrt(self.pulls(margins) / self.largest_first_pull)
        return pixels.packed(pixels.levels(radii / LARGEST_DOT))
