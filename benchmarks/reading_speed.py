"""Times reading a CSV beside pandas, and the way to the first scene beside pandas plus XGBoost.

python benchmarks/reading_speed.py [MEGABYTES ...]
"""

import argparse
import io
import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa
import xgboost
from engine_shapes import best_times, duration, print_row
from pyarrow import csv

from boostscope.datasets import Choices
from boostscope.datasets.limits import MEGABYTE
from boostscope.datasets.reading import read
from boostscope.runs.links import Link
from boostscope.runs.memory import FOR_UPLOADS
from boostscope.runs.run import Run
from boostscope.runs.shelves import under_its_fingerprint
from boostscope.story.batches import batch_of
from boostscope.story.walkthrough import open_chapter

FEATURES, BYTES_A_ROW = 20, 150
# The library trains on every row, so none is held out here either.
ALL_ROWS = Choices(held_out=0)


def clean_csv(megabytes):
    random = np.random.default_rng(0)
    X = random.normal(size=(megabytes * MEGABYTE // BYTES_A_ROW, FEATURES)).round(4)
    y = X[:, 0] * X[:, 1] + np.sin(3 * X[:, 2]) + X[:, 3] + random.normal(size=len(X)) > 0
    columns = {f"x{at}": X[:, at] for at in range(FEATURES)} | {"label": y.astype(np.int8)}
    file = io.BytesIO()
    csv.write_csv(pa.table(columns), file)
    return file.getvalue()


def to_first_scene(data):
    table = under_its_fingerprint(read(data, "clean.csv", ALL_ROWS).table)
    link = Link(Run.of(table).changed({"rounds": 10, "max_depth": 6, "tree_method": "hist"}))
    scene = batch_of(open_chapter(link), link)
    FOR_UPLOADS.forget(table)
    return scene


def with_the_libraries(data):
    frame = pd.read_csv(io.BytesIO(data))
    matrix = xgboost.QuantileDMatrix(frame.drop(columns="label"), frame["label"])
    return xgboost.train({"objective": "binary:logistic", "max_depth": 6}, matrix, 10)


def peak_megabytes(data):
    """Python's and numpy's peak, plus Arrow's, which tracemalloc does not see."""
    pool = pa.proxy_memory_pool(usual := pa.default_memory_pool())
    pa.set_memory_pool(pool)
    tracemalloc.start()
    to_first_scene(data)
    peak = tracemalloc.get_traced_memory()[1] + pool.max_memory()
    tracemalloc.stop()
    pa.set_memory_pool(usual)
    return peak / MEGABYTE


def compare(megabytes):
    data = clean_csv(megabytes)
    jobs = [
        lambda: len(read(data, "clean.csv", ALL_ROWS).notes),
        lambda: len(pd.read_csv(io.BytesIO(data))),
        lambda: to_first_scene(data),
        lambda: with_the_libraries(data),
    ]
    to_first_scene(data)  # It may have to compile.
    times, _ = best_times(jobs, seconds=len(data) / MEGABYTE / 3)
    cells = []
    for ours, theirs in (times[:2], times[2:]):
        cells += [duration(ours), duration(theirs), f"{ours / theirs:.2f}"]
    print_row(f"{len(data) / MEGABYTE:.0f} MB", *cells, f"{peak_megabytes(data):.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("megabytes", nargs="*", type=int, default=[5, 50])
    sizes = parser.parse_args().megabytes
    to_first_scene(clean_csv(1))
    with_the_libraries(clean_csv(1))
    print_row(
        *("File", "Reading", "pandas", "Ratio, goal ≤ 2"),
        *("To the first scene", "pandas + XGBoost", "Ratio, goal ≤ 1", "Peak memory"),
        is_header=True,
    )
    for megabytes in sizes:
        compare(megabytes)


if __name__ == "__main__":
    main()
