"""The experiments by name. Their sizes are fixed, so nobody can ask for more than a few seconds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from time import sleep

from boostscope.experiments.systems import (
    cache,
    candidates,
    disk,
    histograms,
    sketch,
    sorting,
    sparsity,
    threads,
)
from boostscope.experiments.systems.readings import REPEATS, Readings

# The page redraws when an experiment starts, often on the very cores that are to be timed.
SECONDS_TO_SETTLE = 0.7


@dataclass(frozen=True)
class Experiment:
    measure: Callable[[], Readings]
    points: Sequence[int]
    sides: Sequence[str]
    # The sizes that its description names.
    sizes: Mapping[str, int]
    repeats: int = REPEATS

    @property
    def total(self) -> int:
        """How many readings it gives."""
        return len(self.points) * len(self.sides) * self.repeats

    def run(self) -> Readings:
        sleep(SECONDS_TO_SETTLE)
        yield from self.measure()


def point_by_point(measure: Callable[[int], Readings], points: Sequence[int]) -> Readings:
    for point in points:
        yield from measure(point)


def over(
    measure: Callable[[int], Readings],
    points: Sequence[int],
    sides: Sequence[str] = ("off", "on"),
    repeats: int = REPEATS,
    **sizes: int,
) -> Experiment:
    return Experiment(partial(point_by_point, measure, points), points, sides, sizes, repeats)


def trees_of(rows: int, features: int, depth: int, trees: int) -> dict[str, int]:
    return {"rows": rows, "features": features, "depth": depth, "trees": trees}


DISK_SIDES = ("memory", *disk.ON_DISK)
DISK_SIZES = trees_of(disk.ROWS, disk.FEATURES, disk.DEPTH, disk.TREES) | {
    "times": disk.TIMES_TOO_LARGE,
    "missing": disk.MISSING_PERCENT,
}
EXPERIMENTS = {
    "sorting": over(
        sorting.measure,
        sorting.ROWS,
        features=sorting.FEATURES,
        depth=sorting.DEPTH,
        trees=sorting.TREES,
    ),
    "threads": Experiment(
        threads.measure,
        threads.THREAD_COUNTS,
        ["on"],
        trees_of(threads.ROWS, threads.FEATURES, threads.DEPTH, threads.TREES),
    ),
    "reads": over(
        cache.measure_reads, cache.ROWS, ("off", "on", "engine"), buffer=cache.BUFFER_ROWS
    ),
    "blocks": over(
        cache.measure_blocks,
        cache.BLOCK_ROWS,
        ["on"],
        rows=cache.BLOCKED_ROWS,
        features=cache.FEATURES,
    ),
    "sparsity": over(
        sparsity.measure,
        sparsity.PERCENTAGES,
        rows=sparsity.ROWS,
        features=sparsity.FEATURES,
        depth=sparsity.DEPTH,
        trees=sparsity.TREES,
    ),
    "ranks": Experiment(
        sketch.measure,
        sketch.STEP_COUNTS,
        ("bound", "true", "own"),
        {"rows": sketch.ROWS, "chunks": sketch.CHUNKS},
    ),
    "candidates": Experiment(
        candidates.measure,
        candidates.BIN_COUNTS,
        ("global", "local", "exact"),
        trees_of(candidates.ROWS, candidates.FEATURES, candidates.DEPTH, candidates.TREES),
    ),
    "bytes": over(
        histograms.measure_bytes,
        histograms.SHARDED_ROWS,
        repeats=1,
        shards=histograms.SHARDS,
        features=histograms.SHARDED_FEATURES,
        depth=histograms.SHARDED_DEPTH,
    ),
    "subtraction": over(
        histograms.measure_subtraction,
        histograms.DEPTHS,
        rows=histograms.ROWS,
        features=histograms.FEATURES,
        trees=histograms.TREES,
    ),
    "memory": Experiment(disk.measure_memory, [0], DISK_SIDES, DISK_SIZES, disk.MEMORY_REPEATS),
    "streaming": Experiment(disk.measure_time, [0], DISK_SIDES, DISK_SIZES),
}
