import numpy as np
import pytest

from boostscope.problem import Problem
from boostscope.runs.trainings import trained
from boostscope.runs.typed_loss import TypedLoss
from support.scenes import run_of

Y, M = np.array([0.0, 1.0, 3.0, 2.0]), np.array([0.5, -0.25, 1.5, 2.75])


@pytest.mark.parametrize(
    ("formula", "loss"),
    [
        ("(y − m)² / 2", lambda y, m: (y - m) ** 2 / 2),
        ("LOG(COSH(M - Y))", lambda y, m: np.log(np.cosh(m - y))),
        ("12^0.999999999989 * m^2 + log(2) * m", lambda y, m: 12 * m**2 + np.log(2) * m),
        ("sinh(m)^2 + tanh(m / 9)", lambda y, m: np.sinh(m) ** 2 + np.tanh(m / 9)),
        ("min(m^2, exp(50 + m))", lambda y, m: m**2),
        ("e^m - y*m", lambda y, m: np.exp(m) - y * m),
        ("(y-m)**2 + 3*max(y - m, 0)^2", lambda y, m: (y - m) ** 2 + 3 * np.maximum(y - m, 0) ** 2),
        ("abs(y - m)^1.5 + 0.1*m^2", lambda y, m: np.abs(y - m) ** 1.5 + 0.1 * m**2),
        ("sqrt((y - m)^2) + m^2", lambda y, m: np.abs(y - m) + m**2),
        ("-ln(sigmoid(m)) + 2^m", lambda y, m: np.log1p(np.exp(-m)) + 2**m),
    ],
)
def test_g_and_h_are_the_derivatives_of_the_typed_loss(formula, loss):
    objective, step = TypedLoss(formula), 1e-4
    g, h = objective.gradients(Y, M)
    assert objective.loss(Y, M) == pytest.approx(loss(Y, M))
    assert g == pytest.approx((loss(Y, M + step) - loss(Y, M - step)) / (2 * step), rel=1e-4)
    curvature = (loss(Y, M + step) - 2 * loss(Y, M) + loss(Y, M - step)) / step**2
    assert h == pytest.approx(curvature, rel=1e-4)


def test_powers_are_printed_without_being_simplified():
    assert TypedLoss("exp(m) + 0.5^m").tex["L"] == r"{\left(\frac{1}{2}\right)}^{m} + {e}^{m}"
    # Simplifying this one's exponents takes minutes.
    assert (
        "{e}^" in TypedLoss("min(sigmoid(sigmoid(1e-12 - 1 + m)), y/1e-12) + m^2").tex["h_formula"]
    )


@pytest.mark.parametrize("table", ["students", "pima"])
def test_typing_a_built_in_loss_grows_its_trees(table):
    typed = trained(run_of(f"data={table}&objective=custom&rounds=3"))
    built_in = trained(run_of(f"data={table}&rounds=3" + "&base_score=0.5" * (table == "pima")))
    margins = [
        run.model.predict(run.data.X, output_margin=True, rounds=3) for run in (typed, built_in)
    ]
    assert margins[0] == pytest.approx(margins[1], abs=1e-4)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("__import__('os').getcwd() + m", "not allowed"),
        ("m.__class__", "not allowed"),
        ("(lambda: m)()", "not allowed"),
        ("[m for m in y]", "not allowed"),
        ("'m' * m", "not allowed"),
        ("x^2", "“x” is not allowed"),
        ("m % 2", "not allowed"),
        ("2m", "cannot be read"),
        ("(m", "cannot be read"),
        ("m\x00", "cannot be read"),
        ("", "cannot be read"),
        ("y^2", "does not depend on m"),
        ("max(m)", "takes 2"),
        ("m / 0", "no real value"),
        ("m * log(-1)", "no real value"),
        ("m * 9^9^9", "power"),
        ("m * exp(99999999 * log(9))", "power"),
        ("((m^12)^12)^12", "power"),
        ("m * ((9^12)^12)^12", "too large"),
        ("m * sqrt(-cosh(1))", "no real value"),
        ("tanh(ln(sign(ln(tanh(1)^(e/0.5))))^m)", "no real value"),
        ("log(m + 0.5 / ln(sigmoid(1e12)^e))", "no real value"),
        ("m * 1e999", "too large"),
        ("m+" * 101, "longer than 200"),
        ("exp(" * 14 + "m" + ")" * 14, "levels deep"),
        ("-" * 150 + "m", "levels deep"),
    ],
)
def test_a_formula_outside_the_language_is_refused_by_name(formula, cause):
    with pytest.raises(Problem) as refusal:
        TypedLoss(formula)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("abs(y - m)", "row 1"),
        ("(y - m)^3", "row 2"),
        ("(y - m)^2 %2B sqrt(y - 60) * m", "row 8"),
        ("m^2 %2B sqrt(y - 60)", "no finite value in row 8"),
    ],
)
def test_a_bad_h_or_a_value_that_is_not_finite_names_its_row(formula, said):
    with pytest.raises(Problem) as refusal:
        trained(run_of(f"objective=custom&loss_formula={formula}"))
    assert said in str(refusal.value).lower()
