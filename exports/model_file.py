"""A run's model as the JSON file that XGBoost loads."""

import orjson

from boostscope.runs.run import Run
from boostscope.story.grown import model_of


def model_file(run: Run) -> bytes:
    document = model_of(run).to_xgboost()
    # Under the library's own `feature_names`, it would refuse to predict from a plain array.
    names = [column.name for column in run.table.features]
    document["learner"]["attributes"]["feature_names"] = orjson.dumps(names).decode()
    return orjson.dumps(document)
