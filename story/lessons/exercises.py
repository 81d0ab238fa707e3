"""The kinds of exercise by name, and the verdict on every answer that one may get.

The verdicts travel with the question, so that checking is instant and works in an offline file.
"""

import math
from collections.abc import Callable
from itertools import combinations
from zlib import crc32

from boostscope.problem import Problem
from boostscope.story.grown import tree_of
from boostscope.story.lessons import (
    leaf_exercises,
    model_exercises,
    row_exercises,
    split_exercises,
)
from boostscope.story.lessons.panels import Verdict
from boostscope.story.lessons.practice import Draw, Exercise
from boostscope.wording import text

VARIANTS = 40
MOST_DRAWS = 200
NOTATIONS = ("library", "paper")
# An answer that is out by less than this share is told to keep more digits.
NEAR_SHARE = 0.02

KINDS: dict[str, Callable[[Draw], Exercise | None]] = {
    "add_trees": row_exercises.add_trees,
    "residual": row_exercises.residual,
    "loss": row_exercises.loss,
    "penalty": leaf_exercises.tree_penalty,
    "gradient": row_exercises.gradient,
    "newton": row_exercises.newton,
    "weight": lambda draw: leaf_exercises.leaf_weight(draw, tree_of(draw.exam())),
    "structure": leaf_exercises.structure,
    "gain": split_exercises.gain,
    "place_split": split_exercises.place_split,
    "probability": row_exercises.probability,
    "logistic_gradient": row_exercises.logistic_gradient,
    "cover": leaf_exercises.cover,
    "logistic_weight": lambda draw: leaf_exercises.leaf_weight(draw, tree_of(draw.pass_or_fail())),
    "logistic_gain": split_exercises.logistic_gain,
    "route": leaf_exercises.route,
    "direction": split_exercises.direction,
    "missing_gain": split_exercises.missing_gain,
    "new_prediction": leaf_exercises.new_prediction,
    "prune": leaf_exercises.prune,
    "quantile": split_exercises.quantile,
    "subtract": split_exercises.subtract,
    "softmax_h": row_exercises.softmax_h,
    "stopping": model_exercises.stopping,
    "recall": model_exercises.recall,
}


def tolerance(exercise: Exercise, number: float) -> float:
    """Two decimals are always enough, and so are three significant digits."""
    if exercise.choices:
        return 0.0
    third_digit = 10.0 ** (math.floor(math.log10(max(abs(number), 1))) - 2)
    # From 0.5 up, the second decimal may be cut off instead of rounded.
    second_decimal = 0.01 if abs(number) >= 0.5 else 0.005
    return 1.001 * max(third_digit / 2, second_decimal, exercise.slack)


def is_fair(exercise: Exercise | None) -> bool:
    """Whether the right answer and every slip can be told apart."""
    return exercise is not None and all(
        abs(one - other) > tolerance(exercise, one) + tolerance(exercise, other)
        for one, other in combinations([exercise.answer, *exercise.slips.values()], 2)
    )


def exercise_of(kind: str, variant: int, notation: str) -> Exercise:
    """The first draw that is fair in both notations, so that the switch keeps the table."""
    for attempt in range(MOST_DRAWS):
        seed = [crc32(kind.encode()), variant, attempt]
        drawn = {each: KINDS[kind](Draw(seed, each)) for each in NOTATIONS}
        if (exercise := drawn[notation]) and all(map(is_fair, drawn.values())):
            return exercise
    raise Problem("lessons.problems.no_such_exercise", name=f"{kind} {variant}")


def verdicts_on(exercise: Exercise) -> list[Verdict]:
    def around(name: str, message: str, number: float, reach: float = 0.0) -> Verdict:
        reach = reach or tolerance(exercise, number)
        return Verdict(name, message, float(number - reach), float(number + reach))

    answer = exercise.answer
    verdicts = [around("right", text("lessons.question.right"), answer)]
    for name, number in exercise.slips.items():
        verdicts.append(around(name, text(f"lesson_slips.{name}"), number))
    if not (exercise.choices or float(answer).is_integer()):
        reach = max(NEAR_SHARE * abs(answer), 2 * tolerance(exercise, answer))
        verdicts.append(around("near", text("lesson_slips.near"), answer, reach))
    return verdicts
