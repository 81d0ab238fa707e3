"""The questions of a worksheet, each with every intermediate sum for the key."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from boostscope import engine
from boostscope.story.lessons.facts import bracketed, names_of, written_sum
from boostscope.story.lessons.sheet import Sheet
from boostscope.story.lessons.split_exercises import sides_of
from boostscope.story.node_search import NodeSearch
from boostscope.story.numbers import show, show_each
from boostscope.story.panels import Cells
from boostscope.story.scan import Scan
from boostscope.story.stages.leaves import structure_score
from boostscope.story.stages.thresholds import side_name
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text


@dataclass(frozen=True)
class Blanks:
    """A table to fill in. The sheet shows its first `given` columns, and the key shows all."""

    columns: Sequence[Cells]
    given: int = 1


@dataclass(frozen=True)
class Task:
    question: str
    # Lines of working and tables, for the key. A table with given columns is on the sheet too.
    working: Sequence[str | Blanks]


def names_column(view: TreeView) -> Cells:
    return Cells(text("labels.row"), view.rows.names.tolist())


def sums_of(view: TreeView, rows: np.ndarray, side: str, sums: tuple[float, float]) -> str:
    g, h = (written_sum(column.values[rows].tolist()) for column in (view.g, view.h))
    names = names_of(view, rows.tolist())
    totals = {"G": show(view.tidy_sums(ROOT, sums[0])), "H": show(sums[1])}
    return text("worksheet.key.sums", side=side, rows=names, g=g, h=h, **totals)


def fraction(view: TreeView, sums: tuple[float, float]) -> str:
    sum_g = float(view.tidy_sums(ROOT, sums[0]))
    return f"{bracketed(sum_g)}² / ({show(sums[1])} + {view.values['lambda']})"


def similarity_line(view: TreeView, node: int) -> str:
    written, value = fraction(view, view.sums(node)), show(view.similarity(node))
    return text("worksheet.key.similarity", fraction=written, value=value)


def candidate_table(scans: Sequence[tuple[Scan, np.ndarray]], *, is_given: bool) -> Blanks:
    """Each candidate's sums, similarity scores and gain. The sheet may name the candidates."""
    lines = []
    for scan, candidates in scans:
        words = scan.in_words(candidates)
        for at, candidate in enumerate(candidates.tolist()):
            side = text(f"labels.{side_name(bool(scan.found.missing_left[candidate]))}")
            sums = [words[name][at] for name in ("GL", "HL", "GR", "HR")]
            scores = [
                engine.node_score(*one, scan.view.params) for one in sides_of(scan, candidate)
            ]
            gaps = side if len(scan.missing_rows) else ""
            scored = show_each(np.round(scores, 10))
            lines.append([words["question"][at], gaps, *sums, *scored, words["gain"][at]])
    sides = [text(f"worksheet.key.similarity_{side}") for side in ("left", "right")]
    heads = [
        *(Cells(text(f"labels.{name}"), ()) for name in ("split", "missing_go")),
        *(Cells(total, (), subscript=side) for side in "LR" for total in "GH"),
        *(Cells(label, ()) for label in [*sides, text("labels.gain")]),
    ]
    columns = [replace(head, cells=[line[at] for line in lines]) for at, head in enumerate(heads)]
    kept = [column for column in columns if any(column.cells)]
    naming = [column for column in columns[:2] if column in kept]
    return Blanks(kept, len(naming) if is_given else 0)


def gain_lines(scan: Scan, candidate: int) -> list[str]:
    view, present = scan.view, int(scan.present_left[candidate])
    rows = [scan.rows[:present], scan.rows[present : len(scan.values)]]
    taking = int(not scan.found.missing_left[candidate])
    rows[taking] = np.concatenate([rows[taking], scan.missing_rows])
    sides = sides_of(scan, candidate)
    names = text("labels.left"), text("labels.right")
    left, right, parent = (fraction(view, sums) for sums in (*sides, view.sums(scan.node)))
    terms = {"left": left, "right": right, "parent": parent, "gamma": view.values["gamma"]}
    gain = show(scan.gains[candidate])
    return [
        *(sums_of(view, *side) for side in zip(rows, names, sides, strict=True)),
        text(f"worksheet.key.gain_{view.notation.name}", gain=gain, **terms),
    ]


def split_in_words(scan: Scan) -> str:
    question = scan.question(scan.showpiece)
    if len(scan.missing_rows) == 0:
        return text("worksheet.split", question=question)
    side = text(f"labels.{side_name(bool(scan.found.missing_left[scan.showpiece]))}")
    return text("worksheet.split_with_gaps", question=question, side=side)


def search_working(search: NodeSearch) -> list[str | Blanks]:
    view, node = search.view, search.node
    lines: list[str | Blanks] = [
        sums_of(view, view.node_rows(node), view.node_name(node), view.sums(node)),
        similarity_line(view, node),
    ]
    if search.features:
        scans = [search.scan(feature) for feature in search.features]
        lines.append(candidate_table([(scan, scan.real) for scan in scans], is_given=False))
    if not view.tree.is_split[node]:
        return [*lines, text("worksheet.key.stays")]
    best = search.leader
    verdict = text("worksheet.key.best", split=split_in_words(best))
    return [*lines, verdict, *gain_lines(best, best.showpiece)]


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
                side = text(f"labels.{side_name(bool(scan.found.missing_left[candidate]))}")
                lines += [text("worksheet.key.sending", side=side), *gain_lines(scan, candidate)]
            verdict = text("worksheet.key.best", split=split_in_words(scan))
            question = text("worksheet.ask.missing", question=scan.question(scan.showpiece))
            return Task(question, [*lines, verdict])
    return None


def best(sheet: Sheet, _: str) -> Task:
    return Task(text("worksheet.ask.best"), search_working(sheet.search))


def leaf_lines(view: TreeView, leaf: int) -> list[str]:
    values = view.about_node(leaf) | {"value": show(view.leaf_value(leaf))}
    values |= {"G": bracketed(view.sums(leaf)[0]), "signed_w": bracketed(view.weight(leaf))}
    sums = sums_of(view, view.node_rows(leaf), view.node_name(leaf), view.sums(leaf))
    return [sums, text("worksheet.key.weight", **values)]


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
