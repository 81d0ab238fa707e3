"""Takes checked values out of a model's document, or says which field is wrong."""

from typing import Any

import numpy as np

from boostscope.engine.compiling import Array
from boostscope.problem import Problem


def field(parent: Any, name: str, kind: Any) -> Any:
    value = parent.get(name) if isinstance(parent, dict) else None
    if not isinstance(value, kind):
        raise Problem("engine.model_field", name=name)
    return value


def count(parent: Any, name: str, low: int, high: int, default: int | None = None) -> int:
    """A whole number, which the library writes as text."""
    if default is not None and name not in parent:
        return default
    text = field(parent, name, str)
    if not (text.isascii() and text.isdigit() and len(text) < 12 and low <= int(text) <= high):
        raise Problem("engine.model_field", name=name)
    return int(text)


def array(parent: Any, name: str, length: int | None, kind: type, finite: bool = True) -> Array:
    values = field(parent, name, list | np.ndarray)
    try:
        if length not in (None, len(values)):
            raise ValueError
        with np.errstate(over="ignore", invalid="ignore"):
            is_typed = isinstance(values, np.ndarray)
            numbers: Array = values.astype(kind) if is_typed else np.fromiter(values, kind)
        if finite and not np.isfinite(numbers).all():
            raise ValueError
    except (TypeError, ValueError, OverflowError):
        raise Problem("engine.model_field", name=name) from None
    return numbers
