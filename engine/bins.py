"""A table in which every value is replaced by the number of its bin."""

from collections.abc import Sequence

import numpy as np

from boostscope.engine.bundles import bundle, no_bundles
from boostscope.engine.columns import present_counts
from boostscope.engine.compiling import Array, kernel, unsigned
from boostscope.engine.cuts import quantile_cuts
from boostscope.engine.data import Data
from boostscope.engine.machine import prefetch
from boostscope.engine.threads import share, thread_count

BLOCK = 256
CELLS_IN_A_LINE = 16  # Of the cache.


class Bins:
    """Bin b of a feature holds edges[feature, b] ≤ value < edges[feature, b + 1].

    A missing value gets the number after the feature's last bin, `counts[feature]`. The numbers are
    stored twice: histograms read them a row at a time, and a split reads one feature.
    """

    def __init__(self, rows: int, counts: Array, has_missing: Array) -> None:
        self.counts, self.sizes = counts, counts + has_missing
        self.edges = np.full((len(counts), counts.max() + 1), np.inf, np.float32)
        self.edges[:, 0] = -np.inf
        self.bundles = no_bundles(self.sizes)
        code = np.uint8 if self.sizes.max() <= 256 else np.uint16
        self.by_row: Array = np.empty((rows, len(counts)), code)
        self.by_feature: Array = np.empty((len(counts), rows), code)

    @staticmethod
    def on_cuts(rows: int, cuts: Sequence[Array], has_missing: Array) -> "Bins":
        """With room for this many rows."""
        bins = Bins(rows, np.array([len(part) for part in cuts]), has_missing)
        for feature, feature_cuts in enumerate(cuts):
            bins.edges[feature, 1 : len(feature_cuts) + 1] = feature_cuts
        return bins

    @property
    def width(self) -> int:
        """Of a histogram. It is odd, or like bins of all features would compete for a cache set."""
        return int(max(self.edges.shape[1], self.bundles.combinations.max())) | 1

    def fill(self, X: Array, nthread: int) -> None:
        """Gives the first rows of `by_feature` the bin numbers of these values."""

        def job(start: int, end: int) -> None:
            values, found = np.empty(BLOCK, np.float32), np.empty(BLOCK, np.uint32)
            _find_bins(X, start, end, self.edges, self.counts, values, found, self.by_feature)

        share(job, len(X), thread_count(nthread, 4 * X.size))

    def pack_rows(self, start: int, end: int) -> None:
        """Brings these rows of `by_row` into line with `by_feature`, a column for each feature."""
        _transpose(self.by_feature, start, end, self.by_row)

    def pack_bundled(self, nthread: int) -> None:
        """Makes `by_row`, in which features with few bins share columns."""
        bundles, columns = bundle(self.by_feature, self.sizes)
        if len(columns) < len(self.counts):
            self.bundles, self.by_row = bundles, np.stack(columns, axis=1)
        else:
            share(self.pack_rows, len(self.by_row), thread_count(nthread, self.by_row.size))

    def cuts(self, feature: int) -> Array:
        return self.edges[feature, 1 : self.counts[feature] + 1].copy()


def bins_from_cuts(X: Array, cuts: Sequence[Array], nthread: int) -> Bins:
    bins = Bins.on_cuts(len(X), cuts, present_counts(X) < len(X))
    bins.fill(X, nthread)
    bins.pack_bundled(nthread)
    return bins


def quantile_bins(data: Data, max_bin: int, nthread: int, weights: Array | None = None) -> Bins:
    """Bins made once for all trees, by the sample weights unless others are given."""

    def prepare() -> Bins:
        heft = data.weights if weights is None else weights
        return bins_from_cuts(data.X, quantile_cuts(data.X, heft, max_bin, nthread), nthread)

    return data.prepared(("bins", max_bin), prepare) if weights is None else prepare()


@kernel
def _transpose(by_feature: Array, start: int, end: int, by_row: Array) -> None:
    for first in range(start, end, BLOCK):
        for feature in range(len(by_feature)):
            for row in range(first, min(first + BLOCK, end)):
                by_row[unsigned(row), feature] = by_feature[feature, unsigned(row)]


@kernel
def _find_bins(
    X: Array,
    start: int,
    end: int,
    edges: Array,
    counts: Array,
    values: Array,
    found: Array,
    by_feature: Array,
) -> None:
    """A binary search for a whole block of rows at once, so that their steps overlap."""
    for first in range(start, end, BLOCK):
        block = X[first : min(first + BLOCK, end)]
        for feature in range(X.shape[1]):
            # Reading by column hides from the processor what comes next: the block below.
            coming = (first + BLOCK) * X.shape[1] + feature * BLOCK
            for cell in range(coming, min(coming + BLOCK, X.size), CELLS_IN_A_LINE):
                prefetch(X, cell)
            for row in range(len(block)):
                values[row] = block[row, feature]
            count = counts[feature]
            half = count // 2
            middle, remaining = edges[feature, half], count - half
            for row in range(len(block)):  # In the first step, all rows meet the same edge.
                found[row] = half * (middle <= values[row])
            while remaining > 1:
                half = remaining // 2
                ahead = edges[feature, half:]
                for row in range(len(block)):
                    found[row] += half * (ahead[found[row]] <= values[row])
                remaining -= half
            codes = by_feature[feature, first:]
            for row in range(len(block)):
                codes[row] = found[row] if values[row] == values[row] else count
