"""Remembers what was worked out about a table, within a budget of bytes.

Results are filed under the table object itself, so one visitor's upload is never another's hit.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Any, ParamSpec, TypeVar, cast

from cachetools import LRUCache

from boostscope.datasets import Table
from boostscope.runs.upload_names import is_upload
from boostscope.wording import LANGUAGE

MEGABYTE = 2**20
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Budget:
    """Holds the results used most recently. Each is a pair of its value and its size."""

    def __init__(self, megabytes: int) -> None:
        self.results: LRUCache[tuple[Table, Hashable], tuple[object, int]]
        self.results = LRUCache(megabytes * MEGABYTE, getsizeof=lambda pair: pair[1])
        self.lock = Lock()

    def recall(self, table: Table, key: Hashable) -> tuple[object, int] | None:
        with self.lock:
            return self.results.get((table, key))

    def note(self, table: Table, key: Hashable, value: object, size: int) -> object:
        """If two threads worked it out at once, both go on with the first one's result."""
        # However large, a result must leave room for the others that the same step needs.
        size = min(size, int(self.results.maxsize) // 5)
        with self.lock:
            return self.results.setdefault((table, key), (value, size))[0]

    def forget(self, table: Table) -> None:
        with self.lock:
            for key in [key for key in self.results if key[0].name == table.name]:
                del self.results[key]


# Apart, so that a large upload cannot push a whole class's runs out.
FOR_BUILT_IN, FOR_UPLOADS = Budget(384), Budget(1536)


def table_in(subject: Any) -> Table:
    """The table of a table, a run, or anything that has a run and names no other table."""
    subject = getattr(subject, "filed_under", subject)
    if isinstance(subject, Table):
        return subject
    return cast(Table, getattr(subject, "run", subject).table)


def remembered(
    size: Callable[[Table, Any], int], key: Callable[..., Hashable] = lambda *arguments: arguments
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Caches a function whose first argument leads to a table.

    `size` estimates a result's bytes from the table and the result.
    """

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def cached(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
            table = table_in(arguments[0])
            name = function, LANGUAGE.get(), key(*arguments, **named)
            budget = FOR_UPLOADS if is_upload(table.name) else FOR_BUILT_IN
            if known := budget.recall(table, name):
                return cast(Result, known[0])
            value = function(*arguments, **named)
            return cast(Result, budget.note(table, name, value, size(table, value)))

        return cached

    return decorate


def about(*, kilobytes: int = 4, a_row: int = 0, a_cell: int = 0) -> Callable[[Table, Any], int]:
    """An estimate that grows with the table. Under softmax, a row counts once for each class."""

    def size(table: Table, _: object) -> int:
        rows = len(table.training) + len(table.held_out or ())
        margins = len(table.target.categories) if len(table.target.categories) > 2 else 1
        return 1024 * kilobytes + rows * (a_row * margins + a_cell * len(table.features))

    return size
