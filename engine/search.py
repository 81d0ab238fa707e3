"""What the grower asks of a tree method."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from boostscope.engine.compiling import Array
from boostscope.engine.data import Data
from boostscope.engine.gain import rules_of
from boostscope.engine.params import Params
from boostscope.engine.sampling import Sample
from boostscope.engine.threads import run_all, thread_count


class Search(ABC):
    """Finds splits and divides rows for a batch of nodes, whose ids are first..last (excluded)."""

    def __init__(self, data: Data, params: Params) -> None:
        self.data, self.params, self.rules = data, params, rules_of(params)
        self.threads = min(thread_count(params.nthread, data.X.size), data.feature_count)

    @abstractmethod
    def start(self, pairs: Array, sample: Sample) -> None:
        """Gets ready for a tree on these g and h."""

    @abstractmethod
    def find_splits(self, nodes: Array, first: int, last: int, rows: Array, allowed: Array) -> None:
        """Records each node's best split. `allowed` marks features: one row for all, or one each."""

    @abstractmethod
    def divide(self, nodes: Array, first: int, last: int, rows: Array) -> None:
        """Hands these new children their parents' rows."""

    def share_features(
        self, job: Callable[[Array, int, int], None], nodes: Array, first: int, last: int
    ) -> None:
        """Runs `job(nodes, part, parts)` for each part of the features, and keeps the best splits."""
        parts = 1
        if self.threads > 1:
            rows = int(nodes["end"][last - 1]) - int(nodes["start"][first])
            # Looking at a node at all costs about as much as a few hundred rows.
            cells = (rows + 256 * (last - first)) * self.data.feature_count
            parts = thread_count(self.threads, cells)
        if parts == 1:
            job(nodes, 0, 1)
            return
        copies = [np.frombuffer(bytearray(nodes[:last]), nodes.dtype) for _ in range(parts - 1)]
        run_all(job, [(own, part, parts) for part, own in enumerate([nodes, *copies])])
        for copy in copies:  # In the features' order, so that ties fall as with one thread.
            better = first + np.flatnonzero(copy["gain"][first:] > nodes["gain"][first:last])
            nodes[better] = copy[better]
