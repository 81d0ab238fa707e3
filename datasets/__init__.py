"""The tables that Boostscope trains on."""

from boostscope.datasets.catalogue import BUILT_IN_NAMES, built_in
from boostscope.datasets.choices import Choices
from boostscope.datasets.table import Column, Rows, Table

__all__ = ["BUILT_IN_NAMES", "Choices", "Column", "Rows", "Table", "built_in"]
