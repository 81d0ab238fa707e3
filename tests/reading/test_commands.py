"""Files on the command line."""

import json
import subprocess
import sys

import numpy as np
import pytest
import xgboost

from boostscope.cli import main
from support.files import messy, reading


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "Läden 2024.CSV"
    path.write_bytes(messy())
    return str(path)


def inspected(capsys, *arguments):
    main(["inspect", *arguments, "--json"])
    return json.loads(capsys.readouterr().out)


def test_inspect_reports_rows_columns_target_task_and_notes(file, capsys):
    found = inspected(capsys, file)
    assert (found["rows"], found["target"], found["task"]) == (40, "sold", "binary")
    assert [(column["kind"], column["missing"]) for column in found["columns"]] == [
        *[("ignored", 0), ("category", 0), ("date", 0)],
        *[("number", 0), ("number", 4), ("category", 0)],
    ]
    assert "Lines of totals were left out: 44." in found["notes"]

    options = ["--target", "5", "--kind", "town=ignored", "--missing", "no", "--held-out", "0.25"]
    found = inspected(capsys, file, *options)
    assert (found["target"], found["task"], found["held_out_rows"]) == ("visits", "regression", 9)
    assert found["columns"][1]["kind"] == "ignored" and found["columns"][5]["missing"] > 0
    assert inspected(capsys, "pima")["rows"] == 768


def test_train_prints_names_and_dates_and_writes_a_model_for_the_library(file, capsys, tmp_path):
    main(["train", file, "--rounds", "3", "--model", str(model := tmp_path / "model.json")])
    out, err = capsys.readouterr()
    assert "opened < 202" in out and "town = Köln?" in out
    assert "note: Set aside as identifiers: “id”." in err
    rows = reading(messy()).table.training
    predicted = xgboost.Booster(model_file=model).predict(xgboost.DMatrix(rows.X))
    np.testing.assert_array_equal(predicted > 0.5, rows.y)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["inspect", "absent.csv"], "absent.csv"),
        (["inspect", "."], "Cannot read"),
        (["inspect", "x" * 5000], "Cannot read"),
        (["inspect", "pima", "--sheet", "one"], "--sheet"),
        (["inspect", "pima", "--kind", "age"], "COL=KIND"),
        (["--data", "absent.csv"], "absent.csv"),
    ],
)
def test_an_error_is_one_line(arguments, cause):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert cause in stop.value.code and "\n" not in stop.value.code


def test_the_first_screen_does_not_wait_for_the_reader():
    script = """import sys
import boostscope.cli, boostscope.app, boostscope.pages.navigation, boostscope.pages.walkthrough
print({"pandas", "chardet", "openpyxl", "boostscope.datasets.reading"} & set(sys.modules))"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout == "set()\n"


def test_no_name_of_a_file_brings_in_the_limits_of_a_server(tmp_path, capsys):
    path = tmp_path / "file-1.csv"
    path.write_text("x,y\n" + "".join(f"{n % 7},{n % 7}.5\n" for n in range(2000)))
    main(
        [
            "train",
            str(path),
            "--rounds",
            "1",
            "--param",
            "max_depth=0",
            "--param",
            "tree_method=hist",
        ]
    )
    assert "Tree 1 of 1" in capsys.readouterr().out
