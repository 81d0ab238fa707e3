"""A table whose names would do harm if they were ever read as anything but text."""

import numpy as np

from boostscope.datasets import Column, Table
from boostscope.datasets.table import rows_from
from boostscope.runs.shelves import under_its_fingerprint

NAMES = ("<img src=x onerror=alert(1)>", "</script>", "=1+1", "$x^2$", "**a**", '"""')
# Our own templates' markup, an end of line, and another script.
MORE_NAMES = ("{gain} [left|b] c_(d) @g", "\\{#%&~}\nprint(1/0)", "学习时长")


def awkward_table(names=NAMES + MORE_NAMES, classes=NAMES[2:5], count=40):
    random = np.random.default_rng(5)
    X = random.integers(-4, 5, (count, len(names))).astype(float)
    X[:, 1] = X[:, 1] > 0
    y = (X.sum(axis=1) // 4) % len(classes)
    X[:3, 0] = np.nan
    features = [Column(name, name, NAMES[:2] if at == 1 else ()) for at, name in enumerate(names)]
    table = Table(
        name="",
        title=" ".join(NAMES),
        about="",
        features=tuple(features),
        target=Column(NAMES[0] + NAMES[5], "", classes),
        training=rows_from(np.column_stack([X, y])),
        objectives=("multi:softprob" if len(classes) > 2 else "binary:logistic",),
        settings={"rounds": 1, "max_depth": 2, "min_child_weight": 0, "tree_method": "exact"},
    )
    return under_its_fingerprint(table)
