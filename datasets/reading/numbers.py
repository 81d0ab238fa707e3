"""Numbers as people write them: 1,234.5 and 1.234,5, $12, 40 %, (3.2), 12 kg."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from boostscope.datasets.reading.words import LETTERS, Findings, Vocabulary, Words

CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪฿₫]|(?:USD|EUR|GBP|CHF|CNY|RMB|INR|Rs\.?) ?)"
WRITTEN = (
    rf"^(?P<sign>[-+(]?) ?(?P<before>{CURRENCY}?) *(?P<inner_sign>[-(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?[.,]?(?:[eE][-+]?\d+)?|-)"
    rf"(?P<closing>[-)]?) ?(?P<after>(?:[%‰°$€£¥₹₽{LETTERS}][{LETTERS}/°]{{0,9}}[23]?\.?)?)\)?$"
)
# Thousands come in threes, or in twos as in India.
WITH_DECIMAL = {
    ".": r"^(?:\d*|\d{1,3}(?:[,' ]\d{2,3})*[,' ]\d{3})(?:\.\d*)?(?:[eE][-+]?\d+)?$",
    ",": r"^(?:\d*|\d{1,3}(?:[.' ]\d{3})+)(?:,\d*)?(?:[eE][-+]?\d+)?$",
}
DIGITS = re.compile(r"[^\d.,]{0,5}([\d.,' ]*\d)[^\d.,]{0,12}")
NUMERIC = re.compile(
    r"[-+−(]?\s?[$€£¥₹]?\s?[-(]?[.,]?\d[\d.,'\s:/T+-]*([eE][-+]?\d+)?[)%€Z]?|\$\s*-|[-+]?inf"
)
LARGEST = float(np.finfo(np.float32).max)
# A word after the digits is a unit only if nearly every value has it: "5more" is no quantity.
SHARE_WITH_UNIT = 0.9
CELLS_TRIED = 10


@dataclass(frozen=True)
class Numbers:
    values: NDArray[np.float64]  # NaN for a text that is no number.
    # The currency, percent sign or unit that was taken off.
    unit: str = ""


def looks_numeric(cell: str) -> bool:
    """A quick look, which dates pass too. It serves to tell a header from a row of values."""
    return NUMERIC.fullmatch(cell.strip()[:60]) is not None


def decimal_mark(cells: Iterable[str]) -> str:
    """The mark under which more of the cells are numbers. Empty if both fit, as for 1,234."""
    votes: Counter[str] = Counter()
    marked = {cell: count for cell, count in Counter(cells).items() if "," in cell or "." in cell}
    # Where no cell could speak for the comma, one that speaks for the point is enough.
    is_contested = any("," in cell or cell.count(".") > 1 for cell in marked)
    for cell, count in marked.items():
        if votes and not is_contested:
            break
        if match := DIGITS.fullmatch(" ".join(cell[:60].split())):
            digits = match[1]
            fitting = [mark for mark, form in WITH_DECIMAL.items() if re.match(form, digits)]
            if re.match(r"0[.,]", digits):
                fitting = [digits[1]]
            if len(fitting) == 1:
                votes[fitting[0]] += count
    return "" if votes["."] == votes[","] else max(votes, key=votes.__getitem__)


def plain_numbers(cells: pa.Array | pa.ChunkedArray, decimal: str) -> NDArray[np.float64] | None:
    """The quick way, for a column with nothing but plain numbers and empty cells."""
    # A failing cast is slow, so the first cells try it for the whole column.
    if len(cells) > CELLS_TRIED and plain_numbers(cells[:CELLS_TRIED], decimal) is None:
        return None
    if decimal == ",":
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    try:
        return np.asarray(cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))
    except pa.ArrowInvalid:
        return None


def written_numbers(vocabulary: Vocabulary, words: Words, decimal: str) -> Numbers:
    # Often only spaces, or a word for a gap, were in the way.
    if (values := plain_numbers(words.texts, decimal)) is not None:
        return Numbers(values)
    values, units = vocabulary.examined(words, amounts_and_units, decimal)
    met = units[~np.isnan(values)].tolist()
    unit = ""
    for commonest, count in Counter(filter(None, met)).most_common(1):
        if not commonest[0].isalpha() or count >= SHARE_WITH_UNIT * len(met):
            unit = commonest
    return Numbers(np.where((units == "") | (units == unit), values, np.nan), unit)


def amounts_and_units(texts: pa.Array, decimal: str) -> Findings:
    texts = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKC"), "[−–]", "-")
    parts = pc.extract_regex(pc.replace_substring(texts, "’", "'"), WRITTEN)
    sign, before, inner_sign, digits, closing, after = (
        part.fill_null("") for part in parts.flatten()
    )
    # An accountant writes zero as "$ -".
    is_nought = pc.and_(pc.equal(digits, "-"), pc.not_equal(before, ""))
    digits = pc.if_else(is_nought, "0", digits)
    fits = pc.and_(
        pc.match_substring_regex(digits, WITH_DECIMAL[decimal]), pc.not_equal(digits, "")
    )
    digits = pc.replace_substring_regex(digits, "[,' ]" if decimal == "." else "[.' ]", "")
    digits = pc.if_else(fits, pc.replace_substring(digits, ",", "."), None)
    values = np.array(digits.cast(pa.float64()).to_numpy(zero_copy_only=False))
    signs = pc.binary_join_element_wise(sign, inner_sign, closing, "")
    values[np.asarray(pc.is_in(signs, pa.array(["-", "(", "()"])))] *= -1
    units = pc.ascii_trim_whitespace(pc.binary_join_element_wise(before, after, ""))
    return values, units.to_numpy(zero_copy_only=False)
