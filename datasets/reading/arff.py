"""Reads Weka's ARFF: declared columns, then dense or sparse rows."""

import io
import re
from collections.abc import Iterator
from itertools import islice

from boostscope.datasets.limits import check_outline
from boostscope.datasets.reading.source import Progress, Source, columns_from, shortened
from boostscope.problem import Problem

HEADER = re.compile(rb"^[ \t]*@(relation|attribute)\s", re.I | re.M)
QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(\{{|\w+)\s*([^,}}]*)", re.I)
VALUE = re.compile(rf"\s*({QUOTED}|[^,\t]*)\s*(?:[,\t]|$)")
ENTRY = re.compile(rf"(\d{{1,9}})\s+({QUOTED}|[^,}}]*)")
ROW_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")
KINDS = {"{": "category", "numeric": "number", "real": "number", "integer": "number"}


def unquoted(word: str) -> str:
    word = word.strip()
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if re.fullmatch(QUOTED, word) else word


def read_arff(content: str, progress: Progress) -> Source:
    file = io.StringIO(content, newline=None)
    stripped = enumerate((line.strip() for line in file), start=1)
    lines = ((number, line) for number, line in stripped if line and line[0] != "%")
    names: list[str] = []
    # What a sparse row means by leaving a column out: zero, or the first category.
    unwritten: list[str] = []
    source = Source("arff", [], names)
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if not line.lower().startswith("@attribute"):
            continue
        match = ATTRIBUTE.match(line)
        if not match or match[2].lower() not in (*KINDS, "string", "date"):
            raise Problem("reading.problems.arff_column", line=number, value=shortened(line))
        if match[2].lower() in KINDS:
            source.kinds[len(names)] = KINDS[match[2].lower()]
        names.append(unquoted(match[1]))
        unwritten.append(unquoted(match[3]) if match[2] == "{" else "0")
        check_outline(0, len(names))
    check_outline(content.count("\n{"), len(names))

    def rows() -> Iterator[list[str]]:
        for number, line in lines:
            if number % 1000 == 0:
                progress(file.tell() / len(content))
            if ROW_WEIGHT.search(line):
                raise Problem("reading.problems.arff_weight", line=number)
            cells = cells_of(line, unwritten)
            if len(cells) != len(names):
                raise Problem("reading.problems.arff_row", line=number, count=len(names))
            yield cells

    source.columns = columns_from(rows())
    return source


def cells_of(line: str, unwritten: list[str]) -> list[str]:
    """None at all if a sparse row is cut off, or names a column that was not declared."""
    if line[0] == "{":
        found = islice(ENTRY.finditer(line), len(unwritten) + 1)
        entries = {int(index): unquoted(value) for index, value in map(re.Match.groups, found)}
        if line[-1] != "}" or max(entries, default=0) >= len(unwritten):
            return []
        return [entries.get(index, usual) for index, usual in enumerate(unwritten)]
    line = line.removesuffix(",")
    if "'" in line or '"' in line:
        return [unquoted(found[1]) for found in islice(VALUE.finditer(line), len(unwritten) + 2)][
            :-1
        ]
    return line.split("," if "," in line else None, len(unwritten))
