"""Times training beside XGBoost and LightGBM: raw arrays to a model, sorting and binning included.

python benchmarks/engine_training.py [SHAPE ...] [--methods exact hist] [--threads 1 2]
"""

import argparse
from functools import partial

from engine_shapes import (
    best_times,
    chosen_shapes,
    duration,
    log_loss,
    print_row,
    table_for,
    train_boostscope,
    train_lightgbm,
    train_xgboost,
    warm_up,
)


def compare(X, y, shape, method, threads):
    trainers = [train_boostscope, train_xgboost, train_lightgbm][: 3 if method == "hist" else 2]
    for train in trainers:
        warm_up(train, X, y, shape, method, threads)
    jobs = [partial(train, X, y, shape, method, threads) for train in trainers]
    times, models = best_times(jobs, seconds=1)
    losses = [f"{log_loss(model, X, y):.4f}" for model in models]
    shown = [*map(duration, times), ""][:3]
    ratio = f"{min(times[1:]) / times[0]:.1f}"
    print_row(method, shape, shape.rounds(method), threads, *shown, ratio, " / ".join(losses))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*")
    parser.add_argument("--methods", nargs="+", default=["exact", "approx", "hist"])
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    options = parser.parse_args()
    tables = {shape: table_for(shape) for shape in chosen_shapes(options.shapes)}
    names = "Boostscope", "XGBoost", "LightGBM", "Times as fast", "Training log loss"
    print_row("Method", "Table", "Trees", "Threads", *names, is_header=True)
    for method in options.methods:
        for shape, (X, y) in tables.items():
            for threads in options.threads:
                compare(X, y, shape, method, threads)


if __name__ == "__main__":
    main()
