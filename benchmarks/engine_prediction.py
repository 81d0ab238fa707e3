"""Times predictions and SHAP values beside XGBoost, on the same trees and the same rows.

python benchmarks/engine_prediction.py [SHAPE ...] [--threads 1 2]
"""

import argparse
import json
from functools import partial

import numpy as np
import xgboost
from engine_shapes import (
    best_times,
    chosen_shapes,
    duration,
    print_row,
    table_for,
    train_boostscope,
)

SHAP_ROWS = 500


def compare(X, model, shape, threads):
    model.nthread = threads
    document = bytearray(json.dumps(model.to_xgboost()), "ascii")
    booster = xgboost.Booster({"nthread": threads}, model_file=document)

    def library_shap(rows):
        return booster.predict(xgboost.DMatrix(rows, nthread=threads), pred_contribs=True)

    for task, rows, ours, theirs in [
        ("predict", X, model.predict, booster.inplace_predict),
        ("SHAP", X[:SHAP_ROWS], model.contributions, library_shap),
    ]:
        sample = rows[: 5_000 if task == "predict" else 100]  # This also compiles the kernels.
        np.testing.assert_allclose(ours(sample), theirs(sample), atol=1e-4)
        mine, other = best_times([partial(ours, rows), partial(theirs, rows)], seconds=0.3)[0]
        times = duration(mine), duration(other), f"{other / mine:.1f}"
        print_row(task, shape, model.rounds, f"{len(rows):,}", threads, *times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*")
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    options = parser.parse_args()
    names = "Boostscope", "XGBoost", "Times as fast"
    print_row("Task", "Table", "Trees", "Rows", "Threads", *names, is_header=True)
    for shape in chosen_shapes(options.shapes):
        X, y = table_for(shape)
        model = train_boostscope(X, y, shape, "hist", max(options.threads))
        for threads in options.threads:
            compare(X, model, shape, threads)


if __name__ == "__main__":
    main()
