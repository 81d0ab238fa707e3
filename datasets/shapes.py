"""Generated curves and regions for the playground."""

from collections.abc import Callable

from boostscope.datasets.table import Table

SHAPES: dict[str, Callable[[], Table]] = {}
