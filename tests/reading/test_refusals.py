"""What cannot be read gets one sentence, and what is too large gets it before taking memory."""

import gzip
import io
import pickle
import tracemalloc

import numpy as np
import openpyxl
import pyarrow as pa
import pytest

from boostscope.problem import Problem
from boostscope.runs.run import Run
from boostscope.runs.shelves import under_its_fingerprint
from boostscope.runs.trainings import trained
from support.files import (
    ARFF,
    LIBSVM,
    NAMES,
    OLD_WORKBOOK,
    WORKBOOK,
    as_parquet,
    as_text,
    messy,
    reading,
    shops,
    workbook_changed_inside,
)
from support.fuzzing import check_wording

CLEAN = as_text()
PARQUET = as_parquet(dict(zip(NAMES, zip(*shops(), strict=True), strict=True)))


def refusal(content, **choices):
    with pytest.raises(Problem) as caught:
        reading(content, **choices)
    check_wording(caught.value)
    return caught.value.code.rpartition(".")[2]


REFUSED = [
    ("empty", b"", {}),
    ("empty", " \n\n", {}),
    ("no_rows", "a,b,c\n", {}),
    ("binary", gzip.compress(CLEAN.encode(), mtime=0), {}),
    ("binary", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}),
    ("pickle", pickle.dumps({}), {}),
    ("not_a_table", '{"a": 1, "b": 2}\n{"a": 3, "b": 4}', {}),
    ("not_a_table", "Dear class,\nplease bring your own table on Monday\nand a pencil", {}),
    ("one_column", "a\n1\n2\n", {}),
    ("cut_off", CLEAN[:-12], {}),
    ("open_quote", 'a,b\n1,"x"\n2,"y\n3,z\n', {}),
    ("overlong", "a,b\n" + "1,2\n3,4\n5,6,7\n" * 5, {}),
    ("undecodable", messy(), {"encoding": "utf-8"}),
    ("unknown_encoding", CLEAN, {"encoding": "zip"}),
    ("damaged_workbook", WORKBOOK[:-200], {}),
    ("damaged_workbook", OLD_WORKBOOK[:3000], {}),
    ("unknown_encoding", CLEAN, {"encoding": "\0"}),
    ("no_sheet", WORKBOOK, {"sheet": "Other"}),
    ("damaged_parquet", PARQUET[:-20], {}),
    ("libsvm", LIBSVM + b"1 4:", {}),
    ("arff_row", ARFF + b"7", {}),
    ("no_column", CLEAN, {"target": "cost"}),
    ("date_target", CLEAN, {"target": "opened"}),
    ("text_target", CLEAN, {"task": "regression"}),
    ("constant_target", "x,y\n1,5\n2,5\n", {"target": "y"}),
    ("no_class", CLEAN, {"positive": "maybe"}),
    ("needs_query", CLEAN, {"target": "visits", "task": "ranking"}),
    ("not_a_grade", CLEAN, {"target": "visits", "query": "town"}),
    ("negative_weight", CLEAN, {"weight": "price"}),
    ("no_weights", CLEAN, {"weight": "town"}),
    ("two_roles", CLEAN, {"target": "price", "weight": "price"}),
    ("held_out", CLEAN, {"held_out": 20}),
]


@pytest.mark.parametrize(("code", "content", "choices"), REFUSED, ids=[case[0] for case in REFUSED])
def test_the_cause_is_named(code, content, choices):
    assert refusal(content, **choices) == code


def far_corner(cell):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[cell] = 1
    book.save(file := io.BytesIO())
    return file.getvalue()


def repeated_text():
    texts = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["x" * 100_000])
    return as_parquet({"text": texts, "y": np.zeros(100_000, np.int8)})


TOO_LARGE = [
    ("megabytes", lambda: b"1,2\n" * (50 * 2**18 + 1)),
    ("rows", lambda: b"1,2\n" * 500_001),
    ("features", lambda: (b"1," * 1_001 + b"1\n") + (b"3," * 1_001 + b"2\n")),
    ("features", lambda: b"1 1:1\n0 2000000000:1\n"),
    ("cells", lambda: b"1 1:1\n0 1000:1\n" * 250_000),
    ("cells", lambda: as_parquet({f"x{n}": pa.nulls(400_000, pa.int8()) for n in range(40)})),
    ("unpacked", repeated_text),
    ("features", lambda: far_corner("XFD30000")),
    ("cells", lambda: far_corner("ALL14000")),
    ("classes", lambda: "x,class\n" + "".join(f"{n % 7},k{n % 101}\n" for n in range(303))),
    ("margins", lambda: "x,class\n" + "".join(f"{n % 7},k{n % 100}\n" for n in range(50_001))),
    ("encoded", lambda: "c,y\n" + "".join(f"k{n % 100},{n % 3}\n" for n in range(100_001))),
]


@pytest.mark.parametrize(("code", "make"), TOO_LARGE, ids=[case[0] for case in TOO_LARGE])
def test_past_a_limit_the_refusal_takes_little_memory(code, make):
    content = make()
    tracemalloc.start()
    try:
        assert refusal(content) == code
        assert tracemalloc.get_traced_memory()[1] < 80 * 2**20
    finally:
        tracemalloc.stop()


def test_a_row_far_beyond_the_end_of_a_sheet_is_not_waited_for():
    far = workbook_changed_inside(lambda _, part: part.replace(b'<row r="13"', b'<row r="1e39"'))
    assert refusal(far) == "rows"


def test_a_table_at_the_limit_is_read_and_the_work_on_it_is_bounded():
    table = reading(b"x,y\n" + b"1,2\n3,5\n" * 250_000, held_out=0).table
    assert len(table.training) == 500_000
    wide = reading("1 1:1\n0 1000:1\n" * 5_000, held_out=0).table
    assert wide.training.X.shape == (10_000, 1_000)
    greedy = Run.of(under_its_fingerprint(wide)).changed({"tree_method": "exact", "rounds": 500})
    with pytest.raises(Problem, match=r"allows 3[0-9][0-9] rounds"):
        trained(greedy)
