"""The Pima diabetes table, read from the `faraway` package."""

import bz2
import csv
from importlib.resources import files

from boostscope.datasets.table import (
    FOR_TWO_CLASSES,
    Table,
    hold_out_a_third,
    named_column,
    rows_from,
)
from boostscope.wording import text

# The package's column names, and ours. Its `diabetes` is a feature; the target is `test`.
FEATURES = {
    "pregnant": "pregnancies",
    "glucose": "glucose",
    "diastolic": "blood_pressure",
    "triceps": "skin_fold",
    "insulin": "insulin",
    "bmi": "bmi",
    "diabetes": "pedigree",
    "age": "age",
}
NEVER_ZERO = {"glucose", "blood_pressure", "skin_fold", "insulin", "bmi"}


def pima() -> Table:
    # The package's own loader imports pandas, which takes longer than all of our start-up.
    packed = files("faraway").joinpath("datasets/pima/pima.csv.bz2").read_bytes()
    records = csv.DictReader(bz2.decompress(packed).decode().splitlines())
    cells = [[float(record[name]) for name in [*FEATURES, "test"]] for record in records]
    training, held_out = hold_out_a_third(rows_from(cells))
    return Table(
        name="pima",
        title=text("tables.pima.title"),
        about=text("tables.pima.about"),
        features=tuple(
            named_column(key, zero_means_missing=key in NEVER_ZERO) for key in FEATURES.values()
        ),
        target=named_column("diabetes", "no", "yes"),
        training=training,
        held_out=held_out,
        objectives=FOR_TWO_CLASSES,
        settings={"tree_method": "exact", "max_depth": 3, "rounds": 20},
        presets={
            "tutorial": {"zeros_missing": False, "eta": 0.1, "base_score": 0.5, "rounds": 100}
        },
    )
