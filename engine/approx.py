"""The paper's approximate method, with cuts proposed once per tree or afresh in every node."""

import numpy as np

from boostscope.engine.bins import Bins
from boostscope.engine.columns import END, ROW, START, sorted_columns
from boostscope.engine.compiling import Array, kernel, unsigned
from boostscope.engine.data import Data
from boostscope.engine.exact import ExactSearch
from boostscope.engine.gain import Rules
from boostscope.engine.hist_search import HistSearch
from boostscope.engine.nodes import G, H
from boostscope.engine.params import Params
from boostscope.engine.sampling import Sample
from boostscope.engine.scan import Groups, offer
from boostscope.engine.sketch import Sketch, empty_sketch, propose, sketch_weights
from boostscope.engine.threads import Part, run_parts, share


def most_bins(data: Data, params: Params) -> int:
    return min(params.max_bin, data.row_count)


@kernel
def bin_columns(
    first: int,
    last: int,
    entries: Array,
    column_spans: Array,
    weights: Array,
    X: Array,
    sketch: Sketch,
    edges: Array,
    counts: Array,
    by_feature: Array,
) -> None:
    """Proposes cuts for the features first..last, and gives every row its bin."""
    for feature in range(first, last):
        column = entries[column_spans[feature, START] : column_spans[feature, END]]
        counts[feature] = count = propose(column, weights, X, feature, sketch, edges[feature, 1:])
        codes = by_feature[feature]
        if len(column) < len(codes):
            for row in range(len(codes)):
                codes[row] = count
        for index in range(count):
            for position in range(sketch.starts[index], sketch.starts[index + 1]):
                codes[column[unsigned(position)] & ROW] = index


class GlobalSearch(HistSearch):
    """The histogram search, on bins made afresh for each tree."""

    lightness = 1

    def __init__(self, data: Data, params: Params, capacity: int) -> None:
        self.columns = sorted_columns(data, params.nthread)
        most, rows = most_bins(data, params), data.row_count
        has_missing = np.diff(self.columns.spans).ravel() < rows
        bins = Bins(rows, np.full(data.feature_count, most), has_missing)
        super().__init__(data, params, capacity, bins)
        self.sketches = [empty_sketch(data.row_count, most) for _ in range(self.threads)]

    def start(self, pairs: Array, sample: Sample) -> None:
        super().start(pairs, sample)
        data, bins, columns = self.data, self.bins, self.columns
        weights = sketch_weights(pairs, data.weights, sample.rows)

        def bin_features(part: Part) -> None:
            bin_columns(
                *part.of(data.feature_count), columns.entries, columns.spans, weights, data.X,
                self.sketches[part.number], bins.edges, bins.counts, bins.by_feature,
            )  # fmt: skip

        run_parts(bin_features, self.threads)
        share(bins.pack_rows, data.row_count, self.threads)


@kernel
def search_locally(
    nodes: Array,
    first: int,
    last: int,
    features: Array,
    allowed: Array,
    entries: Array,
    column_spans: Array,
    X: Array,
    pairs: Array,
    weights: Array,
    sketch: Sketch,
    cuts: Array,
    sums: Array,
    rules: Rules,
) -> None:
    """Finds the best split of each node first..last, on cuts proposed from its own rows."""
    for index in range(first, last):
        node = nodes[index]
        for feature in features:
            if not allowed[(index - first) % len(allowed), feature]:
                continue
            span = column_spans[index, feature]
            column = entries[span[START] : span[END]]
            count = propose(column, weights, X, feature, sketch, cuts)
            sums[0].g = sums[0].h = sum_g = sum_h = 0.0
            for group in range(count):
                for position in range(sketch.starts[group], sketch.starts[group + 1]):
                    row = column[unsigned(position)] & ROW
                    sum_g += pairs[row, G]
                    sum_h += pairs[row, H]
                sums[group + 1].g, sums[group + 1].h = sum_g, sum_h
            has_missing = len(column) < node.end - node.start
            missing = (node.sum_g - sum_g, node.sum_h - sum_h) if has_missing else (0.0, 0.0)
            groups = Groups(count, has_missing, missing[G], missing[H], True)
            offer(nodes, index, feature, sums, groups, rules)
            if node.feature == feature:
                node.threshold = cuts[node.boundary - 1] if node.boundary else -np.inf


class LocalSearch(ExactSearch):
    """Keeps each node's columns sorted, as exact does, but tries only the node's own quantiles."""

    def __init__(self, data: Data, params: Params, capacity: int, constant_h: bool) -> None:
        super().__init__(data, params, capacity)
        most = most_bins(data, params)
        self.sketches = [
            empty_sketch(data.row_count, most, constant_h) for _ in range(self.threads)
        ]
        self.cuts = np.empty((self.threads, most), np.float32)

    def start(self, pairs: Array, sample: Sample) -> None:
        super().start(pairs, sample)
        self.weights = sketch_weights(pairs, self.data.weights, None)

    def search(
        self, nodes: Array, first: int, last: int, rows: Array, allowed: Array, part: Part
    ) -> None:
        thread = part.number
        search_locally(
            nodes, first, last, self.features_of(part), allowed, self.entries, self.spans,
            self.data.X, self.pairs, self.weights, self.sketches[thread], self.cuts[thread],
            self.sums[thread], self.rules,
        )  # fmt: skip
