"""Pictures as one byte a cell, in base64, so that hundreds of them fit in one answer.

A curve's byte is its height. A region's byte is 64 × its class + how strongly it is shaded.
"""

from base64 import b64encode

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array

SHADES = 64


def levels(shares: ArrayLike, count: int = 256) -> Array:
    # Unlike a clip, fmax turns NaN into 0.
    steps: Array = np.rint(np.minimum(np.fmax(shares, 0), 1) * (count - 1))
    return steps.astype(np.uint8)


def shaded(classes: ArrayLike, strengths: ArrayLike) -> Array:
    cells: Array = np.asarray(classes, np.uint8) * np.uint8(SHADES) + levels(strengths, SHADES)
    return cells


def likeliest_classes(probabilities: Array) -> Array:
    """Each cell's likeliest class: unshaded at even odds, fully shaded at certainty."""
    if probabilities.ndim == 1:
        return shaded(probabilities > 0.5, np.abs(2 * probabilities - 1))
    even = 1 / probabilities.shape[1]
    return shaded(probabilities.argmax(axis=1), (probabilities.max(axis=1) - even) / (1 - even))


def packed(cells: Array) -> str:
    return b64encode(cells.tobytes()).decode("ascii")
