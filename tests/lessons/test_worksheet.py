"""The worksheet: reproducible, printable for any table, and with a key that adds up."""

import html
import re
from dataclasses import replace

import numpy as np
import pytest

from boostscope.datasets import BUILT_IN_NAMES, Column, built_in
from boostscope.problem import Problem
from boostscope.story.lessons.sheet import sheet_of
from boostscope.story.lessons.sheet_page import sheet_file
from boostscope.story.lessons.sheet_questions import QUESTIONS, tasks_of
from boostscope.wording import speaking
from support.scenes import number
from support.tables import plain_table


def printed(table, variant=1, notation="library", questions=QUESTIONS):
    """The worksheet and its key."""
    sheet = sheet_of(table, variant, notation)
    tasks = tasks_of(sheet, questions)
    return [sheet_file(sheet, tasks, is_key=is_key).decode() for is_key in (False, True)]


def equations(key):
    """Each "arithmetic = number" in the key, as the value of both sides."""
    words = html.unescape(re.sub("<[^>]+>", "\n", key))
    for left, right in re.findall(r"= ([-−+×/½²\d.()\[\] ]+) = (−?\d+(?:\.\d+)?)", words):
        python = left.translate(str.maketrans({"−": "-", "×": "*", "½": "0.5*", "²": "**2"}))
        yield eval(python.replace("[", "(").replace("]", ")")), number(right)


@pytest.mark.parametrize("name", BUILT_IN_NAMES)
def test_every_sum_in_the_key_adds_up(name):
    for variant, notation in [(1, "library"), (2, "paper"), (77, "library")]:
        sums = list(equations(printed(built_in(name), variant, notation)[1]))
        assert len(sums) > 15
        for worked_out, written in sums:
            assert worked_out == pytest.approx(written, rel=2e-3, abs=0.006)


def test_the_key_has_the_librarys_gain_or_the_papers_and_the_sheet_has_neither():
    sheet, key = printed(built_in("students"))
    assert "2418.29" in key and "2418.29" not in sheet and "talented?" not in sheet
    assert "Gain = 92² / (6 + 1) + (−92)² / (6 + 1) − 0² / (12 + 1) = 2418.29" in key
    gamma = number(re.search(r"γ = (\d+)", sheet)[1])
    sheet, key = printed(built_in("students"), notation="paper")
    assert f"γ = {gamma / 2:g} " in sheet and f"{2418.2857 / 2 - gamma / 2:.2f}" in key


def test_a_variant_number_reproduces_its_sheet():
    students = built_in("students")
    assert printed(students, 5) == printed(students, 5) != printed(students, 6)
    assert "Variant 5 · 8 of the table’s 12 rows" in printed(students, 5)[0]
    with speaking("zh"):
        chinese = printed(built_in("students"), 5)[1]
    assert "增益" in chinese
    assert list(equations(chinese)) == list(equations(printed(students, 5)[1]))


def test_only_the_chosen_questions_are_asked_and_each_can_be_answered():
    sheet, _ = printed(built_in("students"), questions=["leaves"])
    assert sheet.count("<li>") == 1 and "Take the split “talented?”" in sheet
    assert "missing" not in tasks_of(sheet_of(built_in("five-students"), 1, "library"), QUESTIONS)


def test_a_users_names_stay_text():
    students = built_in("students")
    columns = tuple(Column(f"<img src=x {at}>{{x}}", "") for at in range(3))
    for page in printed(replace(students, title="</title><script>", features=columns)):
        assert "<img" not in page and "<script" not in page and "&lt;img src=x 2&gt;{x}" in page


def test_a_table_with_nothing_to_learn_is_refused():
    students = built_in("students")
    flat = replace(students.training, y=np.full(12, 7, np.float32))
    with pytest.raises(Problem, match="No split of these rows"):
        printed(replace(students, training=flat))


def with_targets(y, X=None, classes=()):
    X = np.arange(len(y))[:, None] % 50 if X is None else X
    return plain_table(X, y, classes)


@pytest.mark.parametrize(
    "table",
    [
        with_targets([3]),
        with_targets([1] * 9, classes=("no", "yes")),
        with_targets(range(9), np.full(9, np.nan)),
        with_targets(np.arange(9) * 1e-30),
        with_targets(np.arange(9) * 1e30),
    ],
    ids=["one row", "one class", "all missing", "tiny target", "huge target"],
)
def test_other_tables_without_a_split_are_refused_for_the_true_reason(table):
    with pytest.raises(Problem, match="must differ in a feature, and by an ordinary amount"):
        printed(table)


def test_a_rare_class_gets_a_row_on_the_sheet():
    table = with_targets(np.arange(20_000) == 49, classes=("no", "yes"))
    assert sheet_of(table, 1, "library").stump.rows.y.sum() == 1


def test_a_power_of_ten_is_bracketed_before_it_is_squared():
    key = printed(with_targets(np.arange(9) * 1e16, np.arange(9) * 1e30))[1]
    assert "×10¹⁷)²" in key and not re.search("×10[¹⁶⁷]+² /", key)
