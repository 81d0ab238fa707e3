"""Makes a block of bin numbers smaller, in a way that is quick to undo.

Every pass unpacks every block, so speed matters more than size. Bin numbers below 2ᵇ need only b
bits each, and dropping the others is nearly free. LZ4 does better on a table that repeats itself,
such as a mostly empty one, but is several times slower: it is used only if it halves that again.
"""

from enum import Enum

import lz4.block
import numpy as np

from boostscope.engine.compiling import Array, aligned_empty, kernel

WORTHWHILE_SHARE = 0.5  # Of the size without LZ4.
WORDS_AT_ONCE = 256  # So that all of them stay in the nearest cache.


class Form(Enum):
    PLAIN = 0
    BITS = 1
    LZ4 = 2


@kernel
def transpose_bits(source: Array, target: Array, lowest_bits: int) -> None:
    """Bit j of a number in source[i] becomes bit i of the number at that place in target[j].

    A word of 64 bits holds several numbers, and `lowest_bits` marks where each of them begins.
    """
    for start in range(0, source.shape[1], WORDS_AT_ONCE):
        for j in range(len(target)):
            written = target[j, start : start + WORDS_AT_ONCE]
            for word in range(len(written)):
                written[word] = 0
            for i in range(len(source)):
                read = source[i, start:]
                for word in range(len(written)):
                    written[word] |= ((read[word] >> j) & lowest_bits) << i


class Packer:
    """For bin numbers of one type, all below `size`. Threads may share it."""

    def __init__(self, code: np.dtype[np.generic], size: int) -> None:
        self.code, self.width = code, 8 * code.itemsize
        self.bits = max(1, (size - 1).bit_length())
        self._lowest_bits = int(np.ones(8 // code.itemsize, code).view(np.int64)[0])

    def room(self, count: int) -> Array:
        """Words with space for this many numbers, in as many rows as a number has bits."""
        return aligned_empty((self.width, 8 * -(-count // 512)), np.int64)

    def pack(self, codes: Array) -> tuple[Form, Array]:
        """The smaller form, as bytes. The numbers are flat."""
        form, content = Form.PLAIN, codes.view(np.uint8)
        if self.bits < self.width and len(codes) >= 512 * self.width:  # Or padding may undo it.
            words = self.room(len(codes))
            words[:] = 0
            words.ravel().view(self.code)[: len(codes)] = codes
            packed = np.empty_like(words[: self.bits])
            transpose_bits(words, packed, self._lowest_bits)
            form, content = Form.BITS, packed.ravel().view(np.uint8)
        squeezed = np.frombuffer(lz4.block.compress(codes), np.uint8)
        if len(squeezed) <= WORTHWHILE_SHARE * len(content):
            return Form.LZ4, squeezed
        return form, content

    def unpack(self, form: Form, content: Array, count: int, room: Array) -> Array:
        """The numbers again, in `content`, in `room` or in a new array."""
        if form is Form.LZ4:
            return np.frombuffer(lz4.block.decompress(content, return_bytearray=True), self.code)
        if form is Form.PLAIN:
            return content.view(self.code)
        packed = content.view(np.int64).reshape(self.bits, -1)
        words = room.ravel()[: self.width * packed.shape[1]]
        transpose_bits(packed, words.reshape(self.width, -1), self._lowest_bits)
        return words.view(self.code)[:count]
