"""How each objective is spoken of."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Task:
    # The message file with its formulas.
    wording: str
    # Without a link, the margin is the prediction, and goes by the same symbol.
    margin: str = "ŷ"
    prediction: str = "ŷ"
    classifies: bool = False

    @property
    def has_link(self) -> bool:
        return self.margin != self.prediction

    @property
    def macros(self) -> dict[str, str]:
        tex = {"ŷ": r"{\hat y}", "μ": r"\mu"}
        symbols = {"m": self.margin, "p": self.prediction}
        return {macro: tex.get(symbol, symbol) for macro, symbol in symbols.items()}


TASKS = {
    "reg:squarederror": Task("squared_error"),
    "binary:logistic": Task("logistic", margin="m", prediction="p", classifies=True),
}
