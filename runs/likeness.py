"""Whether our engine grows the trees of a model from elsewhere, and settings under which it may."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import isclose

import numpy as np

from boostscope import engine
from boostscope.problem import Problem
from boostscope.runs.run import Run
from boostscope.runs.settings import MOST_PAGE_ROUNDS, PAGE_LIMITS
from boostscope.runs.trainings import trained

# Two digits each, from 0.01 to 990.
LAMBDAS = np.array([0, *(np.arange(10, 100) * 10.0 ** np.arange(-3, 2)[:, None]).ravel()])
TREES_READ = 20


@dataclass(frozen=True)
class Difference:
    """The first node at which two trees differ, after how many that agree, and in what."""

    kind: str
    path: str
    agreed: int


def are_close(theirs: float, ours: float) -> bool:
    return isclose(theirs, ours, rel_tol=1e-4, abs_tol=1e-6)


def first_difference(
    theirs: engine.Tree,
    ours: engine.Tree,
    our_features: Sequence[int | None],
    weights: tuple[float, float],
) -> Difference | None:
    """`our_features` has our number for each of their features. `weights` are DART's."""
    their_splits, our_splits, queue = theirs.is_split, ours.is_split, [(0, 0, "")]
    for agreed, (a, b, path) in enumerate(queue):
        is_split = their_splits[a]
        # The releases put the threshold of "is it missing?" at different places beyond the data.
        is_same_threshold = theirs.threshold[a] == ours.threshold[b] or ours.presence[b]
        faults = {
            "set": is_split and theirs.categories(a) is not None,
            "rows": not are_close(theirs.sum_h[a], ours.sum_h[b]),
            "shape": is_split != our_splits[b],
            "feature": is_split and our_features[theirs.feature[a]] != ours.feature[b],
            "threshold": is_split and not is_same_threshold,
            "missing": is_split and theirs.missing_left[a] != ours.missing_left[b],
            "value": not is_split and not are_close(theirs.value[a], ours.value[b]),
            "weight": not is_split and not are_close(*weights),
        }
        if kind := next((kind for kind, is_found in faults.items() if is_found), None):
            return Difference(kind, path, agreed)
        if is_split:
            queue += [
                (theirs.left[a], ours.left[b], path + "L"),
                (theirs.right[a], ours.right[b], path + "R"),
            ]
    return None


def eta_and_lambda(model: engine.Model) -> dict[str, float]:
    """A saved model has no settings, but a split above two leaves gives two equations in these.

    With P = H + λ and a leaf's value v = ηw, the children's G and similarity add up:
    Σ vP = η wP, and Σ v²P = η² (gain + w²P).
    """
    rows = [
        (tree.weight[at], tree.gain[at], tree.sum_h[at], *tree.value[pair], *tree.sum_h[pair])
        for tree in model.trees[:TREES_READ]
        for at in np.flatnonzero(tree.is_split)[-50:]
        if not tree.is_split[pair := [tree.left[at], tree.right[at]]].any()
    ]
    if not rows:
        return {}
    w, gain, h, v_left, v_right, h_left, h_right = np.array(rows, np.float64).T[:, :, None]
    left, right, parent = h_left + LAMBDAS, h_right + LAMBDAS, h + LAMBDAS
    with np.errstate(all="ignore"):
        etas = np.sqrt((v_left**2 * left + v_right**2 * right) / (gain + w**2 * parent))
        eta = np.median(etas, axis=0)
        size = abs(v_left) * left + abs(v_right) * right
        misfit = (
            abs(etas / eta - 1) + abs(v_left * left + v_right * right - eta * w * parent) / size
        )
    best = int(np.nan_to_num(np.median(misfit, axis=0), nan=np.inf).argmin())
    found = {"eta": float(f"{eta[best]:.4g}"), "reg_lambda": float(f"{LAMBDAS[best]:.2g}")}
    return found if np.isfinite(eta[best]) else {}


def settings_read_from(model: engine.Model) -> dict[str, object]:
    name, params = model.objective.library_config()["name"], model.objective.params
    settings: dict[str, object] = {
        "objective": name,
        "rounds": max(1, min(model.rounds, MOST_PAGE_ROUNDS)),
        "scale_pos_weight": params.scale_pos_weight,
        "huber_slope": params.huber_slope,
        "early_stopping_rounds": 0,
    }
    if not model.trees:
        return settings | {"booster": "gblinear"}
    depth = int(np.clip(model.forest.depths.max(), 1, PAGE_LIMITS["max_depth"]))
    booster = "dart" if model.weight_history else "gbtree"
    settings |= {"booster": booster, "max_depth": depth, **eta_and_lambda(model)}
    return settings | ({"min_child_weight": 0} if model.forest.nodes["sum_h"].min() < 1 else {})


def likeliest_run(run: Run, model: engine.Model, our_features: Sequence[int | None]) -> Run:
    """The run with what the model reveals, and the other choices that grow its first tree best."""
    run = run.switched(settings_read_from(model))
    if not model.trees:
        return run

    def nodes_alike(candidate: Run) -> float:
        try:
            ours = trained(candidate.changed({"rounds": 1})).model.trees[0]
        except Problem:
            return -1
        difference = first_difference(model.trees[0], ours, our_features, (1, 1))
        return difference.agreed if difference else np.inf

    start = float(f"{model.base_scores[0]:.8g}")
    zeros = (
        {run.zeros_missing, not run.zeros_missing}
        if run.table.has_doubtful_zeros
        else {run.zeros_missing}
    )
    choices = product(("hist", "exact", "approx"), sorted(zeros), (None, start))
    best, most = run, -1.0
    for method, zeros_missing, base_score in choices:
        candidate = run.switched(
            {"tree_method": method, "zeros_missing": zeros_missing, "base_score": base_score}
        )
        if (alike := nodes_alike(candidate)) > most:
            best, most = candidate, alike
        if most == np.inf:
            break
    return best
