"""The scenes in which the learner can drag a threshold along one feature's gain curve."""

import numpy as np
import orjson
from numpy.typing import NDArray

from boostscope.runs.position import Focus
from boostscope.story.numbers import count_of, show, show_each
from boostscope.story.panels import coordinates
from boostscope.story.pictures.gain_curve import GainCurve
from boostscope.story.round_view import Indices
from boostscope.story.scan import Scan, side_name
from boostscope.story.scene import (
    THE_MODEL,
    Cursor,
    Note,
    Scene,
    Spotlight,
    TrialNode,
    narrate,
    why,
)
from boostscope.story.stages.scan_tables import candidate_grid, rows_by_value
from boostscope.story.stages.verdicts import verdicts_on
from boostscope.wording import template, text

MOST_NAMED_ROWS = 3


def threshold_scene(
    scan: Scan, focus: Focus, *, headline: str = "", missing_left: bool | None = None
) -> Scene:
    """The gain curve at its best threshold. `missing_left` picks one scan, to compare the two."""
    view = scan.view
    comparing = missing_left is not None
    start = scan.showpiece
    if comparing and scan.found.missing_left[start] != missing_left:
        start = int(scan.twins(np.array([start]))[0])
    if (
        focus.feature == scan.feature
        and focus.candidate is not None
        and scan.is_drawn(focus.candidate)
    ):
        # A step's headline is about its own candidate, and a verdict's about the chosen one.
        headline = headline if focus.view == "placed" or focus.candidate == start else ""
        start = focus.candidate
    goes_left = bool(scan.found.missing_left[start])
    picture = view.shared(GainCurve, scan)
    grid = view.shared(rows_by_value, scan, focus)

    shown = scan.curve(goes_left)
    gloss = f"gloss_{side_name(goes_left)}" if len(scan.missing_rows) else "gloss"
    values = scan_values(scan)
    if len(shown) == 1:
        gloss = "gloss_only"
    if (exact := scan.exact) and exact.best is not None and scan.best is not None:
        lost = max(0.0, exact.gains[exact.best] - scan.gains[scan.best])
        values |= {"exact_gain": show(exact.gains[exact.best]), "lost": show(lost)}
        gloss = (
            "gloss_lost" if values["exact_gain"] != values["best_gain"] else "gloss_nothing_lost"
        )
    scene = narrate(
        "splits.scan",
        values,
        [THE_MODEL, picture.chart(goes_left, both=comparing), grid],
        sentence="best",
        gloss=gloss,
        spotlight=trial_split(scan, goes_left),
        notes=[
            Note(text("labels.every_candidate"), focus=candidates_focus(scan)),
            why(f"{view.notation.name}_gain"),
        ],
    )
    is_thinned = len(picture.rows) < len(scan.rows)
    rows = np.union1d(picture.rows, grid.row or []) if is_thinned else scan.rows
    scene.cursor = build_cursor(picture, shown, start, rows, headline)
    scene.sentence = scene.cursor.sentences[scene.cursor.says[scene.cursor.start]]
    if focus.view == "candidates":
        scene.dialog = candidate_grid(scan, focus)
    return scene


def typed_thresholds(thresholds: NDArray[np.float32]) -> list[str]:
    """As they would be typed. A binned scan's lowest threshold is −∞, which no one can type."""
    finite = np.clip(thresholds, np.finfo(np.float32).min, np.finfo(np.float32).max)
    listed = orjson.dumps(finite, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return f"{listed[1:-1]},".replace(".0,", ",").replace("+", "").split(",")[:-1]


def candidates_focus(scan: Scan) -> str:
    return Focus(feature=scan.feature, view="candidates").query


def scan_values(scan: Scan) -> dict[str, str]:
    view, gaps = scan.view, scan.missing_rows
    if view.lettered and 0 < len(gaps) <= MOST_NAMED_ROWS:
        *first, last = view.rows.names[gaps].tolist()
        who = text("labels.listed", first=", ".join(first), last=last) if first else last
    else:
        who = count_of("rows", len(gaps))
    return view.about_node(scan.node) | {
        "feature": scan.column.name,
        "feature_index": str(scan.feature),
        "best_gain": show(scan.gains[scan.showpiece]),
        "tried": count_of(
            "thresholds", len(scan.side(bool(scan.found.missing_left[scan.showpiece])))
        ),
        "who": who,
        "penalty": "λ" if view.params.reg_lambda else "α",
    }


def trial_split(scan: Scan, missing_left: bool) -> Spotlight:
    path = scan.view.paths[scan.node]
    gaps = len(scan.missing_rows) > 0

    def child(letter: str, side: str) -> TrialNode:
        rows = f"{{{side}_rows}}"
        sums = f"G {{G{letter}}} · H {{H{letter}}}"
        takes_missing = gaps and side == side_name(missing_left)
        edge = f"{{{side}_edge}}"
        return TrialNode(path + letter, rows, sums, rows, side, edge, takes_missing, share=0.1)

    parent = TrialNode(path, "{question}", template("pictures.nodes.split"), "{feature}", "split")
    return Spotlight(node=path, trial=[parent, child("L", "left"), child("R", "right")])


def curve_in_words(scan: Scan, missing_left: bool) -> dict[str, list[str]]:
    shown = scan.curve(missing_left)
    columns = scan.in_words(shown)
    columns["candidate"] = [str(candidate) for candidate in shown.tolist()]
    columns["typed_threshold"] = typed_thresholds(scan.found.threshold[shown])
    twins = scan.twins(shown)
    columns["other_gain"] = show_each(np.where(twins >= 0, scan.gains[twins], np.nan))
    return columns


def build_cursor(
    picture: GainCurve, shown: Indices, start: int, rows: Indices, headline: str
) -> Cursor:
    scan = picture.scan
    missing_left = bool(scan.found.missing_left[start])
    sentences, says = verdicts_on(scan, shown, start, headline)
    values = scan.view.rows.X[rows, scan.feature]
    ranks = np.where(np.isnan(values), -1, scan.values.searchsorted(values))
    return Cursor(
        start=int(np.flatnonzero(shown == start)[0]),
        x=coordinates(picture.x_of(shown)),
        y=coordinates(scan.finite_gains[shown]),
        end=picture.ends[1],
        columns=scan.view.shared(curve_in_words, scan, missing_left),
        sentences=sentences,
        says=says,
        left_counts=scan.present_left[shown].tolist(),
        rows=rows.tolist(),
        ranks=ranks.tolist(),
        missing_side=side_name(missing_left),
    )
