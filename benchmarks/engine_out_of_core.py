"""Times training from disk beside XGBoost's external memory, with each one's peak. Linux only.

python benchmarks/engine_out_of_core.py [--rows 1000000] [--threads 1 2] [--kinds dense]

The features take ten times the memory allowed for them. Both sides read the same files, and the
time runs from those to a model. The peak is all that a fresh process takes beyond its imports:
also the labels, g and h, the histograms, and the chunk being read. The operating system may
serve either side's blocks from its own cache.
"""

import argparse
import multiprocessing
import tempfile
import time
from pathlib import Path

import numpy as np
from engine_memory import start_watching_memory
from engine_shapes import Shape, duration, print_row, settings_for, table_for, training_metric

from boostscope import engine

FEATURES, CHUNK_ROWS, ROUNDS = 100, 20_000, 20


def write_chunks(kind, rows, folder):
    paths = []
    for seed in range(rows // CHUNK_ROWS):
        paths.append((folder / f"X{seed}.npy", folder / f"y{seed}.npy"))
        table = table_for(Shape(kind, CHUNK_ROWS, FEATURES), seed)
        for path, array in zip(paths[-1], table, strict=True):
            np.save(path, array)
    return paths


def read_chunks(paths):
    return ((np.load(X), np.load(y)) for X, y in paths)


def train_boostscope(paths, settings, rounds, memory, folder):
    options = {"memory": memory, "folders": folder, "nthread": settings["nthread"]}
    with engine.DiskData(lambda: read_chunks(paths), **options) as data:
        training = engine.Training(data, engine.Params(**settings))
        training.extend_to(rounds)
    return training.model


def train_xgboost(paths, settings, rounds, _memory, folder):
    import xgboost

    class Chunks(xgboost.DataIter):
        def reset(self):
            self.chunks = read_chunks(paths)

        def next(self, input_data):
            if chunk := next(self.chunks, None):
                input_data(data=chunk[0], label=chunk[1])
            return chunk is not None

    chunks = Chunks(cache_prefix=str(folder / "cache"))
    chunks.reset()
    matrix = xgboost.ExtMemQuantileDMatrix(chunks, nthread=settings["nthread"])
    return xgboost.train(settings, matrix, rounds)


def measure(train, paths, settings, memory, folder):
    train(paths[:2], settings, 1, memory, folder)  # Compiles or loads the code.
    peak, start = start_watching_memory(), time.perf_counter()
    model = train(paths, settings, ROUNDS, memory, folder)
    seconds, megabytes = time.perf_counter() - start, peak()
    X, y = next(read_chunks(paths))
    return seconds, megabytes, training_metric(model, X, y, Shape("chunk", *X.shape))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--kinds", nargs="+", default=["dense", "half-missing"])
    options = parser.parse_args()
    size = 4 * options.rows * FEATURES
    names = "Boostscope", "XGBoost", "Times as fast", "Peak memory", "Training log loss"
    print_row("Table", "Features", "Allowed", "Trees", "Threads", *names, is_header=True)
    for kind in options.kinds:
        shape = Shape(kind, options.rows, FEATURES)
        with (
            tempfile.TemporaryDirectory() as folder,
            multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool,
        ):
            paths = write_chunks(kind, options.rows, Path(folder))
            for threads in options.threads:
                task = paths, settings_for(shape, "hist", threads), size // 10, Path(folder)
                trainers = train_boostscope, train_xgboost
                results = [pool.apply(measure, (train, *task)) for train in trainers]
                times, peaks, losses = zip(*results, strict=True)
                print_row(
                    shape, f"{size / 2**20:.0f} MB", f"{size / 10 / 2**20:.0f} MB", ROUNDS, threads,
                    *map(duration, times), f"{times[1] / times[0]:.1f}",
                    "{:.0f} / {:.0f} MB".format(*peaks), "{:.4f} / {:.4f}".format(*losses),
                )  # fmt: skip


if __name__ == "__main__":
    main()
