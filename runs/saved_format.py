"""What a saved run's file holds. docs/sharing.md describes it.

Files in this form are in users' hands, so every later release must read them. A new field needs a
default that means what its absence meant, and any other change needs a new version beside this.
"""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

FORMAT = "boostscope-run"
VERSION = 1
SIGNATURE = re.compile(rb'(\xef\xbb\xbf)?\s*\{(?s:.*?)"format"\s*:\s*"%s"' % FORMAT.encode())

Value = bool | int | float | str | None
# A column's values with null for a gap, or, in a large table, base64 of deflated float32.
Numbers = list[float | None] | str


class Heading(Struct):
    format: str
    version: Annotated[int, Meta(ge=1, le=9999)]


class SavedColumn(Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    description: str
    categories: tuple[str, ...] = ()
    zero_means_missing: bool = False
    time_unit: Literal["", "D", "m", "s"] = ""
    time_origin: str = ""


class SavedRows(Struct, omit_defaults=True, forbid_unknown_fields=True):
    # Links and edits spell these, and each takes the room of the longest.
    names: Annotated[list[Annotated[str, Meta(pattern=r"^\w{1,12}\Z")]], Meta(min_length=1)]
    features: list[Numbers]
    target: Numbers
    weights: Numbers | None = None
    queries: Numbers | None = None


class SavedTable(Struct, forbid_unknown_fields=True):
    name: str
    title: str
    about: str
    features: Annotated[list[SavedColumn], Meta(min_length=1)]
    target: SavedColumn
    objectives: Annotated[tuple[str, ...], Meta(min_length=1)]
    opening_settings: dict[str, Value]
    training: SavedRows
    held_out: SavedRows | None = None


class SavedRun(Heading, forbid_unknown_fields=True):
    settings: dict[str, Value]
    edits: list[str]
    position: str
    table: SavedTable


def is_saved_run(content: bytes) -> bool:
    """Whether a file says that it is one. It may still be damaged."""
    return bool(SIGNATURE.match(content))
