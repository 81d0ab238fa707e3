"""What a loss formula is made of, in SymPy and in numpy."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from boostscope.problem import Problem

Values = NDArray[np.float64]
Y, M = sympy.symbols("y m", real=True)


class RealFunction(sympy.Function):  # type: ignore[misc]
    """SymPy may differentiate and print it, but knows nothing else about it.

    Its own versions reason about complex parts, which can take minutes on a short formula.
    """

    def _latex(self, printer: Any, exp: str = "") -> str:
        name, power = type(self).__name__.lower(), f"^{{{exp}}}" if exp else ""
        arguments = ", ".join(map(printer._print, self.args))
        return rf"\operatorname{{{name}}}{power}\left({arguments}\right)"


class Sign(RealFunction):
    def fdiff(self, argindex: int = 1) -> Any:
        return sympy.S.Zero


class Size(RealFunction):
    def fdiff(self, argindex: int = 1) -> Any:
        return Sign(self.args[0])

    def _latex(self, printer: Any, exp: str = "") -> str:
        return rf"\left|{printer._print(self.args[0])}\right|{f'^{{{exp}}}' if exp else ''}"


class Cosh(RealFunction):
    def fdiff(self, argindex: int = 1) -> Any:
        return Sinh(self.args[0])


class Sinh(RealFunction):
    def fdiff(self, argindex: int = 1) -> Any:
        return Cosh(self.args[0])


class Tanh(RealFunction):
    def fdiff(self, argindex: int = 1) -> Any:
        return 1 - self**2


class Max(RealFunction):
    def fdiff(self, argindex: int = 1) -> Any:
        return (1 + Sign(self.args[argindex - 1] - self.args[2 - argindex])) / 2


class Min(RealFunction):
    def fdiff(self, argindex: int = 1) -> Any:
        return (1 - Sign(self.args[argindex - 1] - self.args[2 - argindex])) / 2


class Raised(RealFunction):
    """A power, only for printing. To print its own, SymPy first simplifies the exponent."""

    def _latex(self, printer: Any, exp: str = "") -> str:
        base, exponent = self.args
        written = printer._print(base)
        is_plain = base.is_Symbol or base.is_NumberSymbol or written.isdigit()
        written = written if is_plain else rf"\left({written}\right)"
        power = f"{{{written}}}^{{{printer._print(exponent)}}}"
        return rf"\left({power}\right)^{{{exp}}}" if exp else power


UFUNCS: dict[type, Callable[..., Any]] = {
    sympy.Add: lambda *terms: reduce(np.add, terms),
    sympy.Mul: lambda *factors: reduce(np.multiply, factors),
    sympy.Pow: np.power,
    sympy.exp: np.exp,
    sympy.log: np.log,
    Cosh: np.cosh,
    Sinh: np.sinh,
    Tanh: np.tanh,
    sympy.Abs: np.abs,
    sympy.sign: np.sign,
    # The slope of sign(x), which SymPy brings in when it simplifies sqrt(x^2).
    sympy.DiracDelta: lambda x: 0 * x,
    Max: np.maximum,
    Min: np.minimum,
    Size: np.abs,
    Sign: np.sign,
}


def as_function(expression: Any) -> Callable[[Values, Values], Any]:
    """The expression as nested numpy calls. SymPy's lambdify would write and run source code."""
    if expression == Y:
        return lambda y, m: y
    if expression == M:
        return lambda y, m: m
    if expression.is_Number or expression.is_NumberSymbol:
        number = np.float64(float(expression))
        return lambda y, m: number
    if expression.func not in UFUNCS:
        raise Problem("problems.formula.too_tangled")
    ufunc, parts = UFUNCS[expression.func], [as_function(part) for part in expression.args]
    return lambda y, m: ufunc(*(part(y, m) for part in parts))
