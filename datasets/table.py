"""A table ready for training: numbers for the engine, names for people."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from string import ascii_uppercase

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boostscope.wording import text

FOR_NUMBERS = ("reg:squarederror", "reg:pseudohubererror", "reg:absoluteerror", "custom")
FOR_QUERIES = ("rank:ndcg", "rank:pairwise")
FOR_TWO_CLASSES = ("binary:logistic", "custom")
SECONDS_IN = {"D": 86_400, "m": 60, "s": 1}


@dataclass(frozen=True)
class Column:
    name: str
    description: str
    # What the values 0, 1, ... stand for, if they are not quantities.
    categories: tuple[str, ...] = ()
    zero_means_missing: bool = False
    # Dates are whole days ("D"), minutes ("m") or seconds ("s") since the day `time_origin`.
    # A time of day has a unit and no origin.
    time_unit: str = ""
    time_origin: str = ""


@dataclass(frozen=True, eq=False)
class Rows:
    X: NDArray[np.float32]
    y: NDArray[np.float32]
    names: NDArray[np.str_]
    weights: NDArray[np.float32] | None = None
    # For ranking: the query that each row answers. A query's rows stand together.
    queries: NDArray[np.intp] | None = None

    def __len__(self) -> int:
        return len(self.y)

    def take(self, chosen: NDArray[np.intp]) -> "Rows":
        parts = {name: part[chosen] for name, part in vars(self).items() if part is not None}
        return Rows(**parts)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    title: str
    about: str
    features: tuple[Column, ...]
    target: Column
    training: Rows
    # The objectives that suit the target, the usual one first.
    objectives: tuple[str, ...]
    held_out: Rows | None = None
    # The settings that the table opens with, and further sets of them that are one click away.
    settings: Mapping[str, object] = field(default_factory=dict)
    presets: Mapping[str, Mapping[str, object]] = field(default_factory=dict)

    # On the command line nobody else is waiting, so work on it has no limit.
    is_served: bool = True
    # For a generated table: makes it afresh from a size, a noise and a share of missing values.
    generate: "Callable[[int, float, float], Table] | None" = None

    @property
    def other_bytes(self) -> int:
        """The memory that it takes besides its rows."""
        return 0

    @property
    def has_doubtful_zeros(self) -> bool:
        return any(column.zero_means_missing for column in self.features)

    @cached_property
    def with_zeros_missing(self) -> "Table":
        """The same table, with a gap wherever a zero stands for "not measured"."""
        doubtful = np.array([column.zero_means_missing for column in self.features])

        def blanked(rows: Rows) -> Rows:
            return replace(rows, X=np.where(doubtful & (rows.X == 0), np.float32("nan"), rows.X))

        held_out = self.held_out and blanked(self.held_out)
        return replace(self, training=blanked(self.training), held_out=held_out)


def rows_from(cells: ArrayLike, names: Sequence[str] = ()) -> Rows:
    """Rows whose last column is the target. Without names, they are numbered from 1."""
    numbers = np.array(cells, dtype=np.float32)
    names = names or [str(number) for number in range(1, len(numbers) + 1)]
    return Rows(numbers[:, :-1].copy(), numbers[:, -1].copy(), np.array(names))


def hold_out_a_third(rows: Rows) -> tuple[Rows, Rows]:
    """Training and held-out rows, split as in the well-known Pima tutorial."""
    shuffled = np.random.RandomState(7).permutation(len(rows))
    count = int(np.ceil(0.33 * len(rows)))
    return rows.take(np.sort(shuffled[count:])), rows.take(np.sort(shuffled[:count]))


def named_column(key: str, *categories: str, zero_means_missing: bool = False) -> Column:
    """A column of a built-in table, with its names from the message files."""
    return Column(
        name=text(f"columns.{key}.name"),
        description=text(f"columns.{key}.description"),
        categories=tuple(text(f"columns.categories.{category}") for category in categories),
        zero_means_missing=zero_means_missing,
    )


def lettered_table(
    name: str,
    columns: Sequence[Column],
    cells: Sequence[Sequence[float]],
    objectives: tuple[str, ...],
    **settings: object,
) -> Table:
    """A table whose rows are called A, B, C... and whose last column is the target."""
    return Table(
        name=name,
        title=text(f"tables.{name}.title"),
        about=text(f"tables.{name}.about"),
        features=tuple(columns[:-1]),
        target=columns[-1],
        training=rows_from(cells, list(ascii_uppercase[: len(cells)])),
        objectives=objectives,
        settings={"tree_method": "exact", **settings},
    )
