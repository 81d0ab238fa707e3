"""The one exception for input that Boostscope cannot use."""

import re

from boostscope.wording import text

LONGEST_VALUE = 300
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


class Problem(ValueError):
    """Carries a message's key and its values, so that the wording stays in the message files."""

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code)
        self.code = code
        self.values = values

    def __str__(self) -> str:
        """One line of bounded length, whatever it quotes."""
        values = {name: abridged(value) for name, value in self.values.items()}
        return visible(text(self.code, **values))


def abridged(value: object) -> object:
    if isinstance(value, list):
        return ", ".join(str(abridged(item)) for item in value)
    is_long = isinstance(value, str) and len(value) > LONGEST_VALUE
    return f"{str(value)[:LONGEST_VALUE]}…" if is_long else value


def visible(line: str) -> str:
    """A user's control characters would be obeyed by a terminal, so they are spelt out."""
    return CONTROL_CHARACTER.sub(lambda control: ascii(control[0])[1:-1], line)
