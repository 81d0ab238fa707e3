"""The scenes in which the learner can drag a threshold along one feature's gain curve."""

from dataclasses import replace

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.numbers import count_of, show, show_each
from boostscope.story.panels import Cells, FooterLine, Grid, coordinates
from boostscope.story.pictures.gain_curve import GainCurve
from boostscope.story.pictures.grids import feature_column, numbers, page_of, row_grid
from boostscope.story.round_view import Indices
from boostscope.story.scan import Scan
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
from boostscope.wording import template, text

VERDICTS = ("headline", "lesser", "tied", "negative", "unpaid", "forbidden", "best")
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
    picture = GainCurve(scan)
    grid = rows_by_value(scan, focus)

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
    rows = np.union1d(picture.rows, grid.row or [])
    scene.cursor = build_cursor(picture, shown, start, rows, headline)
    scene.sentence = scene.cursor.sentences[scene.cursor.says[scene.cursor.start]]
    if focus.view == "candidates":
        scene.dialog = candidate_grid(scan, focus)
    return scene


def side_name(left: bool) -> str:
    return "left" if left else "right"


def typed_threshold(threshold: np.float32) -> str:
    """As it would be typed. A binned scan's lowest threshold is −∞, which no one can type."""
    return str(max(threshold, np.finfo(np.float32).min)).removesuffix(".0")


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


def build_cursor(
    picture: GainCurve, shown: Indices, start: int, rows: Indices, headline: str
) -> Cursor:
    scan = picture.scan
    columns = scan.in_words(shown)
    columns["candidate"] = [str(candidate) for candidate in shown.tolist()]
    columns["typed_threshold"] = [typed_threshold(value) for value in scan.found.threshold[shown]]
    twins = scan.twins(shown)
    columns["other_gain"] = show_each(np.where(twins >= 0, scan.gains[twins], np.nan))

    gains = scan.library_gains[shown]
    verdicts = {
        "headline": (shown == start) & bool(headline),
        "forbidden": ~scan.found.allowed[shown],
        "negative": gains < 0,
        "unpaid": scan.gains[shown] < 0,
        "best": shown == scan.best,
        "tied": gains == scan.library_gains[scan.showpiece],
    }
    says = np.select(
        list(verdicts.values()),
        [VERDICTS.index(name) for name in verdicts],
        VERDICTS.index("lesser"),
    )
    keys = [headline or "splits.scan.best", *(f"splits.scan.{name}" for name in VERDICTS[1:])]
    if len(shown) == 1:
        keys[VERDICTS.index("best")] = "splits.scan.only"

    values = scan.view.rows.X[rows, scan.feature]
    ranks = np.where(np.isnan(values), -1, np.searchsorted(scan.values, values))
    return Cursor(
        start=int(np.flatnonzero(shown == start)[0]),
        x=coordinates(picture.x_of(shown)),
        y=coordinates(np.nan_to_num(scan.gains[shown], posinf=0, neginf=0)),
        end=picture.ends[1],
        columns=columns,
        sentences=[template(key) for key in keys],
        says=says.tolist(),
        left_counts=scan.present_left[shown].tolist(),
        rows=rows.tolist(),
        ranks=ranks.tolist(),
        missing_side=side_name(bool(scan.found.missing_left[start])),
    )


def rows_by_value(scan: Scan, focus: Focus) -> Grid:
    view = scan.view
    columns = [feature_column(view, scan.feature), numbers("g", view.g), numbers("h", view.h)]
    footer = [
        FooterLine([text("labels.left"), "{left_rows}", "{GL}", "{HL}"], "left"),
        FooterLine([text("labels.right"), "{right_rows}", "{GR}", "{HR}"], "right"),
    ]
    paging = Focus(feature=scan.feature, page=0 if focus.view == "candidates" else focus.page)
    return row_grid(
        view, text("pictures.titles.node_rows"), scan.rows, columns, paging, footer=footer
    )


def candidate_grid(scan: Scan, focus: Focus) -> Grid:
    """Every candidate of the feature, for checking by hand."""
    shown, tabs = page_of(scan.real, replace(focus, feature=scan.feature))
    words = scan.in_words(shown)
    allowed = scan.found.allowed[shown].tolist()
    best = (shown == scan.best).tolist()
    remarks = [
        text("labels.best") if is_best else "" if is_allowed else text("labels.forbidden")
        for is_best, is_allowed in zip(best, allowed, strict=True)
    ]
    sides = [text(f"labels.{side_name(left)}") for left in scan.found.missing_left[shown]]
    return Grid(
        text(
            "pictures.titles.candidates",
            feature=scan.column.name,
            node=scan.view.node_name(scan.node),
        ),
        [
            Cells(text("labels.split"), words["question"]),
            Cells(text("labels.missing_go"), sides),
            *(Cells(total, words[total + side], subscript=side) for side in "LR" for total in "GH"),
            Cells(text("labels.gain"), words["gain"], "strong"),
            Cells("", remarks),
        ],
        tabs=tabs,
        role=[
            "chosen" if is_best else "ink" if is_allowed else "faint"
            for is_best, is_allowed in zip(best, allowed, strict=True)
        ],
    )


def try_missing(scan: Scan, left: bool, focus: Focus) -> Scene:
    winning_side = side_name(bool(scan.found.missing_left[scan.showpiece]))
    tried = np.array([scan.showpiece])
    if side_name(left) != winning_side:
        tried = scan.twins(tried)
    twin = int(scan.twins(tried)[0])
    if not scan.found.allowed[tried[0]]:
        headline = f"{side_name(left)}_forbidden"
    elif left:
        headline = "left"
    elif not scan.found.allowed[twin]:
        headline = "right_only"
    else:
        is_tie = scan.found.gain[twin] == scan.found.gain[tried[0]]
        headline = "tie" if is_tie else f"{winning_side}_wins"
    scene = threshold_scene(scan, focus, headline=f"splits.missing.{headline}", missing_left=left)
    scene.values["side"] = text(f"labels.{winning_side}")
    scene.gloss = text("splits.missing.gloss")
    scene.notes = [scene.notes[0], why("missing")]
    return scene
