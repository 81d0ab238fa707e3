"""Training from blocks on disk against training in memory: the time, and the memory."""

import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial

import numpy as np

from boostscope import engine
from boostscope.engine.bins import quantile_bins
from boostscope.engine.compiling import Array
from boostscope.engine.disk_data import usual_folder
from boostscope.experiments.systems.readings import MEGABYTE, Reading, Readings, take_turns
from boostscope.experiments.systems.workload import model_splits

ROWS, FEATURES, DEPTH, TREES = 120_000, 64, 3, 2
CHUNKS, SHARDS, MISSING_PERCENT = 50, 2, 90
# The features, at four bytes a value, are this many times what may be held at once.
TIMES_TOO_LARGE = 10
MEMORY_REPEATS = 2
# Whether each way of keeping the blocks compresses, and whether it prefetches.
ON_DISK = {
    "plain": (False, False),
    "compressed": (True, False),
    "prefetched": (False, True),
    "both": (True, True),
}
# With one more number for missing values, a bin number still fits in a byte.
PARAMS = engine.Params(max_depth=DEPTH, max_bin=250, nthread=1)


def chunks(rows: int) -> Iterator[tuple[Array, Array]]:
    """Made as they are asked for. All but two features are mostly missing, so blocks can shrink."""
    random = np.random.default_rng(0)
    for _ in range(CHUNKS):
        X = random.random((rows // CHUNKS, FEATURES), np.float32)
        y = X[:, 0] * X[:, 1] + X[:, 2]
        X[:, 2:] = np.where(X[:, 2:] < MISSING_PERCENT / 100, np.nan, X[:, 2:])
        yield X, y


def in_memory(rows: int) -> engine.Data:
    X, y = np.empty((CHUNKS, rows // CHUNKS, FEATURES), np.float32), []
    for index, (features, labels) in enumerate(chunks(rows)):
        X[index] = features
        y.append(labels)
    return engine.Data(X.reshape(-1, FEATURES), np.concatenate(y))


def cuts_of(data: engine.Data) -> list[Array]:
    """Every side gets the same cuts, and must then grow the same trees."""
    bins = quantile_bins(data, PARAMS.max_bin, nthread=1)
    return [bins.cuts(feature) for feature in range(FEATURES)]


def on_disk(rows: int, cuts: list[Array], side: str) -> engine.DiskData:
    compress, prefetch = ON_DISK[side]
    return engine.DiskData(
        partial(chunks, rows),
        memory=4 * rows * FEATURES // TIMES_TOO_LARGE,
        folders=[usual_folder()] * SHARDS,
        compress=compress,
        prefetch=prefetch,
        cuts=cuts,
        nthread=1,
    )


def train(data: engine.Data) -> list[bytes]:
    training = engine.Training(data, PARAMS)
    training.extend_to(TREES)
    return model_splits(training.model.trees)


def measure_time(rows: int = ROWS) -> Readings:
    """Every side's rows are binned before the clock starts."""
    data = in_memory(rows)
    with ExitStack() as files:
        tables = {side: files.enter_context(on_disk(rows, cuts_of(data), side)) for side in ON_DISK}
        sides = {side: partial(train, table) for side, table in {"memory": data, **tables}.items()}
        yield from take_turns(0, sides, train(data))


def peak_of(work: Callable[[], object]) -> tuple[float, object]:
    """The most megabytes held at once, and the work's result.

    Kernels never allocate, so Python's own count sees every array.
    """
    tracemalloc.start()
    try:
        result = work()
        return tracemalloc.get_traced_memory()[1] / MEGABYTE, result
    finally:
        tracemalloc.stop()


def measure_memory(rows: int = ROWS) -> Readings:
    """From the first chunk to the last tree. A reading on disk brings the files' megabytes."""
    data, files = in_memory(rows), {}
    cuts, expected = cuts_of(data), train(data)
    del data

    def read_and_train(side: str) -> list[bytes]:
        if side == "memory":
            return train(in_memory(rows))
        with on_disk(rows, cuts, side) as table:
            files[side] = sum(table.disk_bytes) / MEGABYTE
            return train(table)

    read_and_train("both")  # Compiling takes memory too.
    for side in ["memory", *ON_DISK] * MEMORY_REPEATS:
        peak, trees = peak_of(partial(read_and_train, side))
        yield Reading(side, 0, peak, trees == expected, files.get(side))
