"""The table and settings of a worksheet. A table and a variant number determine them."""

from dataclasses import dataclass, replace
from itertools import islice
from string import ascii_uppercase

import numpy as np

from boostscope.datasets import Column, Rows, Table
from boostscope.problem import Problem
from boostscope.runs.run import Run
from boostscope.story.grown import tree_of
from boostscope.story.lessons.practice import Draw
from boostscope.story.node_search import NodeSearch
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text

MOST_VARIANTS = 9999
MOST_ROWS, FEWEST_ROWS, MOST_FEATURES = 12, 5, 3
MOST_DRAWS = 30


@dataclass(frozen=True)
class Sheet:
    source: Table
    variant: int
    # The search at the root, the tree with just its best split, and that tree one level on.
    search: NodeSearch
    stump: TreeView
    deeper: TreeView


def rounded(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")


def target_of(table: Table, y: np.ndarray, draw: Draw) -> tuple[Column, np.ndarray]:
    """Of more than two classes, one stands against the rest."""
    target = table.target
    if len(target.categories) <= 2:
        return target, y
    chosen = int(draw.pick(y.tolist()))
    name = target.categories[chosen]
    classes = text("worksheet.not_class", name=name), name
    return replace(target, categories=classes), (y == chosen).astype(np.float32)


def small_table(table: Table, variant: int, draw: Draw) -> Table:
    """Variant 1 is the table itself, if that is small enough. The others leave rows out."""
    total = len(table.training)
    count = min(total, MOST_ROWS)
    if variant > 1:
        count = min(total, max(FEWEST_ROWS, count * 2 // 3))
    order, targets = draw.random.permutation(total), table.training.y
    # Of a rare class, a few rows may hold none. Then the first that differs takes the last place.
    differing = np.flatnonzero(targets[order] != targets[order[0]])
    if len(differing) and differing[0] >= count:
        order[count - 1] = order[differing[0]]
    rows = table.training.take(np.sort(order[:count]))
    varying = (
        at
        for at in draw.random.permutation(len(table.features)).tolist()
        if len(table.features[at].categories) <= 2 and len(np.unique(rows.X[:, at])) > 1
    )
    features = sorted(islice(varying, MOST_FEATURES))
    target, y = target_of(table, rows.y, draw)
    names = rows.names if total <= MOST_ROWS else np.array(list(ascii_uppercase[:count]))
    return Table(
        # Under the same name, what is cached about an upload's sheet goes when the upload does.
        name=table.name,
        title=table.title,
        about=table.about,
        features=tuple(table.features[at] for at in features),
        target=target,
        training=Rows(rows.X[:, features], y, names),
        objectives=("binary:logistic" if target.categories else "reg:squarederror",),
    )


def settings_for(table: Table, variant: int, draw: Draw) -> dict[str, object]:
    def choose(usual: float, *others: float) -> float:
        return usual if variant == 1 else draw.pick([usual, *others])

    y = table.training.y.astype(np.float64)
    # A round start, to about a tenth of the targets' spread.
    unit = 10.0 ** np.floor(np.log10(np.ptp(y) / 10 or 1))
    start = rounded(unit * (round(y.mean() / unit) + choose(0, -2, -1, 1, 2)), 7)
    return {
        "tree_method": "exact",
        "notation": draw.notation,
        "rounds": 1,
        "max_depth": 1,
        "min_child_weight": 0.0,
        "reg_lambda": choose(1.0, 0.5, 2.0, 3.0),
        "eta": choose(0.3, 0.1, 0.2, 0.5),
        "base_score": choose(0.5, 0.2, 0.4, 0.6, 0.8) if table.target.categories else start,
    }


def sheet_of(source: Table, variant: int, notation: str) -> Sheet:
    """Raises a Problem if no draw of the table has a split that is worth making."""
    for attempt in range(MOST_DRAWS):
        draw = Draw([variant, attempt], notation)
        table = small_table(source, variant, draw)
        if not table.features:
            continue
        settings = settings_for(table, variant, draw)
        if attempt >= MOST_DRAWS // 2:
            # On very few rows, any λ can cost more than the best split gains.
            settings["reg_lambda"] = 0.0
        run = Run.of(replace(table, settings=settings))
        tree = tree_of(run).tree
        if tree.left[ROOT] < 0:
            continue
        # A γ that the split can pay, and that is a round number in both notations.
        run = run.changed({"gamma": 2 * rounded(tree.gain[ROOT] / draw.pick([8, 12, 20]), 1)})
        stump, deeper = tree_of(run), tree_of(run.changed({"max_depth": 2}))
        return Sheet(source, variant, NodeSearch(stump, ROOT), stump, deeper)
    raise Problem("worksheet.nothing_to_split")
