"""A lesson's claims about its numbers: chains of comparisons, such as "0 < new < old"."""

import operator
import re
from collections.abc import Mapping

from boostscope.problem import Problem

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
AS_PYTHON = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?(e-?[0-9]+)?")


def value_named(name: str, values: Mapping[str, str]) -> str:
    if name not in values:
        raise Problem("lessons.problems.no_such_value", name=name, known=sorted(values) or "–")
    return values[name]


def operand(word: str, values: Mapping[str, str]) -> float | str:
    """A number, a 'quoted text', or the name of a value as the screen shows it."""
    shown = value_named(word, values) if word.isidentifier() else word.strip("'")
    digits = shown.replace("×10", "e").replace(",", "").translate(AS_PYTHON)
    return float(digits) if NUMBER.fullmatch(digits) else shown


def holds(claim: str, values: Mapping[str, str]) -> bool:
    words = re.findall(r"'[^']*'|\S+", claim)
    operands, signs = [operand(word, values) for word in words[::2]], words[1::2]
    kinds = set(map(type, operands))
    allowed = {"=", "!="} if str in kinds else set(COMPARISONS)
    if not (len(operands) == len(signs) + 1 > 1 and set(signs) <= allowed and len(kinds) == 1):
        raise Problem("lessons.problems.unreadable_claim", claim=claim)
    return all(
        COMPARISONS[sign](left, right)
        for left, sign, right in zip(operands, signs, operands[1:], strict=False)
    )
