"""Reads Universal Binary JSON, in which XGBoost saves a model unless the name ends in .json.

A few bytes can declare millions of items, so every count is checked against the bytes that are
left before anything is made.
"""

from typing import Any

import numpy as np

from boostscope.problem import Problem

WHOLE_NUMBERS = {b"i": ">i1", b"U": ">u1", b"I": ">i2", b"l": ">i4", b"L": ">i8"}
NUMBERS = {
    marker: np.dtype(kind) for marker, kind in {**WHOLE_NUMBERS, b"d": ">f4", b"D": ">f8"}.items()
}
CONSTANTS = {b"Z": None, b"T": True, b"F": False}
MOST_LEVELS = 20
# An array of one type of number counts as one item.
MOST_ITEMS = 2_000_000


def is_ubjson(content: bytes) -> bool:
    """Both formats open with a brace. Here the length of a name follows, and in JSON a quote."""
    return content[:1] == b"{" and content[1:2] in (*WHOLE_NUMBERS, b"#", b"$")


class _Reader:
    def __init__(self, content: bytes) -> None:
        self.content, self.at, self.items = content, 0, 0

    def take(self, size: int) -> bytes:
        if size > len(self.content) - self.at:
            raise Problem("engine.file_cut_off")
        self.at += size
        return self.content[self.at - size : self.at]

    def skip(self, marker: bytes) -> bool:
        found = self.content.startswith(marker, self.at)
        self.at += found
        return found

    def whole_number(self, marker: bytes) -> int:
        return int.from_bytes(self.take(NUMBERS[marker].itemsize), "big", signed=marker != b"U")

    def length(self) -> int:
        marker = self.take(1)
        if marker not in WHOLE_NUMBERS or (length := self.whole_number(marker)) < 0:
            raise Problem("engine.file_damaged")
        return length

    def text(self) -> str:
        return self.take(self.length()).decode(errors="replace")

    def value(self, marker: bytes, level: int) -> Any:
        self.items += 1
        if self.items > MOST_ITEMS:
            raise Problem("engine.file_too_many_parts")
        if marker in WHOLE_NUMBERS:
            return self.whole_number(marker)
        if marker in NUMBERS:
            return self.numbers(marker, 1).item()
        if marker in CONSTANTS:
            return CONSTANTS[marker]
        if marker in b"SC":
            return self.text() if marker == b"S" else chr(self.take(1)[0])
        if marker not in b"[{" or level == MOST_LEVELS:
            raise Problem("engine.file_damaged")
        return self.container(marker == b"{", level + 1)

    def numbers(self, marker: bytes, count: int) -> np.ndarray:
        return np.frombuffer(self.take(count * NUMBERS[marker].itemsize), NUMBERS[marker])

    def container(self, has_names: bool, level: int) -> Any:
        shared = self.take(1) if self.skip(b"$") else None
        count = self.length() if self.skip(b"#") else None
        # Constants take no bytes, so nothing would bound their count.
        if shared and (count is None or shared in CONSTANTS):
            raise Problem("engine.file_damaged")
        if shared in NUMBERS and count is not None and not has_names:
            return self.numbers(shared, count)
        names: list[str] = []
        values: list[Any] = []
        end = b"}" if has_names else b"]"
        while not self.skip(end) if count is None else len(values) < count:
            if has_names:
                names.append(self.text())
            values.append(self.value(shared or self.take(1), level))
        return dict(zip(names, values, strict=True)) if has_names else values


def read_ubjson(content: bytes) -> Any:
    """As `json.loads` would give it, except that an array of one type of number is NumPy's."""
    reader = _Reader(content)
    return reader.value(reader.take(1), 0)
