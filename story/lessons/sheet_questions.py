"""The questions of a worksheet, each with its working for the key."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from boostscope.story.lessons.sheet import Sheet
from boostscope.story.lessons.sheet_working import (
    Blanks,
    candidate_table,
    gain_lines,
    leaf_lines,
    search_working,
    side_of_gaps,
    similarity_line,
    split_in_words,
    sums_of,
)
from boostscope.story.node_search import NodeSearch
from boostscope.story.numbers import show
from boostscope.story.panels import Cells
from boostscope.story.stages.leaves import structure_score
from boostscope.story.sums import written_sum
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text


@dataclass(frozen=True)
class Task:
    question: str
    # Lines of working and tables, for the key. A table with given columns is on the sheet too.
    working: Sequence[str | Blanks]


def names_column(view: TreeView) -> Cells:
    return Cells(text("labels.row"), view.rows.names.tolist())


def gradients(sheet: Sheet, _: str) -> Task:
    view = sheet.stump
    task = "classes" if view.task.classifies else "numbers"
    parts = {"y": view.targets, view.task.prediction: view.predictions, "g": view.g, "h": view.h}
    columns = [Cells(label, column.at(view.all_rows)) for label, column in parts.items()]
    rule, table = text(f"worksheet.key.gradients_{task}"), Blanks([names_column(view), *columns])
    return Task(text("worksheet.ask.gradients"), [rule, table])


def root(sheet: Sheet, _: str) -> Task:
    view = sheet.stump
    sums = sums_of(view, view.all_rows, view.node_name(ROOT), view.sums(ROOT))
    return Task(text("worksheet.ask.root"), [sums, similarity_line(view, ROOT)])


def scan_one(sheet: Sheet, _: str) -> Task:
    """The feature with most candidates. Missing rows, if any, stay on one side."""
    scan = max(map(sheet.search.scan, sheet.search.features), key=lambda scan: len(scan.real))
    candidates = scan.side(bool(scan.found.missing_left[scan.real[0]]))
    question = text("worksheet.ask.scan", feature=scan.column.name)
    parent = similarity_line(sheet.stump, ROOT)
    return Task(question, [parent, candidate_table([(scan, candidates)], is_given=True)])


def missing(sheet: Sheet, _: str) -> Task | None:
    for scan in map(sheet.search.scan, sheet.search.features):
        if scan.compares_directions:
            twins = scan.showpiece, int(scan.twins(np.array([scan.showpiece]))[0])
            lines = []
            for candidate in sorted(twins, key=lambda one: not scan.found.missing_left[one]):
                side = side_of_gaps(scan, candidate)
                lines += [text("worksheet.key.sending", side=side), *gain_lines(scan, candidate)]
            verdict = text("worksheet.key.best", split=split_in_words(scan))
            question = text("worksheet.ask.missing", question=scan.question(scan.showpiece))
            return Task(question, [*lines, verdict])
    return None


def best(sheet: Sheet, _: str) -> Task:
    return Task(text("worksheet.ask.best"), search_working(sheet.search))


def leaves(sheet: Sheet, split: str) -> Task:
    lines = [line for leaf in sheet.stump.leaves for line in leaf_lines(sheet.stump, leaf)]
    return Task(text("worksheet.ask.leaves", split=split), lines)


def structure(sheet: Sheet, split: str) -> Task:
    view = sheet.stump
    line = text(
        f"worksheet.key.structure_{view.notation.name}",
        terms=written_sum(map(view.similarity, view.leaves)),
        gamma=view.values["gamma"],
        value=show(structure_score(view, view.leaves)),
    )
    lines = [f"{view.paths[leaf]}: {similarity_line(view, leaf)}" for leaf in view.leaves]
    return Task(text("worksheet.ask.structure", split=split), [*lines, line])


def update(sheet: Sheet, split: str) -> Task:
    view = sheet.stump
    parts = {
        text("labels.old", symbol=view.task.margin): view.margins,
        "η × w": view.row_leaf_values,
    }
    parts[text("labels.new", symbol=view.task.margin)] = view.margins_after
    if view.task.has_link:
        parts[text("labels.new", symbol="p")] = view.predictions_after
    parts[text("labels.residual")] = view.residuals_after
    landing = Cells(text("labels.leaf"), [view.paths[leaf] for leaf in view.leaf_of_row])
    columns = [Cells(label, column.at(view.all_rows)) for label, column in parts.items()]
    table = Blanks([names_column(view), landing, *columns])
    return Task(text("worksheet.ask.update", split=split), [table])


def deeper(sheet: Sheet, split: str) -> Task:
    searches = [NodeSearch(sheet.deeper, child) for child in sheet.deeper.children(ROOT)]
    working = [line for search in searches for line in search_working(search)]
    return Task(text("worksheet.ask.deeper", split=split), working)


QUESTIONS: dict[str, Callable[[Sheet, str], Task | None]] = {
    "gradients": gradients,
    "root": root,
    "scan": scan_one,
    "missing": missing,
    "best": best,
    "leaves": leaves,
    "structure": structure,
    "update": update,
    "deeper": deeper,
}


def tasks_of(sheet: Sheet, chosen: Collection[str]) -> dict[str, Task]:
    """The chosen questions that suit the sheet. None gives away the split that another asks for."""
    split = text("worksheet.own_split") if "best" in chosen else split_in_words(sheet.search.leader)
    tasks = {name: ask(sheet, split) for name, ask in QUESTIONS.items() if name in chosen}
    return {name: task for name, task in tasks.items() if task}
