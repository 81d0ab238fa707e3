"""Kinds, the target and the task: the defaults, and each correction."""

from itertools import cycle, islice

import numpy as np
import pytest

from boostscope.datasets import Choices
from boostscope.datasets.choices import USUAL_MISSING
from boostscope.datasets.reading import open_source, preview_of
from boostscope.runs.edits import AddedRow
from boostscope.runs.run import Run
from boostscope.runs.trainings import trained
from boostscope.story.cells import cells_of
from support.files import as_text, codes_of, reading, shops


def with_column(name, cells, **choices):
    lines = [f"{name}\tx\ty", *(f"{cell}\t{n * 7 % 5}\t{n * n}" for n, cell in enumerate(cells))]
    return reading("\n".join(lines), **choices)


def shown(result):
    return cells_of(result.table.features[0], result.table.training.X[:, 0])


def with_target(cells, **choices):
    return reading(
        "\n".join(["x\ty", *(f"{n % 7}\t{cell}" for n, cell in enumerate(cells))]), **choices
    )


@pytest.mark.parametrize(
    ("cells", "choices", "expected", "note"),
    [
        (["1,234", "12", "5,000"], {}, ["1234", "12", "5000"], "guessed_point"),
        (["1,234", "12", "5,000"], {"decimal": "comma"}, ["1.234", "12", "5"], "decimal_comma"),
        (["16777217", "16777216"], {}, ["16777216", "16777216"], "rounded"),
        (["$-", "$1.50", "($2)"], {}, ["0", "1.5", "−2"], "unit"),
        (["1", "2", "3 4", "4", "5"], {}, ["1", "2", "missing", "4", "5"], "not_a_number"),
        (["1", "inf", "1e39"], {}, ["1", "missing", "missing"], "not_a_number"),
        (["1", "-", "#DIV/0!", "None"], {}, ["1", *["missing"] * 3], "gap_word"),
        (["None", "High", "NA"], {}, ["None", "High", "missing"], "gap_word"),
        (["NA", "EU", "NA"], {"missing": ()}, ["NA", "EU", "NA"], "target"),
        (["Male", "male", "Female"], {}, ["Male", "Male", "Female"], "merged"),
        (["York", "York.", "\uff39ork", "Bath"], {}, ["York", "York", "York", "Bath"], "merged"),
        (["Le Mans", "Le  Mans", "Bath"], {}, ["Le Mans", "Le Mans", "Bath"], "merged"),
        (["3", "-200", "5"], {}, ["3", "−200", "5"], "missing_code"),
        (
            ["3", "-200.0", "5"],
            {"missing": (*USUAL_MISSING, "-200")},
            ["3", "missing", "5"],
            "target",
        ),
        (
            ["1/1/24", "1/3/24", "1/2/24"],
            {},
            ["2024-01-01", "2024-03-01", "2024-02-01"],
            "guessed_day",
        ),
        (["2/3/24", "2/5/24"], {}, ["2024-02-03", "2024-02-05"], "guessed_month"),
        (["2/3/24", "2/5/24"], {"date_order": "day-first"}, ["2024-03-02", "2024-05-02"], "target"),
        (["2024-03", "1999-12"], {}, ["2024-03-01", "1999-12-01"], "target"),
        (
            ["2023-02-29", "2024-02-29"],
            {"kinds": {"v": "date"}},
            ["missing", "2024-02-29"],
            "not_a_date",
        ),
        (
            ["45292", "45293"],
            {"kinds": {"v": "date"}},
            ["2024-01-01", "2024-01-02"],
            "counted_dates",
        ),
        (["18.00.00", "12:30 AM"], {}, ["18:00", "00:30"], "target"),
        (
            ["2024-05-01 23:59:58", "2024-05-02T01:59:59+02:00"],
            {},
            ["2024-05-01 23:59:58", "2024-05-01 23:59:59"],
            "target",
        ),
        (
            ["2020-05-01 10:00:01", "2024-05-01 10:01:02"],
            {},
            ["2020-05-01 10:00", "2024-05-01 10:01"],
            "to_the_minute",
        ),
    ],
)
def test_cells_read_as_they_were_meant(cells, choices, expected, note):
    result = with_column("v", cells, **choices)
    assert shown(result) == expected
    assert note in codes_of(result)


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("CustomerID", range(700, 730), "ignored"),
        ("", range(30), "ignored"),
        ("candidates", range(20_000, 50_000, 1000), "number"),
        ("OrderDate", range(45_000, 45_030), "date"),
        ("timestamp", range(1_700_000_000, 1_700_000_030), "date"),
        ("paid", range(700, 730), "number"),
        ("store_id", [1, 2, 3] * 10, "number"),
        ("remark", [f"word {'x' * n}" for n in range(30)], "ignored"),
        ("nothing", [""] * 30, "ignored"),
        ("children", ["0", "1", "2"] * 9 + ["3+"] * 3, "category"),
        ("doors", ["2", "4", "5more"] * 10, "category"),
        ("version", ["1.2.3", "1.4.0", "2.0.1"] * 10, "category"),
        ("month", ["Jan", "Feb", "Mar"] * 10, "category"),
    ],
)
def test_the_kind_of_a_column(name, cells, kind):
    assert with_column(name, cells).preview.fields[0].shown_kind == kind


def test_kinds_can_be_corrected():
    kinds = {"ID": "number", "town": "ignored", "3": "ignored", "price": "ignored"}
    assert [c.name for c in reading(as_text(), kinds=kinds).table.features] == ["id", "visits"]
    table = with_column("v", [10, 9, 10, 2], kinds={"v": "category"}).table
    assert [column.name for column in table.features][:3] == ["v = 2", "v = 9", "v = 10"]


@pytest.mark.parametrize(
    ("cells", "choices", "objective", "classes"),
    [
        (["fire", "not fire"], {}, "binary:logistic", ("not fire", "fire")),
        (["good", "poor"], {}, "binary:logistic", ("poor", "good")),
        ([2, 1], {"positive": "1"}, "binary:logistic", ("2", "1")),
        (["a", "c", "b"], {}, "multi:softprob", ("a", "b", "c")),
        (["a", "c", "b"], {"positive": "c"}, "binary:logistic", ("≠ c", "c")),
        ([1, 3, 2], {}, "multi:softprob", ("1", "2", "3")),
        ([1, 3, 2], {"task": "regression"}, "reg:squarederror", ()),
        ([5, 30, 7], {}, "reg:squarederror", ()),
        ([5, 30, 7], {"task": "multiclass"}, "multi:softprob", ("5", "7", "30")),
    ],
)
def test_the_task_and_its_labels(cells, choices, objective, classes):
    table = with_target(cells * 6, **choices).table
    assert (table.objectives[0], table.target.categories) == (objective, classes)
    if classes and "≠" not in classes[0]:
        assert cells_of(table.target, table.training.y) == list(map(str, cells * 6))


def test_rows_without_a_target_are_left_out_and_the_rest_keep_their_numbers():
    result = with_target([4, "", 6, "NA", 9])
    assert result.table.training.names.tolist() == ["1", "3", "5"]
    assert "2 (lines 3, 5)" in str(result.notes[-2])
    added = Run.of(result.table).edited(AddedRow((1.0, 2.0))).prepared_table
    assert added.training.names[-1] == "6"


def test_a_copy_of_the_target_is_pointed_out():
    assert "copy" in codes_of(with_column("v", [2.5 * n * n + 1 for n in range(20)]))
    assert "copy" not in codes_of(with_column("v", [n % 9 for n in range(20)]))
    rows = [[*row[:4], int(row[5] == "no"), row[5]] for row in shops()]
    assert "copy" in codes_of(reading(as_text(rows)))


def test_the_held_out_share_leaves_every_class_to_learn_from():
    table = with_target(["a", "b"] * 99 + ["rare", "rarer"], held_out=0.9).table
    assert len(set(table.training.y)) == 4 and 178 <= len(table.held_out) <= 180
    assert sorted(map(int, [*table.training.names, *table.held_out.names])) == list(range(1, 201))
    assert len(with_target(range(200)).table.held_out) == 40


def test_weights_and_queries():
    weighted = reading(as_text(), weight="id").table
    assert weighted.training.weights.tolist() == list(range(1, 41))
    assert Run.of(weighted).sample_weights == "table"
    graded = [[*row[:4], row[0] % 4, row[5]] for row in shops()]
    ranked = reading(as_text(graded), target="visits", query="town", held_out=0.34).table
    towns = [
        {shops()[int(name) - 1][1] for name in part.names}
        for part in (ranked.training, ranked.held_out)
    ]
    assert list(map(len, towns)) == [2, 1] and not towns[0] & towns[1]
    assert (np.diff(ranked.training.queries) >= 0).all()


@pytest.mark.parametrize(
    ("line", "choices"),
    [
        (lambda n: f"{n}.5,1,{'yes' if n > 57 else 'no'}", {}),
        (lambda n: f"{n}.5,{1 / 60},{n * n}", {"weight": "w"}),
    ],
    ids=["a rare class", "weights that add up to 1"],
)
def test_a_table_with_little_h_opens_with_a_tree_that_splits(line, choices):
    table = reading("\n".join(["x,w,target", *map(line, range(60))]), **choices).table
    assert len(trained(Run.of(table)).model.trees[0]) > 1
    assert Run.of(reading(as_text(shops(90))).table)["min_child_weight"] == 1


def test_uneven_lines_are_named():
    lines = as_text().splitlines()
    lines[4] += ",extra"
    lines[7] = lines[7].rsplit(",", 2)[0]
    notes = " ".join(map(str, reading("\n".join(lines)).notes))
    assert "too many cells were left out: 5." in notes and "missing values: 8." in notes


@pytest.mark.parametrize("rows", [12, 1000])
def test_a_column_reads_the_same_whatever_stands_beside_it(rows):
    """Neighbours share one vocabulary, but each has its own spellings, unit and order of dates."""
    pools = [
        *(["Male", "male", "Female"], ["MALE", "NA"], ["1", "2.5", "NA", "?"], ["1", "-", "na"]),
        *(
            ["$1", "$2.50", "€3", "$4"],
            ["€3", "€5"],
            ["1/2/2024", "13/2/2024"],
            ["1/2/2024", "1/13/2024"],
        ),
        *([f"{at} kg" for at in range(rows)], [f"note {at}" for at in range(rows)]),
    ]
    columns = [[f"c{at}", *islice(cycle(pool), rows)] for at, pool in enumerate(pools * 2)]

    def fields_of(columns):
        lines = zip(*columns, ["y", *"01" * (rows // 2)], strict=True)
        choices = Choices(header=1)
        source = open_source("\n".join(map(",".join, lines)).encode(), "", choices)
        return preview_of(source, choices).fields

    for column, together in zip(columns, fields_of(columns), strict=False):
        alone = fields_of([column])[0]
        assert (together.kind, together.categories) == (alone.kind, alone.categories)
        assert list(map(vars, together.notes)) == list(map(vars, alone.notes))
        np.testing.assert_array_equal(together.values, alone.values)
