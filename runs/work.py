"""What a run would cost the server. No link may ask more of it than about a minute's training.

Work is counted in visits to a cell under hist, which take about half a nanosecond each.
"""

from bisect import bisect_left

import numpy as np

from boostscope.problem import Problem
from boostscope.runs.memory import about, remembered
from boostscope.runs.run import Run
from boostscope.runs.upload_names import is_upload

MOST_WORK = 120_000_000_000
# In all of a run's trees. It is what 500 full trees of depth 12 have.
MOST_NODES = 4_100_000
# Without a depth limit, a tree can be as deep as it has leaves.
MOST_LEAVES_WITHOUT_DEPTH = 1_000
# The walkthrough lists the pairs of a query.
MOST_PAIRS_A_QUERY = 4_000_000

A_CELL = {"hist": 1, "approx": 10, "exact": 10}
A_ROW_IN_A_LEVEL, A_BIN, A_PAIR, A_TREE = 4, 3, 20, 30_000
A_FORMULA_PART = 10
# Pseudo-Huber's best step is found by iteration; the others have a formula or a median.
A_ROW_IN_A_LINE_SEARCH = {"reg:pseudohubererror": 3_000, "reg:absoluteerror": 150}


def leaves_a_tree(run: Run, rows: int) -> int:
    params = run.params
    if params.booster == "gblinear":
        return len(run.table.features)
    by_depth = 2 ** min(params.max_depth, 30) if params.max_depth else rows
    return min(rows, by_depth, (run.applies("max_leaves") and params.max_leaves) or rows)


@remembered(about())
def pairs_by_query(run: Run) -> tuple[int, int]:
    """At most this many in all queries, and in the longest."""
    queries = run.table.training.queries
    if queries is None or not run.applies("lambdarank_num_pair_per_sample"):
        return 0, 0
    sizes = np.unique(queries, return_counts=True)[1]
    pairs = sizes * np.minimum(sizes, run.params.lambdarank_num_pair_per_sample)
    return int(pairs.sum()), int(pairs.max())


def work_on_gradients(run: Run) -> int:
    if run.params.objective != "custom":
        return A_PAIR * pairs_by_query(run)[0]
    # SymPy is slow to import, and most runs never need it.
    from boostscope.runs.typed_loss import typed_loss

    return A_FORMULA_PART * typed_loss(run.loss_formula).parts * len(run.table.training)


def levels_a_tree(run: Run, rows: int) -> int:
    leaves = leaves_a_tree(run, rows)
    return min(run.params.max_depth or leaves, leaves)


def work_of_dart(run: Run, rounds: int, rows: int) -> int:
    """Each round sends the rows down the earlier trees again."""
    visits = max(1, run.params.num_class) * rounds**2 // 2 if run.params.booster == "dart" else 0
    return visits * (A_TREE // 3 + rows * levels_a_tree(run, rows))


def work_of(run: Run, rounds: int, rows: int | None = None) -> int:
    """On all of the training rows, or on only so many of them."""
    params, (all_rows, features) = run.params, run.table.training.X.shape
    rows = all_rows if rows is None else rows
    leaves, levels = leaves_a_tree(run, rows), levels_a_tree(run, rows)
    if params.booster == "gblinear":
        a_tree = A_TREE + A_ROW_IN_A_LEVEL * rows * features
    else:
        bins = min(params.max_bin, rows) if run.applies("max_bin") else 0
        # A deep, narrow tree sums only the smaller children, so it costs what a balanced one does.
        passes = min(levels, max(params.max_depth, leaves.bit_length()))
        a_tree = A_TREE + A_CELL[params.tree_method] * rows * features * passes
        a_tree += A_ROW_IN_A_LEVEL * rows * levels + A_BIN * bins * features * 2 * leaves
    if params.leaf_method == "line_search":
        a_tree += A_ROW_IN_A_LINE_SEARCH.get(params.objective, 0) * rows + A_TREE * leaves
    a_round = max(1, params.num_class) * a_tree + work_on_gradients(run) * rows // all_rows
    return int(rounds * a_round + work_of_dart(run, rounds, rows))


def work_a_round(run: Run) -> int:
    return work_of(run, run.rounds) // run.rounds


def check_work(run: Run) -> None:
    """The built-in tables are too small to ask too much."""
    if not (is_upload(run.table.name) and run.table.is_served):
        return
    leaves = leaves_a_tree(run, len(run.table.training))
    if run.applies("max_depth") and not run["max_depth"] and leaves > MOST_LEAVES_WITHOUT_DEPTH:
        raise Problem("problems.work.leaves", limit=MOST_LEAVES_WITHOUT_DEPTH)
    if pairs_by_query(run)[1] > MOST_PAIRS_A_QUERY:
        raise Problem("problems.work.pairs", limit=MOST_PAIRS_A_QUERY)

    def is_too_much(rounds: int) -> bool:
        nodes = rounds * max(1, run.params.num_class) * 2 * leaves
        return nodes > MOST_NODES or work_of(run, rounds) > MOST_WORK

    if is_too_much(1):
        raise Problem("problems.work.one_round")
    if is_too_much(run.rounds):
        limit = bisect_left(range(run.rounds), True, key=is_too_much) - 1
        raise Problem("data.too_much_work", limit=limit)
