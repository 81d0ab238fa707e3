"""The immutable description that determines every number of a run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from boostscope import engine
from boostscope.datasets import Table
from boostscope.problem import Problem
from boostscope.runs.defaults import OBJECTIVE_BOUND, usual_settings
from boostscope.runs.edits import (
    MOST_EDITS,
    Edit,
    NodeEdit,
    RowEdit,
    SplitEdit,
    StopEdit,
    WeightEdit,
    read_edit,
)
from boostscope.runs.memory import about, remembered
from boostscope.runs.row_edits import edited_table
from boostscope.runs.settings import RUN_SETTINGS, SETTINGS, withheld


@dataclass(frozen=True)
class Run:
    table: Table
    params: engine.Params
    rounds: int
    early_stopping_rounds: int
    zeros_missing: bool
    sample_weights: str
    loss_formula: str
    notation: str
    size: int
    noise: float
    missing_share: float
    # Settings that are kept from `params`, by name and value: see `WAITS_FOR`.
    waiting: tuple[tuple[str, Any], ...] = ()
    # The learner's own changes to the table and the trees, oldest first.
    edits: tuple[Edit, ...] = ()

    def __post_init__(self) -> None:
        table = self.table
        for name in ("objective", "sample_weights"):
            if self[name] not in (choices := self.choices(name)):
                known = ", ".join(choices)
                raise Problem(
                    "problems.unsuited", table=table.name, name=name, value=self[name], known=known
                )
        if self.params.num_class > 1 and self.params.num_class != len(table.target.categories):
            raise Problem(
                "problems.class_count", table=table.name, count=len(table.target.categories)
            )
        if self.early_stopping_rounds and not table.held_out:
            raise Problem("problems.nothing_held_out", table=table.name)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Every cache is keyed by a run, so its fifty settings are hashed only once."""
        return hash(tuple(getattr(self, field.name) for field in fields(self)))

    @staticmethod
    @remembered(about())
    def of(table: Table, objective: str = "") -> "Run":
        """The run that a table opens with, under its usual objective or another."""
        defaults = {name: setting.default for name, setting in SETTINGS.items()}
        return assembled(table, defaults | usual_settings(table, objective or table.objectives[0]))

    def __getitem__(self, name: str) -> Any:
        for waiting, value in self.waiting:
            if waiting == name:
                return value
        return getattr(self.params if name in engine.SETTINGS else self, name)

    @cached_property
    def values(self) -> dict[str, Any]:
        return {name: self[name] for name in SETTINGS}

    @property
    def usual(self) -> "Run":
        return Run.of(self.table, self.params.objective)

    @remembered(about(), lambda run, values: (run, *values.items()))
    def changed(self, values: Mapping[str, Any]) -> "Run":
        kept = dict(self.values)
        if values.get("objective", kept["objective"]) != kept["objective"]:
            usual = Run.of(self.table, values["objective"])
            kept |= {name: usual[name] for name in OBJECTIVE_BOUND}
        return replace(assembled(self.table, kept | dict(values)), edits=self.edits)

    def with_preset(self, name: str) -> "Run":
        values = dict(self.table.presets[name])
        written = str(values.pop("edits", ""))
        return replace(
            self.changed(values), edits=tuple(map(read_edit, filter(None, written.split(","))))
        )

    def switched(self, values: Mapping[str, Any]) -> "Run":
        """Like `changed`, but the settings that no longer apply go back to their usual values."""
        then = self.values | dict(values)
        idle = idle_settings(self.table, then, SETTINGS)
        usual = self.usual
        # Only the binned methods can grow without a depth limit.
        if values.get("tree_method") == "exact" and then["max_depth"] == 0:
            idle.append("max_depth")
        return self.changed(
            {name: usual[name] for name in idle if name not in OBJECTIVE_BOUND} | dict(values)
        )

    def applies(self, name: str) -> bool:
        """Whether a setting has any effect beside the others."""
        return not idle_settings(self.table, self.values, [name])

    def choices(self, name: str) -> tuple[str, ...]:
        """The values of a setting that suit this table."""
        table = self.table
        if name == "objective":
            return table.objectives
        if name == "eval_metric":
            return engine.metrics_for(self.params.objective)
        if name == "sample_weights":
            offered = {
                "table": table.training.weights is not None,
                "balanced": table.target.categories,
            }
            return tuple(choice for choice in SETTINGS[name].choices if offered.get(choice, True))
        return SETTINGS[name].choices

    def edited(self, edit: Edit) -> "Run":
        """The run with one more edit. Raises a Problem if an edit to the table does not fit it."""
        if len(self.edits) >= MOST_EDITS:
            raise Problem("problems.edits.too_many", limit=MOST_EDITS)
        run = replace(self, edits=(*self.edits, edit))
        _ = run.prepared_table
        return run

    @property
    def node_edits(self) -> tuple[SplitEdit | StopEdit | WeightEdit, ...]:
        return tuple(edit for edit in self.edits if isinstance(edit, NodeEdit))

    @property
    def prepared_table(self) -> Table:
        """The rows that are trained on: generated, blanked and edited as the run says."""
        table = self.table
        if table.generate:
            table = generated(table, self.size, self.noise, self.missing_share)
        if self.zeros_missing and table.has_doubtful_zeros:
            table = table.with_zeros_missing
        return edited_table(table, tuple(edit for edit in self.edits if isinstance(edit, RowEdit)))


@remembered(about(kilobytes=64))
def generated(table: Table, size: int, noise: float, missing_share: float) -> Table:
    assert table.generate
    return table.generate(size, noise, missing_share)


def idle_settings(table: Table, values: dict[str, Any], names: Iterable[str]) -> list[str]:
    """Those of the names that have no effect beside these values."""
    defaults = withheld(values)
    in_effect = SimpleNamespace(table=table, **(values | defaults))
    return [name for name in names if name in defaults or not SETTINGS[name].applies(in_effect)]


def assembled(table: Table, values: Mapping[str, Any]) -> Run:
    defaults = withheld(values)
    params = engine.Params(**{name: values[name] for name in engine.SETTINGS} | defaults)
    waiting = tuple((name, SETTINGS[name].check(values[name])) for name in defaults)
    own = {setting.name: values[setting.name] for setting in RUN_SETTINGS}
    return Run(table, params, waiting=waiting, **own)
