"""A saved run reopens as it was, and a damaged one gets a sentence."""

import json
import tracemalloc
import zlib
from base64 import b64encode
from pathlib import Path

import numpy as np
import pytest

from boostscope.cli import main
from boostscope.datasets import BUILT_IN_NAMES
from boostscope.exports.model_file import model_file
from boostscope.problem import Problem
from boostscope.runs.edits import write_edits
from boostscope.runs.links import Link
from boostscope.runs.position import Position
from boostscope.runs.run import Run
from boostscope.runs.saved import open_saved_run, saved_run
from boostscope.runs.saved_format import is_saved_run
from boostscope.story.grown import model_of
from boostscope.wording import speaking
from support.awkward import awkward_table
from support.fuzzing import check_wording
from support.scenes import run_of

# Written by the first release. It must never be edited or made again.
VERSION_1 = (Path(__file__).parents[1] / "cases" / "saved-run-version-1.json").read_bytes()


@pytest.mark.parametrize(
    "query",
    [
        *(f"data={name}" for name in BUILT_IN_NAMES),
        "data=moons&size=40&noise=0.5&missing_share=0.1",
        "data=pima&zeros_missing=false&booster=dart&notation=paper&seed=3",
        "data=students&objective=custom&edits=cell:A:1:,add:1:0:1:70,split:1:1::1:9.5:left",
    ],
)
def test_a_run_on_a_built_in_table_reopens_as_the_same_link(query):
    link = Link(run_of(query), Position(2, 1, "splits", "LR", "winner"))
    assert open_saved_run(saved_run(link)) == link


def test_a_run_saved_in_one_language_opens_in_the_other():
    with speaking("zh"):
        content = saved_run(Link(run_of("data=pima&eta=0.2")))
    assert open_saved_run(content).run == run_of("data=pima&eta=0.2")


@pytest.mark.parametrize("count", [40, 12_000], ids=["listed", "packed"])
def test_an_own_table_reopens_under_the_same_fingerprint(count):
    table = awkward_table(count=count)
    run = Run.of(table).changed({"eta": 0.123456789})
    content = saved_run(Link(run))
    reopened = open_saved_run(content).run
    assert is_saved_run(content)
    assert (reopened.table.name, reopened.table.title) == (table.name, table.title)
    assert reopened.values == run.values
    np.testing.assert_array_equal(reopened.table.training.names, table.training.names)
    assert reopened.table.features == table.features


def test_a_built_in_table_that_has_changed_gives_way_to_the_saved_rows():
    document = json.loads(saved_run(Link(run_of("data=students"))))
    document["table"]["training"]["target"][0] = 1
    table = open_saved_run(json.dumps(document).encode()).run.table
    assert table.name.startswith("file-")
    assert table.training.y[0] == 1


def test_a_file_of_version_1_opens_whole():
    document, link = json.loads(VERSION_1), open_saved_run(VERSION_1)
    run, table = link.run, link.run.table
    assert {name: run[name] for name in document["settings"]} == document["settings"]
    assert write_edits(run.edits) == "cell:2:0:9,remove:3,stop:2:1:"
    assert link.position == Position(2, 1, "leaves")
    assert (table.name, table.title) == ("file-a46168b8b822fbb2", "期末.csv")
    assert [column.name for column in table.features] == ["学习时长", "tutor", "enrolled"]
    assert (table.features[1].categories, table.target.categories) == (
        ("no", "yes"),
        ("fail", "pass"),
    )
    assert (table.features[2].time_unit, table.features[2].time_origin) == ("D", "2024-09-01")
    assert table.training.weights.tolist() == [1, 2, 1, 1, 0.5, 1]
    assert table.held_out.names.tolist() == ["7", "8"]
    np.testing.assert_array_equal(table.held_out.X, [[np.nan, 1, 3], [8, 0, 40]])
    assert model_of(run).predict(table.held_out.X) == pytest.approx([0.22979, 0.34754], abs=1e-5)


def test_the_command_line_takes_a_saved_run(tmp_path):
    (path := tmp_path / "saved.json").write_bytes(VERSION_1)
    main(["train", str(path), "--model", str(tmp_path / "model.json")])
    written = json.loads((tmp_path / "model.json").read_bytes())
    assert written == json.loads(model_file(open_saved_run(VERSION_1).run))
    with pytest.raises(SystemExit, match="--held-out does not apply"):
        main(["train", str(path), "--held-out", "0.5"])


def refusal(content):
    with pytest.raises(Problem) as caught:
        open_saved_run(content)
    check_wording(caught.value)
    return caught.value.code.removeprefix("exports.saved.")


def test_what_is_no_run_or_too_new_is_named():
    for content in (b"", b"a,b\n1,2", VERSION_1[:-40], b"\xff\xfe", b'{"x":' + b"[" * 10**5):
        assert refusal(content) == "not_one"
    assert refusal(VERSION_1.replace(b'"version": 1', b'"version": 2')) == "newer"
    assert refusal(VERSION_1.replace(b'"rounds": 2', b'"rounds": 2000')) == "engine.too_high"


def test_a_small_file_cannot_take_much_memory():
    document = json.loads(VERSION_1)
    rows = document["table"]["training"]
    rows["target"] = b64encode(zlib.compress(bytes(40_000_000))).decode()
    inflating = json.dumps(document).encode()
    rows["names"] = ["1"] * 20_000
    document["table"]["features"] *= 300
    wide = json.dumps(document).encode()
    listing = VERSION_1.replace(b'"edits": [', b'"edits": [' + b'"",' * 3_000_000)
    tracemalloc.start()
    codes = [refusal(content) for content in (inflating, wide, listing)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert codes == ["damaged", "too_large", "too_large"]
    assert peak < 5_000_000
