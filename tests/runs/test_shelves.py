"""Uploads stay with their visitor, and what is remembered stays within its budget."""

import gc
import weakref
from dataclasses import replace

import pytest

from boostscope.datasets import built_in
from boostscope.problem import Problem
from boostscope.runs import memory, shelves
from boostscope.runs.links import read_link
from boostscope.runs.run import Run
from boostscope.runs.trainings import trained
from boostscope.story.batches import batch_of
from boostscope.story.walkthrough import open_chapter


@pytest.fixture(autouse=True)
def empty_shelves(monkeypatch):
    monkeypatch.setattr(shelves, "UPLOADS", {})
    monkeypatch.setattr(shelves, "OFFERED", {})


def own_table(shift=0):
    table = built_in("students")
    return replace(table, training=replace(table.training, y=table.training.y + shift))


def test_a_fingerprint_opens_nothing_for_anyone_else():
    table = shelves.keep("ann", own_table())
    assert read_link({"data": table.name}, visitor="ann").run.table is table
    for visitor in ("bob", ""):
        with pytest.raises(shelves.AbsentFileError):
            read_link({"data": table.name}, visitor=visitor)
        assert shelves.uploads_of(visitor) == []
    with pytest.raises(Problem, match="cookie"):
        shelves.keep("", own_table())


def test_the_fingerprint_depends_on_the_data_alone_and_never_changes():
    name = shelves.keep("ann", replace(own_table(), title="Renamed")).name
    assert name == shelves.keep("bob", own_table()).name == "file-c680365c5142538d"
    assert shelves.keep("ann", own_table(shift=1)).name != name


def test_two_visitors_with_the_same_file_share_no_training():
    first, second = (Run.of(shelves.keep(name, own_table())) for name in ("ann", "bob"))
    assert trained(first) is trained(first) is not trained(second)


def test_an_offered_table_is_everyones_first_screen():
    table = shelves.offer(own_table())
    assert read_link({}).run.table is read_link({"data": table.name}, visitor="bob").run.table
    assert read_link({}).run.table is table


def test_a_dropped_upload_leaves_nothing_behind():
    link = read_link({"data": shelves.keep("ann", own_table()).name}, visitor="ann")
    batch_of(open_chapter(link), link, ahead=8)
    targets = weakref.ref(link.run.table.training.y)
    del link
    for shift in range(shelves.UPLOADS_A_VISITOR):
        shelves.keep("ann", own_table(shift + 1))
    gc.collect()
    assert targets() is None
    assert len(shelves.uploads_of("ann")) == shelves.UPLOADS_A_VISITOR


def test_past_the_budget_the_upload_unused_for_longest_goes(monkeypatch):
    monkeypatch.setattr(shelves, "UPLOAD_MEGABYTES", 3)
    name = shelves.keep("ann", own_table()).name
    shelves.keep("bob", own_table())
    shelves.table_named(name, "ann")
    shelves.keep("cat", own_table())
    assert [len(shelves.uploads_of(who)) for who in ("ann", "bob", "cat")] == [1, 0, 1]
    monkeypatch.setattr(shelves, "HOURS_KEPT", 0)
    assert shelves.uploads_of("ann") == []


def test_trainings_are_forgotten_once_they_outgrow_the_budget(monkeypatch):
    monkeypatch.setattr(memory, "FOR_BUILT_IN", memory.Budget(1))
    run = Run.of(built_in("pima"))
    first = weakref.ref(trained(run))
    assert trained(run.changed({"rounds": 21})) is first()
    for penalty in range(2, 30):
        trained(run.changed({"reg_lambda": penalty}))
    gc.collect()
    assert first() is None
