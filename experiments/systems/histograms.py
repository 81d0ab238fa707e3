"""Histograms added up over shards, and histograms had by subtraction."""

from dataclasses import replace

import numpy as np

from boostscope import engine
from boostscope.engine.bins import Bins, quantile_bins
from boostscope.engine.compiling import Array
from boostscope.engine.hist import build_histogram, sum_bins
from boostscope.engine.hist_search import HistSearch
from boostscope.engine.nodes import SUM
from boostscope.engine.scan import offer
from boostscope.experiments.systems.readings import MEGABYTE, Reading, Readings, take_turns
from boostscope.experiments.systems.workload import Workload, generated_table

SHARDED_ROWS = (1000, 10_000, 100_000, 1_000_000)
SHARDS, SHARDED_FEATURES, SHARDED_DEPTH = 4, 8, 4

DEPTHS = (1, 2, 4, 6, 8)
ROWS, FEATURES, TREES = 100_000, 32, 3


def histogram_of(rows: Array, bins: Bins, pairs: Array) -> Array:
    histogram = np.empty((bins.by_row.shape[1], bins.width), SUM)
    build_histogram(histogram, 0, len(histogram), rows, bins.by_row, pairs)
    return histogram


def added_up(messages: list[Array]) -> Array:
    total = np.zeros_like(messages[0])
    for histogram in messages:
        total["g"] += histogram["g"]
        total["h"] += histogram["h"]
    return total


class BinnedSearch(HistSearch):
    """The engine's histogram search, on the table's usual bins."""

    def __init__(self, data: engine.Data, params: engine.Params, capacity: int) -> None:
        super().__init__(data, params, capacity, quantile_bins(data, params.max_bin, 1))


class ShardedSearch(BinnedSearch):
    """Every shard sums its own rows of a node, and the split is chosen from their messages."""

    bytes_sent = 0

    def gather(self, rows: Array) -> Array:
        shard_of_row = rows.astype(np.int64) * SHARDS // self.data.row_count
        shards = [rows[shard_of_row == shard] for shard in range(SHARDS)]
        messages = [histogram_of(own_rows, self.bins, self.pairs) for own_rows in shards]
        self.bytes_sent += sum(message.nbytes for message in messages)
        return added_up(messages)

    def find_splits(self, nodes: Array, first: int, last: int, rows: Array, allowed: Array) -> None:
        for index in range(first, last):
            node = nodes[index]
            for feature, cells in enumerate(self.gather(rows[node["start"] : node["end"]])):
                groups = sum_bins(cells, self.bins.counts[feature], self.sums[0])
                offer(nodes, index, feature, self.sums[0], groups, self.rules)
            node["threshold"] = self.bins.edges[node["feature"], node["boundary"]]


class NeverSubtracts(BinnedSearch):
    def find_splits(self, nodes: Array, first: int, last: int, rows: Array, allowed: Array) -> None:
        nodes["slot"][:first] = 0  # Says that no parent's histogram was kept.
        super().find_splits(nodes, first, last, rows, allowed)


def measure_bytes(rows: int) -> Readings:
    """Bytes do not vary from run to run, so they are counted once."""
    params = engine.Params(max_depth=SHARDED_DEPTH, nthread=1)
    work = Workload(*generated_table(rows, SHARDED_FEATURES), params, rounds=1)
    search = work.search(ShardedSearch)
    assert isinstance(search, ShardedSearch)
    agrees = work.splits(search) == work.expected
    yield Reading("off", rows, (search.bins.by_row.nbytes + work.pairs[0].nbytes) / MEGABYTE)
    yield Reading("on", rows, search.bytes_sent / MEGABYTE, agrees)


def rows_summed(trees: list[Array], depth: int) -> int:
    """How many rows went into histograms. The deepest nodes need none."""
    built = np.concatenate(trees)
    built = built[(built["depth"] < depth) & ~built["subtracted"]]
    return int((built["end"] - built["start"]).sum())


def measure_subtraction(depth: int, rows: int = ROWS) -> Readings:
    """Each reading brings its side's count of rows summed."""
    params = engine.Params(max_depth=depth, nthread=1)
    work = Workload(*generated_table(rows, FEATURES), params, TREES)
    off, on = work.search(NeverSubtracts), work.search(BinnedSearch)
    summed = {"off": rows_summed(work.grown(off), depth), "on": rows_summed(work.grown(on), depth)}
    sides = {"off": lambda: work.splits(off), "on": lambda: work.splits(on)}
    for reading in take_turns(depth, sides, work.expected):
        yield replace(reading, detail=summed[reading.side])
