"""Measures training's peak memory beside XGBoost's, above imports and inputs. Linux only.

python benchmarks/engine_memory.py [SHAPE ...] [--methods exact hist]

Every figure comes from a fresh process, in which a small run has already loaded the code.
"""

import argparse
import ctypes
import multiprocessing
import re
from dataclasses import replace
from pathlib import Path

from engine_shapes import (
    chosen_shapes,
    print_row,
    table_for,
    train_boostscope,
    train_xgboost,
    warm_up,
)

THREADS = 2
ROUNDS = 1  # The first tree takes all of the working space.


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def start_watching_memory():
    """Returns a function that gives the most megabytes taken since this call."""
    ctypes.CDLL(None).malloc_trim(0)  # Memory freed so far must not hide what training takes.
    Path("/proc/self/clear_refs").write_text("5")  # Resets this process's recorded peak.
    before = megabytes("VmRSS")
    return lambda: megabytes("VmHWM") - before


def peak(train, shape, method):
    X, y = table_for(shape)
    shape = replace(shape, sorting_rounds=ROUNDS, hist_rounds=ROUNDS)
    warm_up(train, X, y, shape, method, THREADS)
    taken = start_watching_memory()
    train(X, y, shape, method, THREADS)
    return taken()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*")
    parser.add_argument("--methods", nargs="+", default=["exact", "approx", "hist"])
    options = parser.parse_args()
    shapes = [shape for shape in chosen_shapes(options.shapes) if shape.rows * shape.features > 1e6]
    print_row("Method", "Table", "Boostscope", "XGBoost", "Share", is_header=True)
    with multiprocessing.get_context("spawn").Pool(2, maxtasksperchild=1) as pool:
        for method in options.methods:
            for shape in shapes:
                tasks = [(train, shape, method) for train in (train_boostscope, train_xgboost)]
                ours, theirs = pool.starmap(peak, tasks, chunksize=1)
                print_row(
                    method, shape, f"{ours:.1f} MB", f"{theirs:.1f} MB", f"{ours / theirs:.2f}"
                )


if __name__ == "__main__":
    main()
