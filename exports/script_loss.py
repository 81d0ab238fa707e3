"""A typed loss and its derivatives as numpy source, printed from their parsed form."""

from typing import Any

from sympy.printing.numpy import NumPyPrinter

from boostscope.runs.formula import parse_formula
from boostscope.runs.typed_loss import derivative


class Printer(NumPyPrinter):  # type: ignore[misc]
    def _print_Size(self, size: Any) -> str:
        return f"numpy.abs({self._print(size.args[0])})"

    def _print_Sign(self, sign: Any) -> str:
        return f"numpy.sign({self._print(sign.args[0])})"

    def _print_DiracDelta(self, _: Any) -> str:
        return "0"


def loss_sources(typed: str) -> tuple[str, ...]:
    """The loss, g and h, in terms of `y`, `m` and `np`."""
    loss = parse_formula(typed)
    g = derivative(loss)
    return tuple(
        Printer().doprint(part).replace("numpy.", "np.") for part in (loss, g, derivative(g))
    )
