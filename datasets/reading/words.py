"""A column as its distinct texts, so that each is tidied and read only once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

SAMPLE_CELLS = 60
# "Aa" and "aa" can be two genotypes, but "Male" and "male" are one word.
SHORTEST_MERGED = 3
# For a pattern's brackets. Arrow compiles a pattern anew for each column, and its \pL takes
# milliseconds each time, which made a wide table take half a minute.
LATIN = r"A-Za-z\x{c0}-\x{d6}\x{d8}-\x{f6}\x{f8}-\x{24f}"
LETTERS = LATIN + r"\x{370}-\x{65f}\x{671}-\x{1fff}\x{3040}-\x{d7af}"


@dataclass(frozen=True)
class Words:
    # In the order in which the column first has them.
    texts: pa.Array
    # For each row, its text. A gap has the number after the last text's.
    indices: NDArray[np.intp]
    counts: NDArray[np.intp]
    # The words for a missing value that were met, and a spelling that gave way to another.
    gap_words: list[str]
    merged: str

    def spread(self, by_text: NDArray[Any], in_gaps: object) -> NDArray[Any]:
        """One entry for each row, from one for each text."""
        return np.append(by_text, np.array(in_gaps, by_text.dtype))[self.indices]


def sample_of(cells: pa.ChunkedArray) -> list[str]:
    """Filled cells from the top and from the middle."""
    middle = max(SAMPLE_CELLS, len(cells) // 2)
    parts = cells[:SAMPLE_CELLS], cells[middle : middle + SAMPLE_CELLS]
    return [cell for part in parts for cell in part.to_pylist() if cell]


def words_of(cells: pa.ChunkedArray, missing: tuple[str, ...]) -> Words:
    raw = pc.dictionary_encode(cells.cast(pa.string()).fill_null("").combine_chunks())
    texts = raw.dictionary
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pc.replace_substring(pc.utf8_normalize(texts, "NFC"), "\xa0", " ")
    texts = pc.utf8_trim_whitespace(pc.ascii_trim(texts, "\0"))
    lowered = pc.utf8_lower(texts)
    is_gap = pc.is_in(lowered, pa.array(["", *(word.lower() for word in missing)]))
    is_long = pc.or_(
        pc.greater_equal(pc.utf8_length(texts), SHORTEST_MERGED), pc.equal(lowered, "no")
    )
    plain = pc.replace_substring_regex(
        pc.utf8_normalize(lowered, "NFKC"), rf"([{LETTERS}])\.$", r"\1"
    )
    plain = pc.replace_substring_regex(plain, r"\s\s+|[\t\r\n]", " ")
    keys = pc.dictionary_encode(pc.if_else(is_gap, None, pc.if_else(is_long, plain, texts)))

    count = len(keys.dictionary)
    key_of_text = np.asarray(keys.indices.fill_null(count), np.intp)
    firsts = np.unique(key_of_text, return_index=True)[1]
    respelled = pc.and_not(pc.not_equal(texts, texts.take(firsts[key_of_text])), is_gap)
    indices = key_of_text[np.asarray(raw.indices)]
    return Words(
        texts.take(firsts[:count]),
        indices,
        np.bincount(indices, minlength=count + 1)[:count],
        [word for word in pc.unique(texts.filter(is_gap)).to_pylist() if word],
        next(iter(texts.filter(respelled)[:1].to_pylist()), ""),
    )
