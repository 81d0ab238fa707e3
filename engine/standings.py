"""Every feature's best gain in one node, without listing their candidates."""

from dataclasses import dataclass

import numpy as np

from boostscope.engine.bins import Bins
from boostscope.engine.compiling import Array, kernel
from boostscope.engine.gain import Rules
from boostscope.engine.hist import add_to, sum_bins
from boostscope.engine.machine import no_pair, pair_at, put_pair
from boostscope.engine.nodes import SUM, blank_nodes
from boostscope.engine.scan import empty_sums, offer


@dataclass(frozen=True)
class Standings:
    """One entry for each of the table's features."""

    gain: Array  # −∞ if no candidate is allowed.
    parts_rows: Array  # Whether some candidate, allowed or not, has rows on both sides.


@kernel
def _stand(
    trials: Array,
    rows: Array,
    pairs: Array,
    by_feature: Array,
    counts: Array,
    cells: Array,
    sums: Array,
    rules: Rules,
    parts_rows: Array,
) -> None:
    for feature in range(len(trials)):
        codes, count = by_feature[feature], counts[feature]
        for cell in range(count + 1):
            put_pair(cells, cell, no_pair())
        lowest, highest = count, -1
        for position in range(len(rows)):
            code = int(codes[rows[position]])
            add_to(cells, code, pair_at(pairs, position))
            lowest, highest = min(lowest, code), max(highest, code if code < count else -1)
        groups = sum_bins(cells, count, sums)
        offer(trials, feature, 0, sums, groups, rules)
        parts_rows[feature] = highest > lowest or (groups.has_missing and highest >= 0)


def standings_of(node: Array, rows: Array, pairs: Array, bins: Bins, rules: Rules) -> Standings:
    """`node` is a node's record, and `pairs` holds the g and h of its `rows`."""
    trials = blank_nodes(len(bins.counts))
    trials["sum_g"], trials["sum_h"] = node["sum_g"], node["sum_h"]
    cells, sums = np.empty(bins.width, SUM), empty_sums(bins.width)
    parts_rows = np.empty(len(trials), np.bool_)
    _stand(trials, rows, pairs, bins.by_feature, bins.counts, cells, sums, rules, parts_rows)
    return Standings(trials["gain"].copy(), parts_rows)
