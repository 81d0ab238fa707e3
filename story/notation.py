"""The library's way of writing gains and the paper's. The engine is the same under both."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from boostscope import engine
from boostscope.wording import messages_in

Amount = TypeVar("Amount", float, NDArray[np.float64])


def scale_of(notation: str) -> float:
    """What one of the library's units of gain, or of γ, is worth in this notation."""
    return 0.5 if notation == "paper" else 1.0


def definitions(macros: dict[str, str]) -> str:
    """The TeX that defines these macros, to go before a formula."""
    return "".join(rf"\def\{name}{{{body}}}" for name, body in macros.items())


@dataclass(frozen=True)
class Notation:
    name: str
    params: engine.Params
    has_sample_weights: bool

    @property
    def is_paper(self) -> bool:
        return self.name == "paper"

    def scaled(self, library_amount: Amount) -> Amount:
        return scale_of(self.name) * library_amount

    @property
    def gamma(self) -> float:
        return self.scaled(self.params.gamma)

    def gain(self, library_gain: Amount) -> Amount:
        """The paper takes γ off the gain; the library compares the two afterwards."""
        return self.scaled(library_gain) - (self.gamma if self.is_paper else 0.0)

    def structure_score(self, total_similarity: float, leaves: int) -> float:
        return -self.scaled(total_similarity) + self.gamma * leaves

    @property
    def gloss(self) -> str:
        """The variant of a gloss that explains the functions in this run's formulas."""
        if self.params.max_delta_step:
            return "gloss_clipped"
        return "gloss_alpha" if self.params.reg_alpha else "gloss"

    @property
    def macros(self) -> dict[str, str]:
        """TeX macros that bend every formula to this notation and these settings."""
        sets = ["always", self.name]
        if self.has_sample_weights:
            sets.append("weighted")
        if self.params.reg_alpha:
            sets.append("alpha")
        if self.params.max_delta_step:
            sets.append("clipped")
        return {
            key.removeprefix(f"{name}."): macro
            for name in sets
            for key, macro in messages_in("macros").items()
            if key.startswith(f"{name}.")
        }
