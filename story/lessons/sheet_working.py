"""The lines and tables of a worksheet's key, with every intermediate sum."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from boostscope import engine
from boostscope.story.lessons.facts import Sums, sides_of, terms_of
from boostscope.story.node_search import NodeSearch
from boostscope.story.numbers import show, show_each
from boostscope.story.panels import Cells
from boostscope.story.scan import Scan, side_name
from boostscope.story.sums import bracketed
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text


@dataclass(frozen=True)
class Blanks:
    """A table to fill in. The sheet shows its first `given` columns, and the key shows all."""

    columns: Sequence[Cells]
    given: int = 1


def side_of_gaps(scan: Scan, candidate: int) -> str:
    return text(f"labels.{side_name(bool(scan.found.missing_left[candidate]))}")


def sums_of(view: TreeView, rows: np.ndarray, side: str, sums: Sums) -> str:
    totals = {"G": show(view.tidy_sums(ROOT, sums[0])), "H": show(sums[1])}
    return text("worksheet.key.sums", side=side, **terms_of(view, rows), **totals)


def fraction(view: TreeView, sums: Sums) -> str:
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
            side = side_of_gaps(scan, candidate)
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
    side = side_of_gaps(scan, scan.showpiece)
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


def leaf_lines(view: TreeView, leaf: int) -> list[str]:
    values = view.about_node(leaf) | {"value": show(view.leaf_value(leaf))}
    values |= {"G": bracketed(view.sums(leaf)[0]), "signed_w": bracketed(view.weight(leaf))}
    sums = sums_of(view, view.node_rows(leaf), view.node_name(leaf), view.sums(leaf))
    return [sums, text("worksheet.key.weight", **values)]
