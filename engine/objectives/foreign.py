"""The library's other objectives. A model that uses one can be read and asked, but not trained."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boostscope.engine.compiling import Array
from boostscope.engine.data import Data
from boostscope.engine.objectives.base import Objective
from boostscope.problem import Problem

# For each, our objective that turns a margin into a prediction in the same way.
NEAREST = {
    "reg:logistic": "binary:logistic",
    "multi:softmax": "multi:softprob",
    "rank:map": "rank:pairwise",
    **dict.fromkeys(("reg:gamma", "reg:tweedie", "survival:cox", "survival:aft"), "count:poisson"),
    **dict.fromkeys(("reg:squaredlogerror", "reg:quantileerror"), "reg:squarederror"),
    **dict.fromkeys(("binary:logitraw", "binary:hinge"), "reg:squarederror"),
}


class Foreign(Objective):
    has_loss = False

    def __init__(self, config: dict[str, Any], nearest: Objective) -> None:
        self.config, self.nearest, self.params = config, nearest, nearest.params
        self.class_count = nearest.class_count
        if config["name"] in ("multi:softmax", "rank:map"):
            self.metrics = nearest.metrics
        elif config["name"].startswith("binary:"):
            self.metrics = ("auc",)

    def loss(self, y: ArrayLike, margin: ArrayLike) -> Array:
        raise Problem("engine.cannot_train", objective=self.config["name"])

    def fill(self, data: Data, weights: Array, margins: Array, pairs: Array) -> None:
        raise Problem("engine.cannot_train", objective=self.config["name"])

    def predict(self, margin: ArrayLike) -> Array:
        return self.nearest.predict(margin)

    def answer(self, margin: Array) -> Array:
        if self.config["name"] == "multi:softmax":
            return np.asarray(margin.argmax(axis=-1), np.float32)
        if self.config["name"] == "binary:hinge":
            return np.asarray(margin > 0, np.float32)
        return self.predict(margin)

    def margin_of(self, base_score: Array) -> Array:
        return self.nearest.margin_of(base_score)

    def check(self, data: Data) -> None:
        self.nearest.check(data)

    def library_config(self) -> dict[str, Any]:
        return self.config
