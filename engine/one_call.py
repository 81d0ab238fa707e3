"""Grows a whole tree in one call, by compiling the grower's own loop. The trees are the same.

On a small table, a level of a tree takes less time than Python needs to call its kernels. Where one
thread does all the work, Python has nothing to decide between those calls, and can be left out.
"""

from typing import Any, NamedTuple

from boostscope.engine.approx import GlobalSearch
from boostscope.engine.columns import divide_columns
from boostscope.engine.compiling import Array, any_int, kernel, pasted
from boostscope.engine.exact import ExactSearch, search_columns
from boostscope.engine.gain import Rules
from boostscope.engine.grower import Grower, Limits, finish, grow_nodes
from boostscope.engine.hist_search import Binned, HistSearch, assign_slots, search_bins
from boostscope.engine.routing import join_pieces, plant, route_by_bin, route_by_value, sum_rows
from boostscope.engine.sampling import Sample
from boostscope.engine.search import Search

# Those of a named tuple. Python hands a kernel a plain tuple in half the time.
Fields = tuple[Any, ...]
_grow_nodes = pasted(grow_nodes)


class Exact(NamedTuple):
    """The arrays of an `ExactSearch`."""

    features: Array
    allowed: Array
    entries: Array
    working: Array
    spans: Array
    ascends: Array
    X: Array
    pairs: Array
    sums: Array
    went_left: Array
    spare: Array
    lefts: Array
    rules: Rules


@pasted
def _find_exact(it: Exact, nodes: Array, first: int, last: int, rows: Array) -> None:
    entries = it.entries
    if first > 0:
        source, entries = it.entries if first == 1 else it.working, it.working
        divide_columns(
            nodes, first, last, it.features, source, entries, it.spans, it.went_left, it.spare
        )
    search_columns(
        nodes, first, last, it.features, it.allowed, entries, it.spans,
        it.ascends, it.X, it.pairs, it.sums, it.rules,
    )  # fmt: skip


@pasted
def _divide_exact(it: Exact, nodes: Array, first: int, last: int, rows: Array) -> None:
    route_by_value(nodes, first, last, rows, it.spare, it.lefts, any_int(0), it.X, it.went_left)
    join_pieces(nodes, first, last, rows, it.spare, it.lefts)
    sum_rows(nodes, first, last, rows, it.pairs)


@kernel
def grow_exact(arrays: Fields, nodes: Array, kept: Array, rows: Array, limits: Limits) -> int:
    """Returns the number of nodes, or 0 if their numbers are not finite."""
    it = Exact(*arrays)
    plant(nodes, kept, rows, it.pairs)
    count = _grow_nodes(_find_exact, _divide_exact, it, nodes, rows, None, limits)
    return count * finish(nodes[:count], limits, it.rules)


class Hist(NamedTuple):
    """The arrays of a `HistSearch`."""

    allowed: Array
    table: Binned
    by_feature: Array
    pairs: Array
    slots: Array
    own: Array
    sums: Array
    spare: Array
    lefts: Array
    rules: Rules


@pasted
def _find_hist(it: Hist, nodes: Array, first: int, last: int, rows: Array) -> None:
    assign_slots(nodes, first, last, len(it.slots))
    search_bins(
        nodes, first, last, 0, it.table.by_row.shape[1], it.allowed, rows, None,
        it.table, it.pairs, it.slots, it.own, it.sums, it.rules,
    )  # fmt: skip


@pasted
def _divide_hist(it: Hist, nodes: Array, first: int, last: int, rows: Array) -> None:
    piece, counts = any_int(0), it.table.counts
    route_by_bin(nodes, first, last, rows, it.spare, it.lefts, piece, it.by_feature, counts)
    join_pieces(nodes, first, last, rows, it.spare, it.lefts)


@kernel
def grow_hist(
    arrays: Fields, nodes: Array, kept: Array, rows: Array, queue: Array | None, limits: Limits
) -> int:
    it = Hist(*arrays)
    plant(nodes, kept, rows, it.pairs)
    count = _grow_nodes(_find_hist, _divide_hist, it, nodes, rows, queue, limits)
    return count * finish(nodes[:count], limits, it.rules)


class OneCallGrower(Grower):
    search: ExactSearch | HistSearch

    def grow(self, pairs: Array, sample: Sample) -> Array | None:
        search, allowed = self.search, sample.features(0, 0, 1)
        search.start(pairs, sample)
        root = self.nodes, search.kept(sample), self.rows
        routing = search.spare_rows, search.lefts
        if isinstance(search, ExactSearch):
            exact = (
                search.features, allowed, search.entries, search.working, search.spans,
                search.columns.ascends, search.data.X, pairs, search.sums[0], search.went_left,
                *routing, search.rules,
            )  # fmt: skip
            count = grow_exact(exact, *root, self.limits)
        else:
            hist = (
                allowed, search.table, search.bins.by_feature, pairs, search.slots,
                search.own[0], search.sums[0], *routing, search.rules,
            )  # fmt: skip
            count = grow_hist(hist, *root, self.queue, self.limits)
        return self.nodes[:count] if count else None


def quickest_grower(search: Search) -> Grower:
    draws_features = min(search.params.colsample_bylevel, search.params.colsample_bynode) < 1
    is_plain = type(search) in (ExactSearch, HistSearch, GlobalSearch) and not draws_features
    return (OneCallGrower if is_plain and search.threads == 1 else Grower)(search)
