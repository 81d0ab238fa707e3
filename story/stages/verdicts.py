"""What is said of each candidate: that it is the best, a lesser one, or why it may not be taken."""

import numpy as np
from numpy.typing import NDArray

from boostscope.story.round_view import Indices
from boostscope.story.scan import Scan
from boostscope.wording import template

OBSTACLES = ("overflows", "forbidden", "weightless")
VERDICTS = ("headline", "lesser", "tied", "negative", "unpaid", "best", *OBSTACLES)


def obstacles(scan: Scan, candidates: Indices) -> dict[str, NDArray[np.bool_]]:
    """The candidates that may not be taken, by reason. The first reason that holds is told."""
    found = scan.found
    is_barred = ~found.allowed[candidates]
    lighter = np.minimum(found.left_h[candidates], found.right_h[candidates])
    return {
        "overflows": found.overflows[candidates],
        "forbidden": is_barred & (lighter < np.float32(scan.view.params.min_child_weight)),
        "weightless": is_barred,
    }


def is_harmful(scan: Scan, candidates: Indices | int) -> NDArray[np.bool_]:
    """Only a penalty can make a gain negative. Without one, it is rounding."""
    params = scan.view.params
    return np.asarray(scan.library_gains[candidates] < 0) & bool(
        params.reg_lambda or params.reg_alpha
    )


def obstacle(scan: Scan, candidate: int) -> str:
    reasons = obstacles(scan, np.array([candidate]))
    return next((name for name, holds in reasons.items() if holds[0]), "")


def verdicts_on(
    scan: Scan, shown: Indices, start: int, headline: str
) -> tuple[list[str], list[int]]:
    """The sentences, and which of them each candidate gets. `headline` is for `start`."""
    gains = scan.library_gains[shown]
    verdicts = {
        "headline": (shown == start) & bool(headline),
        **obstacles(scan, shown),
        "negative": is_harmful(scan, shown),
        "unpaid": (scan.gains[shown] < 0) & (gains > 0),
        "best": shown == scan.best,
        "tied": gains == scan.library_gains[scan.showpiece],
    }
    says = np.full(len(shown), VERDICTS.index("lesser"))
    # The first verdict that holds is told, so it is written last.
    for name, holds in reversed(verdicts.items()):
        says[holds] = VERDICTS.index(name)
    keys = [headline or "splits.scan.best", *(f"splits.scan.{name}" for name in VERDICTS[1:])]
    if len(shown) == 1:
        keys[VERDICTS.index("best")] = "splits.scan.only"

    return [template(key) for key in keys], says.tolist()
