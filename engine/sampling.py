"""Random draws that can be made again: each depends only on the seed and on what it is for."""

import hashlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from boostscope.engine.compiling import Array, inlined, kernel, pasted, single
from boostscope.engine.params import Params


def stream(*purpose: object) -> int:
    """Names a stream of random numbers."""
    digest = hashlib.blake2b(" ".join(map(str, purpose)).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


@inlined
def uniform(key: int, index: int) -> float:
    """The stream's number at this index, in [0, 1), by the SplitMix64 generator."""
    bits = np.uint64(key) + np.uint64(index) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@kernel
def fill_uniform(key: int, numbers: Array) -> None:
    for index in range(len(numbers)):
        numbers[index] = uniform(key, index)


@kernel
def draw_rows(key: int, rate: float, kept: Array) -> None:
    for row in range(len(kept)):
        kept[row] = uniform(key, row) < rate


@kernel
def draw_features(key: int, first: int, rate: float, offered: Array, kept: Array) -> None:
    """Each row of `kept` takes max(1, ⌊rate × count⌋) of the offered features, fairly."""
    count = 0
    for is_offered in offered:
        count += is_offered
    for draw in range(len(kept)):
        remaining, wanted = count, max(1, int(single(rate) * single(count)))
        for feature in range(len(offered)):
            number = uniform(key, (first + draw) * len(offered) + feature)
            kept[draw, feature] = offered[feature] and number * remaining < wanted
            wanted -= kept[draw, feature]
            remaining -= offered[feature]


class Draws(NamedTuple):
    """What a kernel needs to narrow a tree's features down to a level's, and then to a node's."""

    level_key: int
    level_rate: float
    node_key: int
    node_rate: float
    by_tree: Array
    by_level: Array  # Working space.


@pasted
def draw_allowed(draws: Draws, depth: int, first: int, allowed: Array) -> None:
    """Marks the features of the nodes from `first` on, one in each row of `allowed`."""
    draw_features(draws.level_key, depth, draws.level_rate, draws.by_tree[0], draws.by_level)
    draw_features(draws.node_key, first, draws.node_rate, draws.by_level[0], allowed)


@lru_cache(maxsize=8)
def _every_feature(count: int) -> tuple[Array, Array]:
    return np.ones((1, count), np.bool_), np.arange(count)


class Sample:
    """The rows and features that one tree may use. `rows` marks them, or is None for all."""

    def __init__(
        self, params: Params, shape: tuple[int, ...], round_index: int, class_index: int
    ) -> None:
        self._params = params
        self._tree = params.seed, round_index, class_index
        self.rows: Array | None = None
        if params.subsample < 1:
            self.rows = np.empty(shape[0], np.bool_)
            draw_rows(stream(*self._tree, "rows"), params.subsample, self.rows)
        self._by_tree, self.tree_features = _every_feature(shape[1])
        if params.colsample_bytree < 1:
            every, self._by_tree = self._by_tree[0], np.empty_like(self._by_tree)
            key = stream(*self._tree, "tree")
            draw_features(key, 0, params.colsample_bytree, every, self._by_tree)
            self.tree_features = np.flatnonzero(self._by_tree)

    def draws(self) -> Draws:
        params, by_tree = self._params, self._by_tree
        return Draws(
            stream(*self._tree, "level"), params.colsample_bylevel,
            stream(*self._tree, "node"), params.colsample_bynode,
            by_tree, np.empty_like(by_tree),
        )  # fmt: skip

    def features(self, depth: int, first: int, last: int) -> Array:
        """Marks the features of the nodes first..last: one row for them all, or one each."""
        params = self._params
        if params.colsample_bylevel == params.colsample_bynode == 1:
            return self._by_tree
        rows = last - first if params.colsample_bynode < 1 else 1
        allowed = np.empty((rows, self._by_tree.size), np.bool_)
        draw_allowed(self.draws(), depth, first, allowed)
        return allowed
