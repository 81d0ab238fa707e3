"""A split as the question that it asks, with its two answers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boostscope.datasets import Column
from boostscope.story.cells import thresholds_of
from boostscope.wording import text


class Question(NamedTuple):
    whole: str
    threshold: str
    left: str
    right: str


def questions_on(
    column: Column,
    known_values: NDArray[np.float32],
    thresholds: ArrayLike,
    presence: list[bool],
    missing_left: list[bool],
) -> list[Question]:
    yes, no = text("labels.yes"), text("labels.no")

    def word(threshold: str, asks_presence: bool, gaps_left: bool) -> Question:
        if asks_presence:
            whole = text("labels.is_missing", feature=column.name)
            answers = (yes, no) if gaps_left else (no, yes)
            return Question(whole, text("labels.missing"), *answers)
        if len(column.categories) == 2:
            whole = text("labels.which_kind", feature=column.name)
            return Question(whole, " | ".join(column.categories), *column.categories)
        whole = f"{column.name} < {threshold}"
        return Question(whole, threshold, f"< {threshold}", f"≥ {threshold}")

    shown = thresholds_of(column, thresholds, known_values)
    return [word(*split) for split in zip(shown, presence, missing_left, strict=True)]
