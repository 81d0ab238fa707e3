"""Compressed JSON in which each large value is stored once, however many scenes hold it.

The archive is gzipped lines of JSON. `{"$": 7}` stands for the value on line 7, counted from 0,
and the last line is the root. `player/static/archive.js` reads it.
"""

import zlib
from dataclasses import is_dataclass
from hashlib import sha256
from typing import Any

import orjson

# Shorter values are left where they are, and to gzip.
SHORTEST_SHARED = 160
GZIP_FRAMING = 31


def as_json(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)


def is_record(value: object) -> bool:
    return is_dataclass(value) or isinstance(value, dict)


class Archive:
    def __init__(self) -> None:
        self.line_numbers: dict[bytes, int] = {}
        self.compressor = zlib.compressobj(6, wbits=GZIP_FRAMING)
        self.compressed = bytearray()
        self.uncompressed_size = 0

    def add(self, value: Any) -> orjson.Fragment:
        """Stores a value, and returns what to write in its place."""
        whole = as_json(value)
        if len(whole) < SHORTEST_SHARED:
            return orjson.Fragment(whole)
        digest = sha256(whole).digest()
        if digest not in self.line_numbers:
            self.write(self.with_parts_shared(value) or whole)
            self.line_numbers[digest] = len(self.line_numbers)
        return orjson.Fragment(b'{"$":%d}' % self.line_numbers[digest])

    def with_parts_shared(self, value: Any) -> bytes | None:
        if is_record(value):
            parts = value if isinstance(value, dict) else vars(value)
            return as_json({name: self.add(part) for name, part in parts.items()})
        if isinstance(value, list | tuple) and is_record(value[0]):
            return as_json([self.add(part) for part in value])
        return None

    def write(self, line: bytes) -> None:
        self.compressed += self.compressor.compress(line + b"\n")
        self.uncompressed_size += len(line)

    def closed(self, root: object) -> bytes:
        self.write(as_json(root))
        return bytes(self.compressed + self.compressor.flush())
