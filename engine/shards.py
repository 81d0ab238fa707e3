"""Keeps blocks on disk: compressed, dealt over folders, and read ahead of need.

Each folder gets one temporary file without a name, a *shard*. The operating system frees it when it
is closed, and also when the process is killed, so nothing can be left behind.
"""

import tempfile
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from boostscope.engine.compiling import Array, aligned_empty
from boostscope.engine.packing import Form, Packer
from boostscope.problem import Problem


class Shard:
    def __init__(self, folder: Path) -> None:
        self.folder, self.size = folder, 0
        self._lock = threading.Lock()
        with self._using():
            self._file = tempfile.TemporaryFile(dir=folder, prefix="boostscope-")  # noqa: SIM115

    def append(self, content: Array) -> int:
        """Returns where the content begins."""
        with self._using():
            self._file.write(content.data)
            self._file.flush()
        self.size += len(content)
        return self.size - len(content)

    def read_into(self, room: Array, offset: int) -> None:
        with self._using():
            if self._file.closed:
                raise Problem("engine.disk_closed")
            self._file.seek(offset)
            self._file.readinto(room.data)

    def close(self) -> None:
        with self._lock, suppress(OSError):  # On a full disk it closes, but fails to flush.
            self._file.close()

    @contextmanager
    def _using(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except OSError as error:
            raise Problem("engine.disk_failed", folder=self.folder, reason=error.strerror) from None


class Stored(NamedTuple):
    shard: Shard
    offset: int
    size: int  # In bytes.
    form: Form
    numbers: int


class BlockStore:
    """Blocks of bin numbers, written once and then read in order any number of times."""

    packer: Packer  # Set before the first block is written.

    def __init__(self, folders: Sequence[Path], compress: bool, prefetch: bool) -> None:
        self.compress, self.prefetch = compress, prefetch
        self.shards: list[Shard] = []
        self.blocks: list[Stored] = []
        try:
            self.shards.extend(map(Shard, folders))
        except BaseException:
            self.close()
            raise

    def write(self, block: Array) -> None:
        codes = block.ravel()
        form, content = self.packer.pack(codes) if self.compress else (Form.PLAIN, codes.view("u1"))
        shard = self.shards[len(self.blocks) % len(self.shards)]
        self.blocks.append(Stored(shard, shard.append(content), len(content), form, len(codes)))

    def stream(self) -> Iterator[Array]:
        """Every block's numbers, flat and in order. Each is valid until the next is asked for."""
        ahead = len(self.shards) if self.prefetch else 0
        largest = max(block.size for block in self.blocks)
        rooms = [
            (aligned_empty((largest,), np.uint8), self.packer.room(self.blocks[0].numbers))
            for _ in range(ahead + 1)
        ]

        def load(index: int) -> Array:
            shard, offset, size, form, numbers = self.blocks[index]
            content, room = rooms[index % len(rooms)]
            shard.read_into(content[:size], offset)
            return self.packer.unpack(form, content[:size], numbers, room)

        count = len(self.blocks)
        if not ahead:
            yield from map(load, range(count))
            return
        # While the caller works on one block, a thread for each shard fetches the coming ones.
        with ThreadPoolExecutor(ahead, "boostscope-prefetch") as readers:
            coming = deque(readers.submit(load, index) for index in range(min(ahead, count)))
            for index in range(ahead, ahead + count):
                if index < count:
                    coming.append(readers.submit(load, index))
                yield coming.popleft().result()

    def close(self) -> None:
        for shard in self.shards:
            shard.close()
