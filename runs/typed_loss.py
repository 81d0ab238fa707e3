"""A typed loss with its derivatives, as an objective that the engine can boost on."""

from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from boostscope import engine
from boostscope.problem import Problem
from boostscope.runs.formula import M, Sign, Size, Y, parse_formula

Values = NDArray[np.float64]
MOST_DERIVATIVE_PARTS = 1500
UFUNCS: dict[type, Callable[..., Any]] = {
    sympy.Add: lambda *terms: reduce(np.add, terms),
    sympy.Mul: lambda *factors: reduce(np.multiply, factors),
    sympy.Pow: np.power,
    sympy.exp: np.exp,
    sympy.log: np.log,
    sympy.cosh: np.cosh,
    sympy.sinh: np.sinh,
    sympy.tanh: np.tanh,
    sympy.Abs: np.abs,
    sympy.sign: np.sign,
    # The slope of sign(x), which SymPy brings in when it simplifies sqrt(x^2).
    sympy.DiracDelta: lambda x: 0 * x,
    Size: np.abs,
    Sign: np.sign,
}


class TypedLoss(engine.CustomObjective):
    def __init__(self, typed: str) -> None:
        loss = parse_formula(typed)
        g = derivative(loss)
        h = derivative(g)
        self.tex = {"L": sympy.latex(loss, ln_notation=True)}
        self.tex |= {
            "g_formula": sympy.latex(g, ln_notation=True),
            "h_formula": sympy.latex(h, ln_notation=True),
        }
        loss_at, g_at, h_at = map(as_function, (loss, g, h))
        super().__init__(lambda y, m: (g_at(y, m), h_at(y, m)), loss_at)


def derivative(expression: Any) -> Any:
    slope = sympy.diff(expression, M)
    if sum(1 for _ in sympy.preorder_traversal(slope)) > MOST_DERIVATIVE_PARTS:
        raise Problem("problems.formula.too_tangled")
    return slope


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


typed_loss = lru_cache(maxsize=64)(TypedLoss)
