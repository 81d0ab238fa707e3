"""Generated tables, and trees to grow on them with one search or another."""

from collections.abc import Callable, Iterable

import numpy as np

from boostscope import engine
from boostscope.engine.compiling import Array
from boostscope.engine.grower import Grower, most_nodes
from boostscope.engine.sampling import Sample
from boostscope.engine.search import Search

SearchKind = Callable[[engine.Data, engine.Params, int], Search]


def exactly_summable(values: Array) -> Array:
    """Multiples of 1/1024 have the same sum in any order, so two sides must agree to the bit."""
    return (np.round(values * 1024) / 1024).astype(np.float32)


def generated_table(rows: int, features: int, seed: int = 0) -> tuple[Array, Array]:
    """Bell-shaped features, of which the first four decide the target, and noise."""
    random = np.random.default_rng(seed)
    X = random.standard_normal((rows, features), np.float32)
    signal = np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2] + np.abs(X[:, 3])
    return X, signal + random.standard_normal(rows, np.float32) / 2


def generated_pairs(rows: int) -> Array:
    """g and h, as under squared error."""
    pairs = np.ones((rows, 2), np.float32)
    pairs[:, 0] = exactly_summable(np.random.default_rng(0).standard_normal(rows, np.float32))
    return pairs


def splits_of(nodes: Array) -> bytes:
    """All that decides a tree's predictions, in a form that can be compared."""
    is_split = nodes["left"] >= 0
    parts = [nodes[name][is_split] for name in ("feature", "threshold", "missing_left")]
    return b"".join(part.tobytes() for part in [*parts, nodes["left"], nodes["value"]])


def model_splits(trees: Iterable[engine.Tree]) -> list[bytes]:
    return [splits_of(tree.nodes) for tree in trees]


class Workload:
    """The g and h of a few real rounds. Every side grows its trees from these."""

    def __init__(self, X: Array, y: Array, params: engine.Params, rounds: int) -> None:
        self.data, self.params = engine.Data(X, y), params.effective()
        training = engine.Training(self.data, params)
        self.pairs = []
        for done in range(rounds):
            self.pairs.append(training.booster.gradients(training.booster.margins)[0])
            training.extend_to(done + 1)
        self.trees = training.model.trees
        self.expected = model_splits(self.trees)

    def search(self, kind: SearchKind, data: engine.Data | None = None) -> Search:
        return kind(data or self.data, self.params, most_nodes(self.params, self.data.row_count))

    def grown(self, search: Search) -> list[Array]:
        grower, trees = Grower(search), []
        for index, pairs in enumerate(self.pairs):
            nodes = grower.grow(pairs, Sample(self.params, self.data.X.shape, index, 0))
            assert nodes is not None
            trees.append(nodes.copy())
        return trees

    def splits(self, search: Search) -> list[bytes]:
        return [splits_of(nodes) for nodes in self.grown(search)]
