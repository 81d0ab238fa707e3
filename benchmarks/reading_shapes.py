"""Times the reader beside pandas on files that are not long, clean CSV: wide ones and workbooks.

python benchmarks/reading_shapes.py
"""

import io
from functools import partial
from time import perf_counter

import numpy as np
import openpyxl
import pandas as pd
from engine_shapes import duration, print_row

from boostscope.datasets.reading import read

RANDOM = np.random.default_rng(0)
MEASUREMENTS = (np.arange(100_000) / 1000).astype(str)


def wide(*cells):
    return (
        pd.DataFrame(RANDOM.choice(cells, (600, 900))).add_prefix("x").to_csv(index=False).encode()
    )


def workbook(rows):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(list("abcdefghij"))
    for row in RANDOM.normal(size=(rows, 10)).round(3).tolist():
        sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def seconds(work, *arguments):
    start = perf_counter()
    work(*arguments)
    return perf_counter() - start


def main():
    read_excel = partial(pd.read_excel, engine="openpyxl")
    files = {
        "900 columns with NA": (wide("1", "2.5", "NA"), pd.read_csv),
        "900 columns of words": (wide("yes", "no"), pd.read_csv),
        "900 columns of prices": (wide("$1", "$2.50"), pd.read_csv),
        "900 columns of measurements with NA": (wide(*MEASUREMENTS, *["NA"] * 5000), pd.read_csv),
        "900 columns of codes": (wide("Q1", "Q2"), pd.read_csv),
        "Workbook, 5,000 × 10": (workbook(5_000), read_excel),
        "Workbook, 50,000 × 10": (workbook(50_000), read_excel),
    }
    read(workbook(100), "")
    print_row("File", "Boostscope", "pandas", "Ratio", is_header=True)
    for name, (content, rival) in files.items():
        ours, theirs = seconds(read, content, ""), seconds(rival, io.BytesIO(content))
        print_row(name, duration(ours), duration(theirs), f"{ours / theirs:.2f}")


if __name__ == "__main__":
    main()
