"""The one exception for input that Boostscope cannot use."""

from boostscope.wording import text


class Problem(ValueError):
    """Carries a message's key and its values, so that the wording stays in the message files."""

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code)
        self.code = code
        self.values = values

    def __str__(self) -> str:
        return text(self.code, **self.values)
