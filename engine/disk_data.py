"""A table whose features are too large for memory. They are kept on disk, as blocks of bin numbers.

The chunks are read twice: once to sketch each feature's quantiles, and once to bin the rows.
"""

import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.bins import Bins
from boostscope.engine.chunks import Chunks, Pass
from boostscope.engine.columns import present_counts
from boostscope.engine.compiling import CACHE, USER_CACHE, Array
from boostscope.engine.cuts import checked_cuts
from boostscope.engine.data import Data
from boostscope.engine.packing import Packer
from boostscope.engine.params import SETTINGS
from boostscope.engine.setting import Setting
from boostscope.engine.shards import BlockStore
from boostscope.engine.summary import QuantileSketch
from boostscope.engine.threads import share, thread_count
from boostscope.problem import Problem

Folder = str | PathLike[str]
STEPS_PER_BIN = 4  # How much finer than the bins the sketch is.
MOST_BLOCK_CELLS = 2**22  # A larger block is no quicker, because it leaves the cache.
SORTING_BYTES = 80  # What summarising a column takes for each of its rows.


def usual_folder() -> Path:
    """The user's cache folder if it can be written, as the temporary one is often in memory."""
    return USER_CACHE if CACHE else Path(tempfile.gettempdir())


class DiskData(Data):
    """Stands in for a `Data` in a `Training` by `hist`. Close it, or use it in a `with`.

    `chunks()` gives tuples (X, y), (X, y, weights) or (X, y, weights, queries). `memory` is how
    many bytes of features may be held at once. `cuts` replaces those of the sketch.
    """

    def __init__(
        self,
        chunks: Chunks,
        *,
        memory: int = 2**26,
        folders: Folder | Sequence[Folder] = (),
        compress: bool = True,
        prefetch: bool = True,
        max_bin: int = 256,
        cuts: Sequence[ArrayLike] | None = None,
        nthread: int = 0,
    ) -> None:
        self.memory: int = Setting("memory", int, 0, low=1).check(memory)
        max_bin = SETTINGS["max_bin"].check(max_bin)
        self.max_bin = max_bin if cuts is None else None
        self._nthread: int = SETTINGS["nthread"].check(nthread)
        places = [folders] if isinstance(folders, str | PathLike) else folders
        paths = [Path(place) for place in places or [usual_folder()]]
        self.store = BlockStore(paths, compress, prefetch)
        try:
            present = self._sketch(Pass(chunks, self._piece_rows), max_bin, cuts)
            self._write_blocks(Pass(chunks, self._block_rows), present)
        except BaseException:
            self.close()
            raise

    @property
    def X(self) -> Array:
        raise Problem("engine.features_on_disk")

    @property
    def block_count(self) -> int:
        return len(self.store.blocks)

    @property
    def binned_bytes(self) -> int:
        """The size of all blocks before compression."""
        return self.row_count * self.feature_count * self.bins.by_row.itemsize

    @property
    def disk_bytes(self) -> list[int]:
        """By folder."""
        return [shard.size for shard in self.store.shards]

    def blocks(self) -> Iterator[Array]:
        """One pass over the table: each block's bin numbers, as rows × features."""
        for codes in self.store.stream():
            yield codes.reshape(-1, self.feature_count)

    def close(self) -> None:
        """Frees the disk. Models stay usable."""
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _block_rows(self, features: int) -> int:
        """A bin number takes up to two bytes. A block is held up to four times while it is
        unpacked, and one is in use while one more comes from each shard. Writing takes no more."""
        row_bytes = 2 * 4 * (1 + len(self.store.shards)) * features
        Setting("memory", int, 0, low=row_bytes).check(self.memory)
        return max(1, min(self.memory // row_bytes, MOST_BLOCK_CELLS // features))

    def _piece_rows(self, features: int) -> int:
        """The sketch takes float32 values, and every thread may be sorting a column of them."""
        row_bytes = 4 * features + SORTING_BYTES * thread_count(self._nthread, self.memory)
        return max(1, self.memory // row_bytes)

    def _sketch(self, reading: Pass, max_bin: int, cuts: Sequence[ArrayLike] | None) -> Array:
        """The first pass. Returns how many values each feature has."""
        sketches: list[QuantileSketch] = []
        present = np.zeros(1, np.int64)

        def add(X: Array, weights: Array | None, first: int, last: int) -> None:
            for feature in range(first, last):
                sketches[feature].add(X[:, feature], weights)

        for X, weights in reading.batches():
            present = present + present_counts(X)
            if cuts is None:
                sketches = sketches or [QuantileSketch(STEPS_PER_BIN * max_bin) for _ in X.T]
                # Short columns would only make the threads queue for Python's lock.
                share(partial(add, X, weights), X.shape[1], thread_count(self._nthread, 4 * len(X)))
        self._describe_rows(reading.row_count, reading.feature_count, *reading.joined())
        if cuts is None:
            cuts = [sketch.summary().cuts(max_bin) for sketch in sketches]
        self.cuts = checked_cuts(cuts, self.feature_count)
        return present

    def _write_blocks(self, reading: Pass, present: Array) -> None:
        """The second pass, which must meet the rows of the first."""
        has_missing = present < self.row_count
        self.bins = Bins.on_cuts(0, self.cuts, has_missing)  # The rows are on disk.
        self.block_rows = min(self._block_rows(self.feature_count), self.row_count)
        self.store.packer = Packer(self.bins.by_row.dtype, int(self.bins.sizes.max()))
        block = Bins.on_cuts(self.block_rows, self.cuts, has_missing)
        for X, _ in reading.batches():
            if X.shape[1] != self.feature_count or reading.row_count > self.row_count:
                raise Problem("engine.chunks_changed")
            present = present - present_counts(X)
            block.fill(X, self._nthread)
            block.pack_rows(0, len(X))
            self.store.write(block.by_row[: len(X)])
        if present.any() or not np.array_equal(reading.joined()[0], self.y):
            raise Problem("engine.chunks_changed")
