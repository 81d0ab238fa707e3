"""One small table, and ways to save it."""

import csv
import io
import zipfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
from pyarrow import parquet

from boostscope.datasets import Choices
from boostscope.datasets.reading import read

NAMES = ["id", "town", "opened", "price", "visits", "sold"]
# The sheets About, Shops (as below, with #N/A for one gap) and Times, written with xlwt.
OLD_WORKBOOK = (Path(__file__).parents[1] / "cases" / "shops.xls").read_bytes()
HOSTILE = ["<img src=x onerror=alert(1)>", "</script>", "=1+1", "$x^2$", "**a**", '"""', "{G} @w"]


def shops(count=40):
    random = np.random.default_rng(3)
    rows = []
    for number in range(1, count + 1):
        town = str(random.choice(["Köln", "New York", "Zürich"]))
        opened = date(2023, 1, 1) + timedelta(int(random.integers(700)))
        price = int(random.integers(-50_000, 500_000)) / 100
        visits = int(random.integers(90)) if number % 9 else None
        is_sold = opened.year == 2024 and town != "Köln"
        rows.append([number, town, opened, price, visits, "yes" if is_sold else "no"])
    return rows


def as_text(rows=None, names=NAMES, separator=",", price=str, day=str, gap=""):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    writer.writerows([names] if names else [])
    for number, town, opened, amount, visits, sold in rows or shops():
        writer.writerow(
            [number, town, day(opened), price(amount), gap if visits is None else visits, sold]
        )
    return file.getvalue()


def as_workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_parquet(columns):
    parquet.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


def german(amount):
    return f"{amount:,.2f}".translate(str.maketrans(",.", ".,"))


def messy():
    """The shops as a German spreadsheet saves them, with a title above and a total below."""
    table = as_text(
        separator=";", price=lambda amount: f"{german(amount)} €", day="{:%d.%m.%Y}".format, gap="?"
    )
    return f"Läden 2024;;;;;\n\n{table}Total;;;9.999,00 €;;\n".replace("\n", "\r\n").encode(
        "cp1252"
    )


def reading(content, **choices):
    data = content if isinstance(content, bytes) else content.encode()
    return read(data, "table", Choices(**choices))


def codes_of(result):
    return {note.code.split(".", 2)[2] for note in result.notes}


ARFF = b"@relation r\n@attribute a numeric\n@attribute b {u,v}\n@attribute c date\n@data\n"
ARFF += b"1,u,2020-01-02\n2,'v',?\n{0 4}\n"
LIBSVM = b"1 qid:1 1:0.5 3:2\n0 qid:1 2:1\n2 qid:2 3:-4 # a remark\n"
WORKBOOK = as_workbook(Shops=[NAMES, *shops(12)])


def workbook_changed_inside(change):
    """`change` is given the name and the bytes of each part of the archive."""
    source, file = zipfile.ZipFile(io.BytesIO(WORKBOOK)), io.BytesIO()
    with zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            target.writestr(name, change(name, source.read(name)))
    return file.getvalue()
