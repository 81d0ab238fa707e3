"""Charts of a query's list: its order, its pairs, and how a round re-sorts it."""

import numpy as np

from boostscope import engine
from boostscope.story.numbers import show
from boostscope.story.panels import Axis, Chart, Labels, Mark, Plot, Segments
from boostscope.story.pictures.axes import slot_axis
from boostscope.story.pictures.marks import row_points, thinning_caption
from boostscope.story.round_view import Indices, RoundView
from boostscope.wording import text

MOST_RANKS = 12
MOST_PAIRS = 8


def rank_axis(count: int) -> Axis:
    ranks = [str(rank) for rank in range(1, min(count, MOST_RANKS) + 1)]
    return slot_axis(ranks, text("ranking.labels.rank"), downward=True)


def listed(
    view: RoundView, order: Indices, x: float, chosen: int, *, labelled: bool = True
) -> list[Mark]:
    """A list from top to bottom, each row with its relevance."""
    rows = order[:MOST_RANKS]
    across, ranks = np.full(len(rows), x), np.arange(len(rows))
    words = [f"y = {y}" for y in view.targets.at(rows)]
    relevance = [Labels(across, ranks + 0.08, words, "below", role="muted")] if labelled else []
    return [*row_points(view, rows, across, ranks, chosen=chosen), *relevance]


def lists_chart(
    view: RoundView, title: str, lists: dict[str, Indices], chosen: int, *, joined: bool = False
) -> Chart:
    """Lists side by side. `joined` draws each row's way from the first list to the second."""
    orders = list(lists.values())
    marks: list[Mark] = []
    if joined:
        rows = orders[0][:MOST_RANKS]
        ranks = np.arange(len(rows))
        new_ranks = np.minimum([orders[1].tolist().index(row) for row in rows], MOST_RANKS - 0.6)
        roles = [
            "faint" if old == new else "model" for old, new in zip(ranks, new_ranks, strict=True)
        ]
        marks.append(
            Segments(
                0 * ranks + 0.08,
                ranks,
                0 * ranks + 0.92,
                new_ranks,
                role=roles,
                shape="arrow",
                row=rows.tolist(),
            )
        )
    for slot, order in enumerate(orders):
        marks += listed(view, order, slot, chosen)
    return Chart(title, slot_axis(list(lists)), [Plot(rank_axis(max(map(len, orders))), marks)])


def pairs_chart(view: RoundView, pairs: engine.QueryPairs, row: int, marked: Indices) -> Chart:
    """A column for each pair: the better row is pushed up, and the worse one down."""
    rank_of = {member: rank for rank, member in enumerate(pairs.order.tolist())}
    better = np.array([rank_of[member] for member in pairs.better.tolist()], dtype=np.intp)
    worse = np.array([rank_of[member] for member in pairs.worse.tolist()], dtype=np.intp)
    drawable = np.flatnonzero(np.maximum(better, worse) < MOST_RANKS)
    shown = np.sort(drawable[np.argsort(~np.isin(drawable, marked), kind="stable")][:MOST_PAIRS])

    x = np.arange(len(shown)) + 1
    up, down, sizes = better[shown], worse[shown], -pairs.push[shown]
    lengths = 0.42 * sizes / (sizes.max(initial=0) or 1)
    roles = ["chosen" if pair in marked else "muted" for pair in shown]
    marks: list[Mark] = [
        Segments(x, up, x, down, role="faint", shape="dashed"),
        Segments(
            x, up, x, up - lengths, role=roles, shape="arrow", row=pairs.better[shown].tolist()
        ),
        Segments(
            x, down, x, down + lengths, role=roles, shape="arrow", row=pairs.worse[shown].tolist()
        ),
        Labels(
            x, (up + down) / 2, [show(float(f"{size:.3g}")) for size in sizes], "on", role=roles
        ),
        *listed(view, pairs.order, 0, row),
    ]
    names = [
        f"{view.rows.names[pairs.better[at]]} > {view.rows.names[pairs.worse[at]]}" for at in shown
    ]
    return Chart(
        text("ranking.titles.pairs"),
        slot_axis(["", *names], text("ranking.labels.pairs")),
        [Plot(rank_axis(len(pairs.order)), marks)],
        thinning_caption(len(shown), len(better), "pairs"),
    )
