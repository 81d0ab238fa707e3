"""Reads a user's file: bytes → `Source` (cells) → `Preview` (typed columns) → `Reading` (a table).

Each stage lists what it dropped or retyped as notes, and `Choices` can overrule each guess.
"""

from boostscope.datasets.choices import Choices
from boostscope.datasets.reading.assembly import Reading, reading_of
from boostscope.datasets.reading.fields import Field
from boostscope.datasets.reading.formats import open_source
from boostscope.datasets.reading.preview import Preview, preview_of
from boostscope.datasets.reading.source import Source

__all__ = [
    "Field",
    "Preview",
    "Reading",
    "Source",
    "open_source",
    "preview_of",
    "read",
    "reading_of",
]


def read(data: bytes, name: str, choices: Choices | None = None) -> Reading:
    """Raises a Problem that names the cause if the bytes hold no table to train on."""
    choices = choices or Choices()
    return reading_of(preview_of(open_source(data, name, choices), choices), name, choices)
