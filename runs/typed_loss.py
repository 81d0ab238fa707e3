"""A typed loss with its derivatives, as an objective that the engine can boost on."""

from functools import lru_cache
from typing import Any

import numpy as np
import sympy

from boostscope import engine
from boostscope.problem import Problem
from boostscope.runs.formula import parse_formula
from boostscope.runs.formula_functions import M, Raised, Values, as_function

MOST_DERIVATIVE_PARTS = 1500


class TypedLoss(engine.CustomObjective):
    def __init__(self, typed: str) -> None:
        loss = parse_formula(typed)
        g = derivative(loss)
        h = derivative(g)
        self.tex = {"L": tex_of(loss), "g_formula": tex_of(g), "h_formula": tex_of(h)}
        self.parts = sum(map(parts_in, (loss, g, h)))
        loss_at, g_at, h_at = map(as_function, (loss, g, h))

        def gradients(y: Values, m: Values) -> tuple[Values, Values]:
            # The slope of m² + log(y) exists even where the loss does not.
            if len(wrong := np.flatnonzero(~np.isfinite(loss_at(y, m)))):
                row = int(wrong[0])
                raise Problem("problems.formula.no_value", row=row + 1, y=y[row], margin=m[row])
            return g_at(y, m), h_at(y, m)

        super().__init__(gradients, loss_at)


def tex_of(expression: Any) -> str:
    short = {number: sympy.Float(number, 6) for number in expression.atoms(sympy.Float)}
    shown = expression.xreplace(short).replace(
        lambda part: isinstance(part, (sympy.exp, sympy.Pow)) and not part.exp.is_Number,
        lambda power: Raised(power.base, power.exp),
    )
    return str(sympy.latex(shown, ln_notation=True))


def parts_in(expression: Any) -> int:
    return sum(1 for _ in sympy.preorder_traversal(expression))


def derivative(expression: Any) -> Any:
    slope = sympy.diff(expression, M)
    if parts_in(slope) > MOST_DERIVATIVE_PARTS:
        raise Problem("problems.formula.too_tangled")
    return slope


typed_loss = lru_cache(maxsize=64)(TypedLoss)
