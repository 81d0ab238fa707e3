"""What a saved run's file holds. docs/sharing.md describes it.

Files in this form are in users' hands, so every later release must read them. A new field needs a
default that means what its absence meant, and any other change needs a new version beside this.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

FORMAT = "boostscope-run"
VERSION = 1

Name = Annotated[str, Meta(max_length=10_000)]
Value = bool | int | float | Name | None
# A column's values with null for a gap, or, in a large table, base64 of deflated float32.
Numbers = list[float | None] | str


class Heading(Struct):
    format: str
    version: Annotated[int, Meta(ge=1, le=9999)]


class SavedColumn(Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: Name
    description: Name
    categories: tuple[Name, ...] = ()
    zero_means_missing: bool = False
    time_unit: Literal["", "D", "m", "s"] = ""
    time_origin: Name = ""


class SavedRows(Struct, omit_defaults=True, forbid_unknown_fields=True):
    names: Annotated[list[Annotated[str, Meta(min_length=1)]], Meta(min_length=1)]
    features: list[Numbers]
    target: Numbers
    weights: Numbers | None = None
    queries: Numbers | None = None


class SavedTable(Struct, forbid_unknown_fields=True):
    name: Name
    title: Name
    about: Name
    features: Annotated[list[SavedColumn], Meta(min_length=1)]
    target: SavedColumn
    objectives: Annotated[tuple[Name, ...], Meta(min_length=1)]
    opening_settings: dict[Name, Value]
    training: SavedRows
    held_out: SavedRows | None = None


class SavedRun(Heading, forbid_unknown_fields=True):
    settings: dict[Name, Value]
    edits: list[str]
    position: Name
    table: SavedTable
