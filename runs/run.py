"""The immutable description that determines every number of a run."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from boostscope import engine
from boostscope.datasets import Table


@dataclass(frozen=True)
class Run:
    table: Table
    params: engine.Params
    rounds: int = 10
    zeros_missing: bool = True
    notation: str = "library"

    @staticmethod
    def of(table: Table) -> "Run":
        """The run that a table opens with."""
        return Run(table, engine.Params()).changed(table.settings)

    def __getitem__(self, name: str) -> Any:
        return getattr(self.params if name in engine.SETTINGS else self, name)

    def changed(self, values: Mapping[str, Any]) -> "Run":
        for_engine = {name: value for name, value in values.items() if name in engine.SETTINGS}
        own = {name: value for name, value in values.items() if name not in for_engine}
        return replace(self, params=replace(self.params, **for_engine), **own)

    @property
    def prepared_table(self) -> Table:
        blanks = self.zeros_missing and self.table.has_doubtful_zeros
        return self.table.with_zeros_missing if blanks else self.table
