"""A typed loss and its derivatives as numpy source, printed from their parsed form."""

from typing import Any

from sympy.printing.numpy import NumPyPrinter

from boostscope.runs.formula import parse_formula
from boostscope.runs.formula_functions import UFUNCS
from boostscope.runs.typed_loss import derivative


class Printer(NumPyPrinter):  # type: ignore[misc]
    def _print_RealFunction(self, function: Any) -> str:
        arguments = ", ".join(map(self._print, function.args))
        return f"numpy.{UFUNCS[function.func].__name__}({arguments})"

    # The printer does not look at the base classes of a function.
    _print_Size = _print_Sign = _print_Cosh = _print_Sinh = _print_Tanh = _print_RealFunction
    _print_Max = _print_Min = _print_RealFunction

    def _print_DiracDelta(self, _: Any) -> str:
        return "0"


def loss_sources(typed: str) -> tuple[str, ...]:
    """The loss, g and h, in terms of `y`, `m` and `np`."""
    loss = parse_formula(typed)
    g = derivative(loss)
    return tuple(
        Printer().doprint(part).replace("numpy.", "np.") for part in (loss, g, derivative(g))
    )
