"""What a user can say about how their file is read. Whatever is left empty is worked out."""

from collections.abc import Mapping
from dataclasses import dataclass, field

KINDS = ("number", "category", "date", "ignored")
TASKS = ("regression", "binary", "multiclass", "ranking")
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "spaces": " "}
DECIMALS = {"point": ".", "comma": ","}
DATE_ORDERS = ("day-first", "month-first")
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "euc_jis_2004", "cp949", "cp874", "koi8-r", "mac-roman"),
    *(f"cp{number}" for number in range(1250, 1258)),
)
USUAL_MISSING = ("NA", "N/A", "?", "NaN", "null", "#N/A", "<NA>", "NaT", "\\N")
MOST_HELD_OUT = 0.9


@dataclass(frozen=True)
class Choices:
    """A column is given by its name, or by its number counting from 1."""

    sheet: str = ""
    encoding: str = ""
    separator: str = ""
    # The line with the columns' names, or 0 if there is none.
    header: int | None = None
    decimal: str = ""
    date_order: str = ""
    # What stands for a missing value besides an empty cell, in any letter case.
    missing: tuple[str, ...] = USUAL_MISSING
    kinds: Mapping[str, str] = field(default_factory=dict)
    target: str = ""
    task: str = ""
    positive: str = ""
    weight: str = ""
    query: str = ""
    held_out: float | None = None
