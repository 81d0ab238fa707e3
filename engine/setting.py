"""What a setting may be: its type, its range and when it matters."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from boostscope.problem import Problem

LARGEST_FLOAT32 = float(np.finfo(np.float32).max)


def always(_settings: Any) -> bool:
    return True


@dataclass(frozen=True)
class Setting:
    """One row of the table of settings.

    `kind` is int, float, bool or str. A `default` of None means that the value is worked out from
    the other settings or the data, and only then is None allowed. `applies(params)` says whether
    the setting has any effect beside the others.
    """

    name: str
    kind: type
    default: Any = None
    low: float | None = None
    high: float | None = None
    low_open: bool = False
    high_open: bool = False
    choices: tuple[Any, ...] = ()
    applies: Callable[[Any], bool] = always

    def check(self, value: Any) -> Any:
        """The value as a plain `kind` (3.0 will do for 3), or a Problem that names the setting."""
        if value is None and self.default is None:
            return None
        if self.kind in (int, float):
            value = self._number(value)
            self._check_range(value)
        elif self.kind is bool:
            if not isinstance(value, Integral | np.bool_) or value not in (0, 1):
                raise Problem("engine.not_a_switch", name=self.name, value=value)
            value = bool(value)
        elif not isinstance(value, str):
            raise Problem("engine.not_text", name=self.name, value=value)
        if self.choices and value not in self.choices:
            choices = ", ".join(map(str, self.choices))
            raise Problem("engine.not_a_choice", name=self.name, value=value, choices=choices)
        return value

    def _number(self, value: Any) -> float:
        if isinstance(value, bool) or not isinstance(value, Real) or value != value:
            raise Problem("engine.not_a_number", name=self.name, value=value)
        number: Any = value.item() if isinstance(value, np.generic) else value
        if abs(number) > LARGEST_FLOAT32:
            raise Problem("engine.beyond_float32", name=self.name)
        if self.kind is float:
            return float(number)
        if number != int(number):
            raise Problem("engine.not_whole", name=self.name, value=value)
        return int(number)

    def _check_range(self, value: float) -> None:
        name, low, high = self.name, self.low, self.high
        if low is not None and self.low_open and value <= low:
            raise Problem("engine.not_above", name=name, value=value, limit=low)
        if low is not None and value < low:
            raise Problem("engine.too_low", name=name, value=value, limit=low)
        if high is not None and self.high_open and value >= high:
            raise Problem("engine.not_below", name=name, value=value, limit=high)
        if high is not None and value > high:
            raise Problem("engine.too_high", name=name, value=value, limit=high)
