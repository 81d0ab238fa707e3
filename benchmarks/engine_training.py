"""Times training beside XGBoost and LightGBM: raw arrays to a model, sorting and binning included.

python benchmarks/engine_training.py [SHAPE ...] [--methods exact hist] [--threads 1 2]
"""

import argparse
from dataclasses import replace
from functools import partial

from engine_shapes import (
    METHODS,
    SHAPES,
    UNUSUAL_SHAPES,
    best_times,
    chosen_shapes,
    duration,
    print_row,
    table_for,
    train_boostscope,
    train_lightgbm,
    train_xgboost,
    training_metric,
    warm_up,
)


def compare(X, y, shape, method, threads):
    trainers = [train_boostscope, train_xgboost, train_lightgbm][: 3 if method == "hist" else 2]
    # Which kernels the engine needs depends on the whole table, and compiling is not timed.
    train_boostscope(X, y, replace(shape, sorting_rounds=1, hist_rounds=1), method, threads)
    for train in trainers[1:]:
        warm_up(train, X, y, shape, method, threads)
    jobs = [partial(train, X, y, shape, method, threads) for train in trainers]
    times, models = best_times(jobs, seconds=1)
    losses = [f"{training_metric(model, X, y, shape):.4f}" for model in models]
    shown = [*map(duration, times), ""][:3]
    ratio = f"{min(times[1:]) / times[0]:.1f}"
    print_row(method, shape, shape.rounds(method), threads, *shown, ratio, " / ".join(losses))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*")
    parser.add_argument("--methods", nargs="+", default=METHODS)
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    options = parser.parse_args()
    shapes = chosen_shapes(options.shapes, SHAPES + UNUSUAL_SHAPES)
    names = "Boostscope", "XGBoost", "LightGBM", "Times as fast", "Training metric"
    print_row("Method", "Table", "Trees", "Threads", *names, is_header=True)
    for shape in shapes:
        X, y = table_for(shape)
        for method in [method for method in options.methods if method in shape.methods]:
            for threads in options.threads:
                compare(X, y, shape, method, threads)


if __name__ == "__main__":
    main()
