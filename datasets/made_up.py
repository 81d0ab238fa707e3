"""Small made-up tables, each of which shows one kind of loss at work."""

from dataclasses import replace

import numpy as np

from boostscope.datasets.table import FOR_NUMBERS, Table, lettered_table, named_column


def rents() -> Table:
    """Flat F's rent was typed with a wrong first digit."""
    cells = [
        [25, 1, 620],
        [32, 0, 540],
        [40, 1, 800],
        [45, 0, 680],
        [52, 0, 760],
        [58, 0, 3820],
        [64, 1, 1100],
        [75, 0, 980],
        [82, 1, 1320],
        [95, 0, 1200],
    ]
    columns = [named_column("area"), named_column("central", "no", "yes"), named_column("rent")]
    table = lettered_table("outliers", columns, cells, FOR_NUMBERS, max_depth=2, eta=0.5, rounds=6)
    trust = np.array([2, 1, 3, 1, 2, 0.1, 1, 3, 1, 2], dtype=np.float32)
    return replace(table, training=replace(table.training, weights=trust))


def ice_creams() -> Table:
    cells = [
        [12, 0, 0],
        [14, 1, 2],
        [16, 0, 1],
        [18, 0, 1],
        [19, 1, 4],
        [21, 0, 3],
        [23, 0, 2],
        [24, 1, 9],
        [26, 0, 6],
        [28, 1, 14],
        [30, 0, 8],
        [32, 1, 22],
    ]
    columns = [
        named_column("temperature"),
        named_column("weekend", "no", "yes"),
        named_column("sold"),
    ]
    objectives = ("count:poisson", *FOR_NUMBERS)
    return lettered_table("counts", columns, cells, objectives, max_depth=2, eta=0.5, rounds=6)


def searches() -> Table:
    """Three searches with four results each, listed in a poor order."""
    cells = [
        [1, 40, 0],
        [3, 10, 1],
        [2, 90, 2],
        [4, 70, 3],
        [2, 20, 0],
        [1, 80, 1],
        [5, 30, 2],
        [3, 5, 0],
        [2, 60, 1],
        [1, 15, 0],
        [4, 85, 3],
        [3, 50, 2],
    ]
    columns = [named_column("words"), named_column("clicks"), named_column("relevance")]
    table = lettered_table(
        "ranking",
        columns,
        cells,
        ("rank:pairwise", "rank:ndcg"),
        max_depth=2,
        base_score=0.0,
        min_child_weight=0.0,
        # Without the two normalisations, a pair's push can be worked out by hand.
        lambdarank_normalization=False,
        lambdarank_score_normalization=False,
        rounds=4,
    )
    return replace(table, training=replace(table.training, queries=np.repeat(np.arange(3), 4)))
