"""The arithmetic of a tree: a leaf's weight, a node's score and a split's gain.

G and H (`sum_g`, `sum_h`) are the sums of g and h over a node's rows. Giving those rows the weight
w changes the loss by about G·w + ½(H + λ)·w² + α·|w|, and all of this file follows from that.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from boostscope.engine.compiling import inlined, kernel, single
from boostscope.engine.params import Params

# A split has to gain more than this.
LEAST_GAIN = float(single(1e-6))
# G and H on the left of a split, then on the right.
Sides = tuple[float, float, float, float]


class Rules(NamedTuple):
    """The settings that the arithmetic needs, rounded to float32 as the library holds them."""

    reg_lambda: float
    reg_alpha: float
    min_child_weight: float
    largest_weight: float


@lru_cache(maxsize=64)
def rules_of(params: Params) -> Rules:
    params = params.effective()
    largest_weight = params.max_delta_step or math.inf
    numbers = params.reg_lambda, params.reg_alpha, params.min_child_weight, largest_weight
    return Rules(*(float(single(number)) for number in numbers))


@inlined
def clip(value: float, limit: float) -> float:
    value = limit if value > limit else value
    return -limit if value < -limit else value


@inlined
def best_weight(sum_g: float, sum_h: float, rules: Rules) -> float:
    """The lowest point of the parabola: −G/(H + λ), once α has pulled G towards zero."""
    pull = clip(sum_g, rules.reg_alpha) - sum_g
    weight = clip(pull / (sum_h + rules.reg_lambda), rules.largest_weight)
    return single(weight if sum_h > 0 else 0.0)


@inlined
def saving(sum_g: float, sum_h: float, weight: float, rules: Rules) -> float:
    """Twice the loss that a weight saves. The sum is never positive unless it overflows."""
    slope = 2.0 * sum_g * weight
    curvature = (sum_h + rules.reg_lambda) * (weight * weight)
    return abs(slope + curvature + 2.0 * rules.reg_alpha * abs(weight))


@inlined
def score(sum_g: float, sum_h: float, rules: Rules) -> float:
    """What the best weight saves. Without α or clipping, it is G²/(H + λ)."""
    return single(saving(sum_g, sum_h, best_weight(sum_g, sum_h, rules), rules))


@inlined
def is_too_light(sum_h: float, rules: Rules) -> bool:
    """Whether a node surely cannot give min_child_weight to two children, and needs no search."""
    return sum_h < 1.999 * rules.min_child_weight


@inlined
def is_allowed(left_h: float, right_h: float, rules: Rules) -> bool:
    """Both sides of a split must carry some h, and at least min_child_weight."""
    lighter = left_h if left_h < right_h else right_h
    return (lighter > 0) & (lighter >= rules.min_child_weight)


@inlined
def judge_split(sides: Sides, parent_score: float, rules: Rules) -> tuple[float, bool]:
    """A split's gain, and whether the split is allowed."""
    left_g, left_h, right_g, right_h = sides
    gain = score(left_g, left_h, rules) + score(right_g, right_h, rules) - parent_score
    return gain, is_allowed(left_h, right_h, rules)


@inlined
def may_reach(sides: Sides, gain: float, parent_score: float, rules: Rules) -> bool:
    """False only if a split is forbidden or surely gains less than `gain`. It never divides.

    No score exceeds G²/(H + λ), and the margin of a millionth covers all rounding to float32.
    """
    left_g, left_h, right_g, right_h = sides
    needed = gain - 1e-6 * (abs(gain) + parent_score) + parent_score
    left, right = left_h + rules.reg_lambda, right_h + rules.reg_lambda
    falls_short = left_g * left_g * right + right_g * right_g * left < needed * left * right
    return (not falls_short) & is_allowed(left_h, right_h, rules)


@kernel
def weight_and_score(sum_g: float, sum_h: float, rules: Rules) -> tuple[float, float]:
    return best_weight(sum_g, sum_h, rules), score(sum_g, sum_h, rules)


@kernel
def wide_score(sum_g: float, sum_h: float, rules: Rules) -> float:
    """The score in float64, to show a number that overflows in the library's float32."""
    return saving(sum_g, sum_h, np.float64(best_weight(sum_g, sum_h, rules)), rules)


def leaf_weight(G: float, H: float, params: Params) -> float:
    """The weight of a leaf with these sums, before η."""
    return weight_and_score(float(G), float(H), rules_of(params))[0]


def node_score(G: float, H: float, params: Params) -> float:
    """The library's score of a node with these sums. A gain is left + right − parent."""
    arguments = float(G), float(H), rules_of(params)
    rounded = weight_and_score(*arguments)[1]
    return rounded if math.isfinite(rounded) else wide_score(*arguments)
