"""A damaged table in any format is read soundly, or is refused in one line."""

import io
import re
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pyarrow as pa

from boostscope.datasets.choices import DATE_ORDERS, DECIMALS, KINDS, SEPARATORS, TASKS
from boostscope.problem import Problem
from boostscope.runs.links import Link
from boostscope.runs.run import Run
from boostscope.runs.saved import open_saved_run, saved_run
from boostscope.runs.shelves import under_its_fingerprint
from boostscope.story.inspection import summary_lines, summary_of
from support.files import (
    ARFF,
    LIBSVM,
    OLD_WORKBOOK,
    WORKBOOK,
    as_parquet,
    as_text,
    messy,
    reading,
    shops,
    workbook_changed_inside,
)
from support.fuzzing import check_wording, damage_bytes, fuzz
from support.visits import wander

PIECES = [*",\"\n\r; \t\0-:{}'#%٣\ufeff\x85\u2028", "1e999", "9" * 30, "qid:", '""', "\n\n"]
CELLS = ["", " ", "0", "1", "-0", "2.5", "1,5", "1e30", "1e-46", "1e39", "inf", "nan", "NA", "-"]
CELLS += [
    "$ -",
    "(3)",
    "5%",
    "1e",
    ".",
    ",",
    "1.2.3",
    "\uff11\uff12",
    "٣",
    "²",
    "½",
    "1 2",
    "9" * 400,
    "0x1",
]
CELLS += ["2024-02-30", "1000-01-01", "2999-12-31 23:59:59", "1/2/3", "24:00", "0:00+99:99", "May"]
CELLS += ["12:30", "20240131", "Total", "yes", "no", "ß", "İ", "a\nb", "\0", "#REF!", "id", "y"]
ARROW_VALUES = [
    ([0, 1, 2**63 - 1], pa.int64()),
    ([0, 1, 2**64 - 1], pa.uint64()),
    ([np.inf, np.nan, 1e300, 1.5], pa.float64()),
    ([np.float16(1), np.float16("inf")], pa.float16()),
    ([True, False], pa.bool_()),
    ([b"a", b"\xff"], pa.binary()),
    (CELLS, pa.large_string()),
    (CELLS, pa.dictionary(pa.int8(), pa.string())),
    ([1, 2], pa.dictionary(pa.int8(), pa.int64())),
    ([Decimal("1.25"), Decimal(10) ** 30], pa.decimal128(38, 2)),
    ([date.min, date.max, date(2024, 1, 1)], pa.date32()),
    ([datetime(2024, 1, 1), datetime(1970, 1, 1, 1)], pa.timestamp("ns", "Asia/Tokyo")),
    ([0, 2**62], pa.timestamp("ms")),
    ([time(1), time(23, 59)], pa.time64("us")),
    ([timedelta(1), timedelta(-5)], pa.duration("s")),
    ([[1], []], pa.list_(pa.int8())),
    ([None], pa.null()),
]


def odd_cells(chance):
    count = chance.choice([1, 2, 3, 6, 25])
    pools = [chance.sample(CELLS, chance.choice([1, 2, 4])) for _ in range(chance.randint(1, 4))]
    pools += [["0", "1", "7"]] * chance.randint(0, 2)
    names = [[chance.choice([f"c{at}", *CELLS[-12:]]) for at in range(len(pools))]]
    return names * chance.randint(0, 2) + [list(map(chance.choice, pools)) for _ in range(count)]


def odd_parquet(chance):
    count, columns = chance.choice([0, 1, 6]), {}
    for values, kind in chance.sample(ARROW_VALUES, chance.randint(1, 4)):
        name = chance.choice([f"c{len(columns)}", "c0.a", "", "y"])
        columns[name] = pa.array(chance.choices([*values, None], k=count), kind)
    return as_parquet(columns)


def workbook_damaged_inside(chance):
    names = zipfile.ZipFile(io.BytesIO(WORKBOOK)).namelist()
    victim = chance.choice([*names, *["xl/worksheets/sheet1.xml"] * 20])

    def damage(name, part):
        if name == victim and (spots := list(re.finditer(rb'(?<==")[^"]*|(?<=>)[^<]+', part))):
            spot = chance.choice(spots)
            word = chance.choice([*CELLS, "XFD1", "A1048576", "999999999", "e", "d", "b"])
            return part[: spot.start()] + word.encode() + part[spot.end() :]
        return part

    return workbook_changed_inside(damage)


def odd_file(chance):
    pieces = [piece.encode() for piece in PIECES]
    match chance.randrange(9):
        case 0 | 1 | 2:
            mark = chance.choice(list(SEPARATORS.values()))
            quote = chance.choice(['"', ""])
            lines = [mark.join(quote + cell + quote for cell in row) for row in odd_cells(chance)]
            return "\n".join(lines).encode(chance.choice(["utf-8", "utf-8", "utf-16", "gb18030"]))
        case 3:
            content = odd_parquet(chance)
            return damage_bytes(content, chance) if chance.random() < 0.4 else content
        case 4:
            return workbook_damaged_inside(chance)
        case 5:
            # What a pattern that backtracks would choke on.
            unit = "".join(chance.choices([*PIECES, "\r\n", "1", "\\"], k=chance.randint(1, 4)))
            return chance.choice([b"", b"a,b\n1,", ARFF, LIBSVM]) + unit.encode() * 60 + b"x"
    files = [as_text(shops(8)).encode(), messy(), ARFF, LIBSVM, WORKBOOK, OLD_WORKBOOK]
    return damage_bytes(chance.choice(files), chance, pieces)


def odd_choices(chance):
    column = str(chance.randint(1, 3))
    offered = {
        "kinds": [{column: kind} for kind in KINDS],
        "header": [0, 1, 2, 99],
        "separator": list(SEPARATORS),
        "decimal": list(DECIMALS),
        "date_order": DATE_ORDERS,
        "encoding": ["utf-16", "cp1252", "utf-7", "unicode_escape", "idna", "rot13", "\0"],
        "task": TASKS,
        "held_out": [0.01, 0.9, float("nan")],
        "missing": [(), ("0", "1")],
        "positive": CELLS,
        **dict.fromkeys(["target", "weight", "query"], "123"),
    }
    names = chance.sample(list(offered), chance.choice([0, 0, 1, 2]))
    return {name: chance.choice(offered[name]) for name in names}


@fuzz(150)
def test_a_damaged_table(chance):
    try:
        result = reading(odd_file(chance), **odd_choices(chance))
    except Problem as problem:
        check_wording(problem)
        return
    for note in result.notes:
        check_wording(note)
    table = under_its_fingerprint(result.table)
    assert list(summary_lines(summary_of(table, result)))
    link = Link(Run.of(table).changed({"rounds": 1}))
    assert open_saved_run(saved_run(link)).run.table.name == table.name
    try:
        wander("walkthrough", link, chance, moves=2)
    except Problem as problem:
        assert "float32" in str(problem) or problem.code == "engine.runaway", str(problem)
