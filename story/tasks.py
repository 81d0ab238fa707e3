"""How each objective is spoken of."""

from dataclasses import dataclass

from boostscope.wording import messages_in


@dataclass(frozen=True)
class Task:
    # The message file with its formulas.
    wording: str
    # Without a link, the margin is the prediction, and goes by the same symbol.
    margin: str = "ŷ"
    prediction: str = "ŷ"
    classifies: bool = False
    ranks: bool = False

    @property
    def has_link(self) -> bool:
        return self.margin != self.prediction

    @property
    def macros(self) -> dict[str, str]:
        tex = {"ŷ": r"{\hat y}", "μ": r"\mu"}
        symbols = {"m": self.margin, "p": self.prediction}
        return {macro: tex.get(symbol, symbol) for macro, symbol in symbols.items()}

    def key(self, step: str) -> str:
        """The messages for a step: the objective's own, or those that suit any loss."""
        is_own = any(name.startswith(f"{step}.") for name in messages_in(self.wording))
        return f"{self.wording if is_own else 'any_loss'}.{step}"


RANKING = Task("ranking", margin="m", prediction="m", ranks=True)
TASKS = {
    "reg:squarederror": Task("squared_error"),
    "reg:pseudohubererror": Task("pseudo_huber"),
    "reg:absoluteerror": Task("absolute_error"),
    "count:poisson": Task("poisson", margin="m", prediction="μ"),
    "binary:logistic": Task("logistic", margin="m", prediction="p", classifies=True),
    "multi:softprob": Task("softmax", margin="m", prediction="p", classifies=True),
    "rank:pairwise": RANKING,
    "rank:ndcg": RANKING,
    "custom": Task("custom", margin="m", prediction="m"),
}
