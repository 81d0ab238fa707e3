"""However a table was saved, it is the same table."""

import numpy as np
import pytest

from boostscope.runs.shelves import under_its_fingerprint
from support.files import (
    NAMES,
    OLD_WORKBOOK,
    as_parquet,
    as_text,
    as_workbook,
    codes_of,
    german,
    messy,
    reading,
    shops,
)

CLEAN = as_text()
HEAD, BODY = CLEAN.split("\n", 1)
LINES = CLEAN.splitlines()
ARFF = """% Shops
@relation shops
@attribute id numeric
@ATTRIBUTE 'town' {Köln, 'New York', Zürich}
@attribute opened date "yyyy-MM-dd"
@attribute price real
@attribute visits integer
@attribute sold {yes,no}
@data
"""
SAVED = {
    "tabs": as_text(separator="\t"),
    "bars": as_text(separator="|"),
    "runs of spaces": as_text(separator=" ", gap="NA").replace(" 20", "   20"),
    "space after commas": CLEAN.replace("New York", '"New York"').replace(",", ", "),
    "decimal commas": as_text(separator=";", price=lambda amount: str(amount).replace(".", ",")),
    "thousands points": as_text(separator="\t", price=german),
    "thousands spaces": as_text(price=lambda amount: german(amount).replace(".", "\u202f")),
    "accounting": as_text(price=lambda x: f" ${x:,.2f} " if x > 0 else f" $({-x:,.2f})"),
    "percent": as_text(price="{}%".format),
    "unit": as_text(price=lambda amount: f"{amount} kg".replace("-", "−")),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": as_text(separator="\t").encode("utf-16"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "titles": f"Shops, by town\nExported,2024-12-01\n\n{CLEAN}",
    "many remarks": ("# Recorded by hand \n" * 40 + CLEAN).replace("\n", "\r\n"),
    "banner": "# " * 40 + f"\n{CLEAN}",
    "units": f"{HEAD}\n-,-,-,EUR,-,-\n{BODY}",
    "group names": f"shop,shop,shop,sales,sales,sales\n{CLEAN}",
    "second block": "\n".join([*LINES[:9], ",,,,,", "Part two", HEAD, *LINES[9:]]),
    "padded": CLEAN.replace(",", " ,").replace("\n", " \n"),
    "trailing separators": CLEAN.replace("\n", ",,\n") + ",,,,,,,\n" * 50,
    "markdown": "\n".join(
        f"| {line.replace(',', ' | ')} |" for line in [HEAD, "---," * 5 + "---", *LINES[1:]]
    ),
    "day first": as_text(day="{:%d/%m/%Y}".format),
    "month first": as_text(day="{0.month}/{0.day}/{0:%y}".format),
    "month names": as_text(day="{:%a, %B %d, %Y}".format),
    "short month names": as_text(day="{:%d-%b-%y}".format),
    "chinese dates": as_text(day="{0.year}年{0.month}月{0.day}日".format),
    "midnight": as_text(day="{}T00:00:00Z".format),
    "messy": messy(),
    "workbook": as_workbook(Notes=[["See the next sheet"]], Shops=[["Shops"], [], NAMES, *shops()]),
    "old workbook": OLD_WORKBOOK,
    "parquet": as_parquet(dict(zip(NAMES, zip(*shops(), strict=True), strict=True))),
    "arff": ARFF + as_text(names=(), gap="?").replace("New York", "'New York'"),
}


def test_the_clean_file_gives_its_own_values():
    table = reading(CLEAN).table
    names = [column.name for column in table.features]
    assert names == ["town = Köln", "town = New York", "town = Zürich", "opened", "price", "visits"]
    expected = [
        [*(town == name[7:] for name in names[:3]), np.datetime64(day).astype(int), price, visits]
        for _, town, day, price, visits, _ in shops()
    ]
    np.testing.assert_array_equal(table.training.X, np.array(expected, np.float32))
    assert [table.target.categories[int(y)] for y in table.training.y] == [r[-1] for r in shops()]


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_is_the_clean_table(way):
    theirs, clean = (under_its_fingerprint(reading(file).table) for file in (SAVED[way], CLEAN))
    assert theirs.name == clean.name


def test_what_was_dropped_or_retyped_is_noted():
    done = {"encoding", "above", "stray.total", "decimal_comma", "unit", "gap_word", "identifier"}
    assert done <= codes_of(reading(messy()))


def test_an_old_workbook_has_sheets_times_and_truth_values():
    assert reading(OLD_WORKBOOK).preview.source.sheets == ("About", "Shops", "Times")
    table = reading(OLD_WORKBOOK, sheet="Times").table
    assert table.features[0].time_unit == "m"
    assert table.training.X[:, 0].tolist() == [6 * 60, 9 * 60, 12 * 60, 18 * 60]
    assert (table.target.categories, table.training.y.tolist()) == (("False", "True"), [0, 0, 1, 1])


def test_chinese_in_gbk_and_an_encoding_chosen_by_hand():
    rows = [
        "颜色,重量,是否成熟",
        *(f"{'红色绿色黄色'[n % 3 * 2 :][:2]},{n},{'是否'[n % 2]}" for n in range(12)),
    ]
    data = "\n".join(rows).encode("gbk")
    table = reading(data).table
    assert (table.target.name, table.target.categories) == ("是否成熟", ("否", "是"))
    assert reading(data, encoding="latin-1").table.target.name != "是否成熟"


def test_an_accent_far_down_decides_the_encoding():
    data = ("town,y\n" + "Paris,1\nRome,2\n" * 20_000 + "Besançon,3\n" * 9).encode("cp1252")
    assert reading(data).table.features[0].name == "town = Besançon"


def test_a_sheet_can_be_chosen():
    book = as_workbook(Shops=[NAMES, *shops()], Small=[["a", "b"], [1, 5], [2, 7], [4, 8]])
    assert "sheet" in codes_of(reading(book))
    assert reading(book, sheet="Small").table.training.y.tolist() == [5, 7, 8]


def test_libsvm_leaves_absent_values_missing_and_keeps_its_labels():
    table = reading("+1 1:0.5 3:2 # first\n-1 2:1e-1\n\n+1 3:-4\n").table
    nan = np.nan
    expected = np.float32([[0.5, nan, 2], [nan, 0.1, nan], [nan, nan, -4]])
    np.testing.assert_array_equal(table.training.X, expected)
    assert (table.target.categories, table.training.y.tolist()) == (("-1", "+1"), [1, 0, 1])


def test_libsvm_with_queries_ranks_and_gathers_each_query():
    table = reading("2 qid:7 0:1\n0 qid:3 0:2\n1 qid:7 0:3\n1 qid:3 0:4\n").table
    assert table.objectives[0] == "rank:ndcg"
    assert table.training.X.ravel().tolist() == [1, 3, 2, 4]
    assert table.training.queries.tolist() == [0, 0, 1, 1]


def test_sparse_arff_means_zero_or_the_first_category():
    head = (
        "@relation r\n@attribute a numeric\n@attribute b {low,high}\n@attribute c numeric\n@data\n"
    )
    table = reading(head + "{0 3, 2 1}\n{1 high, 2 5}\n{0 ?, 2 9}\n").table
    assert table.features[1].categories == ("high", "low")
    np.testing.assert_array_equal(table.training.X, [[3, 1], [0, 0], [np.nan, 1]])


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("1,?,5\n2,7,6\n4,8,9\n", ["column 1", "column 2", "column 3"], 3),
        ("a,x,u\nb,x,v\na,z,u\nb,z,v\n", ["column 1", "column 2", "column 3"], 4),
        ("p,q,r\na,x,u\nb,x,v\na,z,u\n", ["p", "q", "r"], 3),
        ("0,1,2\n0.5,7,6\n0.2,8,9\n", ["0", "1", "2"], 2),
        ("land,2019,2020\nPeru,7,6\nChad,8,9\n", ["land", "2019", "2020"], 2),
        ("a, a ,,y\n1,2,3,4\n5,6,7,9\n", ["a", "a (2)", "column 3", "y"], 2),
        ('"u" "v"\n"r1" 3 4\n"r2" 5 7\n"r3" 6 9\n', ["column 1", "u", "v"], 3),
        ("# made by numpy\n# u v\n1.5e+00 2\n3 4\n5 7\n", ["u", "v"], 3),
        ("1,5;2,5\n3,25;4,5\n7,5;1,75\n", ["column 1", "column 2"], 3),
        ('a,b\n"two\nlines",1\nx,2\nx,4\n', ["a", "b"], 3),
    ],
)
def test_the_header_is_found(content, names, rows):
    preview = reading(content).preview
    assert ([field.name for field in preview.fields], len(preview.lines)) == (names, rows)
