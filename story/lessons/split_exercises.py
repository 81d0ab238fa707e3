"""Exercises on splits: gains, thresholds, the side for missing values, bins and histograms."""

from dataclasses import replace

import numpy as np

from boostscope import engine
from boostscope.runs.position import Focus
from boostscope.story.grown import tree_of
from boostscope.story.lessons.facts import Sums, sides_of
from boostscope.story.lessons.leaf_exercises import SLACK_OF_A_SUM
from boostscope.story.lessons.practice import Draw, Exercise, rows_with
from boostscope.story.lessons.sources import inert
from boostscope.story.node_search import NodeSearch
from boostscope.story.numbers import show, show_each
from boostscope.story.panels import Cells, Grid
from boostscope.story.pictures.grids import feature_column, numbers
from boostscope.story.scan import Scan, side_name
from boostscope.story.stages import your_turn
from boostscope.story.stages.bins import bin_names
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text


def gradient_grid(view: TreeView) -> Grid:
    return rows_with(view, feature_column(view, 0), numbers("g", view.g), numbers("h", view.h))


def library_gain(left: Sums, right: Sums, params: engine.Params) -> float:
    whole = engine.node_score(left[0] + right[0], left[1] + right[1], params)
    return engine.node_score(*left, params) + engine.node_score(*right, params) - whole


def about_candidate(scan: Scan, candidate: int) -> dict[str, str]:
    words = scan.in_words(np.array([candidate]))
    return scan.view.about_node(scan.node) | {name: cells[0] for name, cells in words.items()}


def gain_exercise(scan: Scan, candidate: int) -> Exercise:
    view, gain = scan.view, float(scan.library_gains[candidate])
    notation, sides = view.notation, sides_of(scan, candidate)
    slips = {
        f"half_{notation.name}": notation.gain(2 * gain if notation.is_paper else gain / 2),
        "no_lambda": notation.gain(library_gain(*sides, replace(view.params, reg_lambda=0.0))),
        "no_parent": notation.gain(gain + view.similarity(scan.node)),
        "gain_sign": -notation.gain(gain),
    }
    if notation.gamma:
        is_paper = notation.is_paper
        slips[f"gamma_{notation.name}"] = gain / 2 if is_paper else gain - notation.gamma
        # The paper's formula, with whichever γ the question gave.
        slips[f"other_notation_{notation.name}"] = gain if is_paper else gain / 2 - notation.gamma
    if view.task.classifies:
        counts = int(scan.rows_left[candidate]), len(scan.rows) - int(scan.rows_left[candidate])
        left, right = ((side[0], count) for side, count in zip(sides, counts, strict=True))
        slips["rows_for_h"] = notation.gain(library_gain(left, right, view.params))
    values, panels = about_candidate(scan, candidate), [gradient_grid(view)]
    return Exercise(values, panels, notation.gain(gain), slips, SLACK_OF_A_SUM)


def gain(draw: Draw) -> Exercise | None:
    scan = Scan(tree_of(draw.exam(gamma=draw.pick([10.0, 20.0]))), ROOT, 0)
    candidate = draw.pick(scan.real[1:-1].tolist())
    return gain_exercise(scan, candidate) if scan.library_gains[candidate] > 0 else None


def logistic_gain(draw: Draw) -> Exercise | None:
    scan = Scan(tree_of(draw.pass_or_fail(6, reg_lambda=1.0)), ROOT, 0)
    return gain_exercise(scan, scan.showpiece) if scan.top_gain > 0 else None


def place_split(draw: Draw) -> Exercise | None:
    view = tree_of(draw.exam(7, leap=18, reg_lambda=1.0))
    search = NodeSearch(view, ROOT)
    scan, scene = search.scan(0), your_turn.scene_for(search, Focus())
    cursor = scene.cursor
    assert cursor
    offered = [int(candidate) for candidate in cursor.columns["candidate"]]
    second, best = np.sort(scan.library_gains[offered])[-2:]
    # The threshold must not start on the answer, and the eye must have a chance.
    if offered[cursor.start] == scan.best or second > 0.92 * best:
        return None
    chart = scene.panels[1]
    assert not isinstance(chart, str)
    values = about_candidate(scan, scan.showpiece)
    return Exercise(
        scene.values | {f"best_{name}": value for name, value in values.items()},
        [inert(chart)],
        offered.index(scan.showpiece),
        choices=cursor.columns["question"],
        cursor=cursor,
    )


def with_gaps(draw: Draw) -> tuple[Scan, int, int] | None:
    """A scan, and its best threshold with the missing rows on the better and the worse side."""
    scan = Scan(tree_of(draw.exam(7, 2)), ROOT, 0)
    if not scan.compares_directions or scan.top_gain <= 0:
        return None
    return scan, scan.showpiece, int(scan.twins(np.array([scan.showpiece]))[0])


def missing_gain(draw: Draw) -> Exercise | None:
    if not (found := with_gaps(draw)):
        return None
    scan, candidate, twin = found
    view, goes_left = scan.view, bool(scan.found.missing_left[candidate])
    exercise = gain_exercise(scan, candidate)
    # Each side has only its present rows in the candidate that sends the missing ones away.
    present = (
        sides_of(scan, twin if goes_left else candidate)[0],
        sides_of(scan, candidate if goes_left else twin)[1],
    )
    slips = {
        "dropped_missing": view.notation.gain(library_gain(*present, view.params)),
        "other_side": float(scan.gains[twin]),
    }
    side = {"side": text(f"labels.{side_name(goes_left)}")}
    return replace(exercise, values={**exercise.values, **side}, slips={**exercise.slips, **slips})


def direction(draw: Draw) -> Exercise | None:
    if not (found := with_gaps(draw)):
        return None
    scan, candidate, twin = found
    if scan.library_gains[twin] > 0.8 * scan.top_gain:
        return None
    sides = [text("labels.left"), text("labels.right")]
    values = about_candidate(scan, candidate) | {"other_gain": show(scan.gains[twin])}
    answer = int(not scan.found.missing_left[candidate])
    return Exercise(values, [gradient_grid(scan.view)], answer, choices=sides)


def quantile(draw: Draw) -> Exercise | None:
    view = tree_of(draw.pass_or_fail(8, rounds=2, eta=1.0, reg_lambda=0.0), 2)
    scan = Scan(view, ROOT, 0)
    offered = scan.real[1:-1]
    half = view.sums(ROOT)[1] / 2
    misses = np.abs(scan.found.left_h[offered] - half)
    nearest, next_nearest = np.sort(misses)[:2]
    if next_nearest < nearest + 0.1 * half:
        return None
    answer = int(np.argmin(misses))
    return Exercise(
        about_candidate(scan, int(offered[answer])) | {"half": show(half)},
        [rows_with(view, feature_column(view, 0), numbers("h", view.h))],
        answer,
        {"rows_for_h": len(offered) // 2},
        choices=scan.in_words(offered)["question"],
    )


def subtract(draw: Draw) -> Exercise | None:
    view = tree_of(draw.exam(14, talent=16, tree_method="hist", max_bin=4, max_depth=2))
    if view.tree.left[ROOT] < 0 or view.tree.feature[ROOT] != 0:
        return None
    parent, left, right = (view.replay.histogram(node, 1) for node in (ROOT, *view.children(ROOT)))
    at = draw.pick(range(len(parent.cuts)))
    names = bin_names(view.table.features[1], parent.cuts)
    columns = [
        Cells(view.table.features[1].name, names),
        Cells(text("lesson_exercises.subtract.parent"), show_each(parent.g)),
        Cells(text("lesson_exercises.subtract.left"), show_each(left.g)),
    ]
    roles = ["chosen" if bin_number == at else "ink" for bin_number in range(len(names))]
    return Exercise(
        {"bin": names[at], "parent": show(parent.g[at]), "left": show(left.g[at])},
        [Grid(text("lesson_exercises.subtract.title"), columns, role=roles)],
        right.g[at],
        {"added": parent.g[at] + left.g[at], "subtraction_sign": -right.g[at]},
    )
