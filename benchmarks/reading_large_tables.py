"""Times every step of a tree on the largest tables that a user may bring, beside Pima's.

python benchmarks/reading_large_tables.py [long] [wide] [classes]
"""

import argparse
import io
from contextlib import redirect_stdout
from dataclasses import replace
from time import perf_counter

import numpy as np
import pyarrow as pa
from engine_shapes import duration, print_row
from pyarrow import csv

from boostscope.datasets import built_in
from boostscope.datasets.reading import read
from boostscope.runs.links import Link
from boostscope.runs.position import Position
from boostscope.runs.run import Run
from boostscope.runs.shelves import under_its_fingerprint
from boostscope.runs.trainings import trained
from boostscope.story.batches import batch_of
from boostscope.story.walkthrough import open_chapter

# Rows, features and classes.
SHAPES = {"long": (500_000, 20, 2), "wide": (10_000, 1_000, 2), "classes": (50_000, 200, 100)}


def csv_of(rows, features, classes):
    """Three digits a cell and a few gaps, which comes to under 50 MB."""
    random = np.random.default_rng(0)
    X = random.integers(0, 1000, (features, rows), np.int16)
    signal = X[:4].sum(axis=0) + random.normal(0, 200, rows)
    y = signal.argsort().argsort() * classes // rows
    columns = {f"x{at}": pa.array(X[at], mask=random.random(rows) < 0.02) for at in range(features)}
    file = io.BytesIO()
    csv.write_csv(pa.table(columns | {"class": y}), file)
    return file.getvalue()


def timed(work, *arguments, **named):
    start = perf_counter()
    result = work(*arguments, **named)
    return result, perf_counter() - start


def walk(name, table, reading_time):
    run = Run.of(table)
    _, training_time = timed(trained, run)
    # The last class's tree has the steps that close a round too.
    link = Link(run, Position(class_number=max(1, run.params.num_class)))
    chapter, opening_time = timed(open_chapter, link)
    times, sizes = [], []
    for step in chapter.steps:
        position = replace(link.position, stage=step.stage, node=step.node, step=step.name)
        batch, seconds = timed(batch_of, chapter, Link(run, position))
        times.append(seconds)
        sizes.append(len(batch))
    shown = reading_time, training_time, opening_time, np.median(times), max(times)
    print_row(name, *map(duration, shown), f"{max(sizes) // 1000} kB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=SHAPES)
    shapes = parser.parse_args().shapes
    heads = "Reading", "Training", "Opening a tree", "Median step", "Slowest step", "Largest step"
    print_row("Table", *heads, is_header=True)
    # Loads the kernels, which is no part of any table's time.
    with redirect_stdout(io.StringIO()):
        walk("", read(csv_of(140_000, 4, 3), "").table, 0)
    walk("pima", *timed(built_in, "pima"))
    for name in shapes:
        reading, seconds = timed(read, csv_of(*SHAPES[name]), name)
        walk(name, under_its_fingerprint(reading.table), seconds)


if __name__ == "__main__":
    main()
