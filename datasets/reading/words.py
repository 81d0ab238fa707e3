"""A column as its distinct texts, so that each is tidied and read only once."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

SAMPLE_CELLS = 60
# Arrow examines about this many texts in the time that it takes to call it.
TEXTS_A_CALL = 300
# "Aa" and "aa" can be two genotypes, but "Male" and "male" are one word.
SHORTEST_MERGED = 3
# For a pattern's brackets. Arrow compiles a pattern anew for each call, and its \pL takes
# milliseconds each time.
LATIN = r"A-Za-z\x{c0}-\x{d6}\x{d8}-\x{f6}\x{f8}-\x{24f}"
LETTERS = LATIN + r"\x{370}-\x{65f}\x{671}-\x{1fff}\x{3040}-\x{d7af}"
# Arrays that each have an entry for every text.
Findings = Sequence[NDArray[Any]]


@dataclass(frozen=True)
class Words:
    # In the order in which the column first has them.
    texts: pa.Array
    # Where each text stands in the vocabulary.
    entries: NDArray[np.int32]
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


class Vocabulary:
    """The texts of several columns together: in a short column, Arrow's calls cost more than the
    work that they do."""

    def __init__(self, columns: list[pa.ChunkedArray], missing: tuple[str, ...]) -> None:
        chunks = [chunk for column in columns for chunk in column.cast(pa.string()).chunks]
        raw = pc.dictionary_encode(pa.concat_arrays(chunks).fill_null(""))
        self.cells, self.rows = raw.indices, len(columns[0])
        self.texts = tidied(raw.dictionary)
        # Texts with one key are one word. A gap has no key.
        self.keys = pc.dictionary_encode(keys_of(self.texts, missing)).indices
        self.is_small = len(self.texts) <= TEXTS_A_CALL * len(columns)
        self.found: dict[Hashable, Findings] = {}

    def words_in(self, column: int) -> Words:
        own = pc.dictionary_encode(self.cells.slice(column * self.rows, self.rows))
        texts = self.texts.take(own.dictionary)
        keys = pc.dictionary_encode(self.keys.take(own.dictionary))
        count = len(keys.dictionary)
        key_of_text = np.asarray(keys.indices.fill_null(count), np.intp)
        firsts = np.unique(key_of_text, return_index=True)[1]
        gap_words, merged = [], ""
        if count < len(texts):
            is_gap = keys.is_null()
            gap_words = [word for word in texts.filter(is_gap).unique().to_pylist() if word]
            respelled = pc.and_not(pc.not_equal(texts, texts.take(firsts[key_of_text])), is_gap)
            merged = next(iter(texts.filter(respelled)[:1].to_pylist()), "")
            texts = texts.take(firsts[:count])
        indices = key_of_text[np.asarray(own.indices)]
        counts = np.bincount(indices, minlength=count + 1)[:count]
        entries = np.asarray(own.dictionary)[firsts[:count]]
        return Words(texts, entries, indices, counts, gap_words, merged)

    def examined(self, words: Words, examine: Callable[..., Findings], *how: str) -> Findings:
        """What `examine` finds in one column's texts."""
        if not self.is_small:
            return examine(words.texts, *how)
        if (examine, how) not in self.found:
            self.found[examine, how] = examine(self.texts, *how)
        return [finding[words.entries] for finding in self.found[examine, how]]


def tidied(texts: pa.Array) -> pa.Array:
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pc.replace_substring(pc.utf8_normalize(texts, "NFC"), "\xa0", " ")
    return pc.utf8_trim_whitespace(pc.ascii_trim(texts, "\0"))


def keys_of(texts: pa.Array, missing: tuple[str, ...]) -> pa.Array:
    lowered = pc.utf8_lower(texts)
    is_gap = pc.is_in(lowered, pa.array(["", *(word.lower() for word in missing)]))
    is_long = pc.or_(
        pc.greater_equal(pc.utf8_length(texts), SHORTEST_MERGED), pc.equal(lowered, "no")
    )
    plain = pc.replace_substring_regex(
        pc.utf8_normalize(lowered, "NFKC"), rf"([{LETTERS}])\.$", r"\1"
    )
    plain = pc.replace_substring_regex(plain, r"\s\s+|[\t\r\n]", " ")
    return pc.if_else(is_gap, None, pc.if_else(is_long, plain, texts))
