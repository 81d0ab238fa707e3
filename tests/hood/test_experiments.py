"""Both sides of every experiment give the same answer. No test looks at a time."""

import ast
import pickle
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from boostscope import engine
from boostscope.engine.exact import ExactSearch
from boostscope.experiments import systems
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
from boostscope.experiments.systems.catalogue import EXPERIMENTS
from boostscope.experiments.systems.outcome import Outcome, compare
from boostscope.experiments.systems.readings import REPEATS, take_turns
from boostscope.experiments.systems.workload import Workload, generated_table

# Each experiment on a small table, and the points that it then covers.
SMALL = {
    "sorting": (partial(sorting.measure, 300), [300]),
    "threads": (partial(threads.measure, 8000), threads.THREAD_COUNTS),
    "reads": (partial(cache.measure_reads, 60_000), [60_000]),
    "blocks": (partial(cache.measure_blocks, 256, rows=4096), [256]),
    "sparsity": (partial(sparsity.measure, 90, rows=500), [90]),
    "ranks": (partial(sketch.measure, 3000), sketch.STEP_COUNTS),
    "candidates": (partial(candidates.measure, 100), candidates.BIN_COUNTS),
    "bytes": (partial(histograms.measure_bytes, 1000), [1000]),
    "subtraction": (partial(histograms.measure_subtraction, 4, rows=2000), [4]),
    "memory": (partial(disk.measure_memory, 2000), [0]),
    "streaming": (partial(disk.measure_time, 2000), [0]),
}


@pytest.fixture(autouse=True)
def few_blocks(monkeypatch):
    monkeypatch.setattr(disk, "CHUNKS", 4)
    monkeypatch.setattr(disk, "TIMES_TOO_LARGE", 1)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_side_gives_the_right_answer_in_every_repeat(name):
    measure, points = SMALL[name]
    experiment = replace(EXPERIMENTS[name], points=points)
    outcome = Outcome(experiment, list(measure()))
    assert outcome.is_complete and outcome.agrees
    counts = {len(outcome.of(side, at)) for side in experiment.sides for at in points}
    assert counts == {experiment.repeats}
    assert callable(pickle.loads(pickle.dumps(experiment.run)))


def test_sides_take_turns_and_a_wrong_answer_is_noticed():
    readings = list(take_turns(1, {"right": lambda: 4, "wrong": lambda: 5}, expected=4))
    assert [(one.side, one.agrees) for one in readings] == [
        ("right", True),
        ("wrong", False),
    ] * REPEATS


@pytest.mark.parametrize("seed", range(8))
def test_the_plain_searches_grow_the_engines_trees_with_ties_and_gaps(seed):
    X, y = generated_table(200, 5, seed)
    X, params = X.round(seed % 3), engine.Params(tree_method="exact", max_depth=4)
    full = Workload(X.copy(), y, params, rounds=2)
    assert full.splits(full.search(sorting.SortsEveryNode)) == full.expected
    X[np.random.default_rng(seed).random(X.shape) < np.linspace(0, 1, 5)] = np.nan
    gappy = Workload(X, y, params, rounds=2)
    every_row, present = gappy.search(sparsity.VisitsEveryRow), gappy.search(ExactSearch)
    assert gappy.splits(every_row) == gappy.expected != full.expected
    assert len(every_row.columns.entries) == X.size
    assert len(present.columns.entries) == np.isfinite(X).sum()


def test_without_subtraction_every_level_sums_every_row():
    summed = {one.side: one.detail for one in histograms.measure_subtraction(4, rows=2000)}
    a_level = 2000 * histograms.TREES
    assert summed["off"] == 4 * a_level
    assert a_level < summed["on"] <= (1 + 3 / 2) * a_level


def test_histograms_take_the_same_bytes_for_any_number_of_rows():
    (few_rows, few), (many_rows, many) = map(histograms.measure_bytes, (2000, 20_000))
    nodes, cell_bytes = 2**histograms.SHARDED_DEPTH - 1, 16
    cells = nodes * histograms.SHARDS * histograms.SHARDED_FEATURES * 257
    assert few.value == many.value == cells * cell_bytes / 1e6
    assert (few_rows.value, many_rows.value) == (0.032, 0.32)


def test_the_timeline_has_every_part_of_every_level():
    for reading in threads.measure(8000):
        trees = [span.tree for span in reading.detail]
        assert trees == sorted(trees) and set(trees) == set(range(threads.TREES))
        assert {span.thread for span in reading.detail} <= set(range(max(threads.THREAD_COUNTS)))
        levels = threads.TREES * threads.DEPTH
        assert len(trees) == levels if reading.at == 1 else len(trees) > levels


def test_the_true_error_is_the_worst_miss_of_a_rank():
    truth = engine.Summary.of([1, 2, 3, 4, 5])
    assert sketch.worst_error(truth, truth) == 0
    # With only 1 and 5 kept, the ranks 1, 2 and 3 are all guessed as 2.5.
    assert sketch.worst_error(truth.prune(1), truth) == 1.5 / 5


def test_a_stopped_experiment_frees_its_files(monkeypatch):
    tables, on_disk = [], disk.on_disk
    monkeypatch.setattr(
        disk, "on_disk", lambda *given: tables.append(on_disk(*given)) or tables[-1]
    )
    readings = disk.measure_time(2000)
    next(readings)
    readings.close()
    assert len(tables) == len(disk.ON_DISK)
    for table in tables:
        with pytest.raises(ValueError, match="has been closed"):
            next(table.blocks())


@pytest.mark.parametrize(
    ("ours", "verdict"),
    [
        ([5] * 7, "lower"),
        ([5] * 6 + [30], "lower"),
        ([5] * 5 + [30] * 2, "lower"),
        ([5] * 4 + [30] * 3, "unclear"),
        ([9] * 6 + [30], "lower"),
        ([9] * 5 + [30] * 2, "unclear"),
        ([9.7] * 7, "unclear"),
        ([11] * 7, "higher"),
    ],
)
def test_a_verdict_needs_a_clear_and_steady_difference(ours, verdict):
    assert compare(ours, [10] * 7) == verdict


def test_kernels_depend_only_on_files_that_numbas_cache_watches():
    """Those are a kernel's own file and the engine's."""
    with_kernels = 0
    for path in Path(systems.__file__).parent.glob("*.py"):
        imports = [
            n for n in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(n, ast.ImportFrom)
        ]
        if {"kernel", "inlined"} & {name.name for line in imports for name in line.names}:
            with_kernels += 1
            assert all(line.module.startswith("boostscope.engine") for line in imports), path
    assert with_kernels
