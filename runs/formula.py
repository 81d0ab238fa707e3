"""Reads a typed loss, such as "(y - m)^2 / 2", into a SymPy expression.

The text is untrusted. Python's parser only builds its syntax tree, and the expression is put
together from a short list of operators and functions. Nothing is ever evaluated as code.
"""

import ast
import operator
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy

from boostscope.problem import Problem
from boostscope.runs.formula_functions import (
    Cosh,
    M,
    Max,
    Min,
    Sign,
    Sinh,
    Size,
    Tanh,
    Y,
    as_function,
)

MOST_CHARACTERS = 200
MOST_LEVELS = 12
MOST_PARTS = 40
LARGEST_POWER = LARGEST_ROOT = 12
LARGEST_NUMBER = 10**12

NAMES = {"y": Y, "m": M, "e": sympy.E, "pi": sympy.pi}
TYPOGRAPHY = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "²": "**2", "³": "**3"})


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "exp": sympy.exp,
    "log": sympy.log,
    "ln": sympy.log,
    "sqrt": sympy.sqrt,
    "cosh": Cosh,
    "sinh": Sinh,
    "tanh": Tanh,
    "abs": Size,
    "sign": Sign,
    "sigmoid": lambda x: 1 / (1 + sympy.exp(-x)),
    "max": Max,
    "min": Min,
}
TWO_ARGUMENTS = {"max", "min"}
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def parse_formula(typed: str) -> Any:
    if len(typed) > MOST_CHARACTERS:
        raise Problem("problems.formula.too_long", limit=MOST_CHARACTERS)
    source = " ".join(typed.lower().translate(TYPOGRAPHY).split())
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError):
        raise Problem("problems.formula.unreadable", formula=typed) from None
    parts = sum(isinstance(node, ast.BinOp | ast.Call) for node in ast.walk(tree))
    if parts > MOST_PARTS:
        raise Problem("problems.formula.too_many_parts", limit=MOST_PARTS)
    expression = build(tree, level=0)
    if M not in expression.free_symbols:
        raise Problem("problems.formula.without_m")
    return expression


def build(node: ast.expr, level: int) -> Any:
    if level > MOST_LEVELS:
        raise Problem("problems.formula.too_deep", limit=MOST_LEVELS)
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            if not (number == 0 or 1 / LARGEST_NUMBER <= number <= LARGEST_NUMBER):
                raise Problem("problems.formula.bad_number")
            return sympy.Rational(repr(number))
        case ast.Name(id=name) if name in NAMES:
            return NAMES[name]
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in OPERATORS:
            return OPERATORS[type(sign)](build(operand, level + 1))
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in OPERATORS:
            first, second = build(left, level + 1), build(right, level + 1)
            if isinstance(sign, ast.Pow):
                check_power(second)
                second = sympy.Float(second) if is_high_root(second) else second
            return checked(OPERATORS[type(sign)](first, second))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in FUNCTIONS:
            wanted = 2 if name in TWO_ARGUMENTS else 1
            if len(arguments) != wanted:
                raise Problem("problems.formula.arguments", name=name, wanted=wanted)
            values = [build(part, level + 1) for part in arguments]
            if name == "exp":
                check_power(values[0])
            return checked(FUNCTIONS[name](*values))
    raise Problem(
        "problems.formula.not_allowed", part=ast.unparse(node), functions=", ".join(FUNCTIONS)
    )


def check_power(power: Any) -> None:
    """SymPy works out a constant power at once, also one hidden as exp(9999 * log(9))."""
    multiples = [
        term.as_coeff_Mul()[0] for term in sympy.Add.make_args(power) if term.has(sympy.log)
    ]
    if any(
        abs(number) > LARGEST_POWER
        for number in [*multiples, *([power] if power.is_Number else [])]
    ):
        raise Problem("problems.formula.large_power", limit=LARGEST_POWER)


def checked(expression: Any) -> Any:
    """Refuses each part as it is made, before a tower of powers can grow out of it."""
    if expression.has(sympy.zoo, sympy.nan, sympy.oo, -sympy.oo, sympy.I):
        raise Problem("problems.formula.not_real")
    for power in expression.atoms(sympy.Pow):
        check_power(power.exp)
    digits = [max(abs(number.p), number.q) for number in expression.atoms(sympy.Rational)]
    if max(digits, default=0) > LARGEST_NUMBER**2:
        raise Problem("problems.formula.bad_number")
    if expression.is_number and not (expression.is_Rational or expression.is_NumberSymbol):
        return worked_out(expression)
    roots = [power for power in expression.atoms(sympy.Pow) if is_high_root(power.exp)]
    return expression.xreplace({root: root.base ** sympy.Float(root.exp) for root in roots})


def is_high_root(power: Any) -> bool:
    """SymPy would look for its exact value, in whole numbers of millions of digits."""
    return bool(power.is_Rational and power.q > LARGEST_ROOT)


def worked_out(constant: Any) -> Any:
    """As a plain number. On one such as log(log(2)), SymPy can spend minutes to find the sign."""
    with np.errstate(all="ignore"):
        value = float(as_function(constant)(np.empty(0), np.empty(0)))
    if np.isnan(value):
        raise Problem("problems.formula.not_real")
    if abs(value) > LARGEST_NUMBER or 0 < abs(value) < 1 / LARGEST_NUMBER**2:
        raise Problem("problems.formula.bad_number")
    return sympy.Integer(int(value)) if value.is_integer() else sympy.Float(value)
