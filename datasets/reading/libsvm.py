"""Reads LIBSVM lines: a label, perhaps `qid:N`, and `index:value` for each value that is there."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from boostscope.datasets import limits
from boostscope.datasets.reading.source import Note, Source, shortened
from boostscope.problem import Problem

NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:nan|inf))"
LINE = rf"^{NUMBER}(?:[ \t]+qid:\d{{1,15}})?(?:[ \t]+\d{{1,15}}:{NUMBER})*$"
# Remarks and lines with only a label may come first.
OPENING = re.compile(
    rb"\s*+(#[^\r\n]*+\s++)*+([-+.\d]++[ \t]*+[\r\n]++)*+[-+.,\de]+[ \t]+(qid|\d+):[-+.\d]+\s"
)
LINES_AT_ONCE = 2_000
QUERY = -1


def is_libsvm(head: bytes) -> bool:
    return OPENING.match(head[:2000] + b"\n") is not None


def read_libsvm(data: bytes) -> Source:
    limits.check_outline(max(data.count(b"\n"), data.count(b"\r")), 1)
    limits.check_outline(1, data.count(b":") // limits.MOST_ROWS)
    lines = pa.array(data.splitlines(), pa.string())
    if b"#" in data:
        lines = pc.replace_substring_regex(lines, "#.*", "")
    lines = pc.ascii_trim_whitespace(lines)
    is_filled = pc.not_equal(lines, "")
    wrong = pc.index(pc.and_not(is_filled, pc.match_substring_regex(lines, LINE)), True).as_py()
    if wrong >= 0:
        raise Problem("reading.problems.libsvm", line=wrong + 1, value=shortened(lines[wrong]))
    lines = lines.filter(is_filled)

    labels, entries, last = [], [], 0
    for start in range(0, len(lines), LINES_AT_ONCE):
        block = pc.replace_substring(lines[start : start + LINES_AT_ONCE], "qid:", f"{QUERY}:")
        words = pc.ascii_split_whitespace(pc.replace_substring(block, ":", " "))
        labels.append(pc.list_element(words, 0))
        pairs = pc.list_slice(words, 1)
        numbers = pc.list_flatten(pairs).cast(pa.float64()).to_numpy()
        rows = start + pc.list_parent_indices(pairs).to_numpy()[::2].astype(np.int32)
        last = max(last, int(numbers[::2].max(initial=0)))
        limits.check_outline(len(lines), last)
        entries.append((rows, numbers[::2].astype(np.int16), numbers[1::2].copy()))

    # The queries' index, −1, is the line after the last feature's.
    values = np.full((last + 2, len(lines)), np.nan)
    for rows, indices, found in entries:
        values[indices, rows] = found
    kept = [*range(int(np.isnan(values[0]).all()), last + 1)]
    names = ["label", *(f"f{index}" for index in kept)]
    source = Source("libsvm", [], names, [Note("reading.notes.libsvm")], target=0)
    source.kinds = dict.fromkeys(range(1, len(names)), "number")
    if not np.isnan(values[QUERY]).all():
        source.query = len(names)
        names.append("qid")
        kept.append(QUERY)
    source.columns = [pa.chunked_array(labels), *(pa.chunked_array([values[at]]) for at in kept)]
    return source
