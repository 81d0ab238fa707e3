"""Any formula gives the derivatives that it means, or is refused in one line."""

import numpy as np

from boostscope.problem import Problem
from boostscope.runs.formula import FUNCTIONS, TWO_ARGUMENTS
from boostscope.runs.typed_loss import TypedLoss
from support.fuzzing import check_wording, damage_bytes, fuzz

Y, M = np.array([0.0, 1.0, 3.0, 2.0]), np.array([0.53125, 0.28125, 1.40625, 2.71875])
ATOMS = ["m", "m", "m", "y", "y", "0", "1", "2", "0.5", "-3", "e", "pi", "12", "1e12", "1e-12"]
ATOMS += ["0.999999999989", "(1/11)", "999999999998", "(m+y+1)", "abs(2)"]
PIECES = [piece.encode() for piece in [*"()^,.'\\\n\0²é", "1j", "**", "lambda", "m.x", "1e999"]]


def random_formula(chance, depth):
    if depth == 0 or chance.random() < 0.15:
        return chance.choice(ATOMS)
    if chance.random() < 0.45:
        name = chance.choice(list(FUNCTIONS))
        parts = [random_formula(chance, depth - 1) for _ in range(1 + (name in TWO_ARGUMENTS))]
        return f"{name}({','.join(parts)})"
    left, right = (random_formula(chance, chance.choice([0, depth - 1])) for _ in range(2))
    return f"({left}{chance.choice('+-*/^')}{right})"


@fuzz(150)
def test_a_formula_works_or_is_refused(chance):
    typed = random_formula(chance, chance.choice([2, 4, 7, 11])) + chance.choice(["", "+12*m^2"])
    if chance.random() < 0.15:
        typed = damage_bytes(typed.encode(), chance, PIECES).decode(errors="replace")
    try:
        loss = TypedLoss(typed)
        g, h = loss.gradients(Y, M)
    except Problem as problem:
        check_wording(problem)
        return
    assert np.isfinite(g).all() and (h >= 0).all(), typed
    if "999" in typed or "1e" in typed:
        return  # Differences would lose their digits.
    below, here, above = (loss.loss(Y, M + step) for step in (-1e-4, 0, 1e-4))
    is_smooth = np.isfinite(below) & np.isfinite(above) & (np.abs(here) < 1e3) & (h < 1e3)
    # A corner between the three points shows in their second difference.
    is_smooth[is_smooth] = abs(below[is_smooth] + above[is_smooth] - 2 * here[is_smooth]) < 1e-6
    assert np.allclose((above[is_smooth] - below[is_smooth]) / 2e-4, g[is_smooth], 1e-3, 1e-2), (
        typed
    )
