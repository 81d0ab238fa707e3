"""How a ranking gets its g and h: pairs of rows push each other apart."""

import numpy as np

from boostscope import engine
from boostscope.runs.position import Focus
from boostscope.story.numbers import count_of, show, show_each
from boostscope.story.panels import Cells, Grid
from boostscope.story.pictures.grids import choosing_grid, numbers, page_of
from boostscope.story.pictures.marks import MOST_BARS, bar_chart
from boostscope.story.pictures.query_charts import pairs_chart
from boostscope.story.round_view import Indices, RoundView
from boostscope.story.scene import Scene, Spotlight, narrate, why
from boostscope.story.stages.ranking import Query, all_lists
from boostscope.story.sums import written_sum
from boostscope.wording import text

MOST_WRITTEN_PUSHES = 5


def pairs_of(view: RoundView, row: int) -> tuple[engine.QueryPairs, Indices]:
    """The pairs of a row's query, and which of them the row is in."""
    pairs = view.replay.query_pairs(Query.of(view, row).index)
    return pairs, np.flatnonzero((pairs.better == row) | (pairs.worse == row))


def pair_grid(view: RoundView, pairs: engine.QueryPairs, marked: Indices, focus: Focus) -> Grid:
    shown, tabs = page_of(np.arange(len(pairs.push)), focus)
    names = view.rows.names
    return Grid(
        text("ranking.titles.pair_table"),
        [
            Cells(
                text("ranking.labels.pair"),
                [f"{names[pairs.better[at]]} > {names[pairs.worse[at]]}" for at in shown],
            ),
            Cells("Δ", show_each(pairs.delta[shown])),
            Cells("s", show_each(pairs.s[shown])),
            Cells(text("ranking.labels.push"), show_each(-pairs.push[shown]), "strong"),
        ],
        tabs=tabs,
        role=["chosen" if at in marked else "ink" for at in shown],
    )


def pair(view: RoundView, focus: Focus) -> Scene:
    row = view.chosen_row(focus)
    pairs, own = pairs_of(view, row)
    if len(own) == 0:
        return pushes(view, focus)
    at = own[np.argmin(pairs.push[own])]
    better, worse = int(pairs.better[at]), int(pairs.worse[at])
    values = view.values | {
        "better": view.row_name(better),
        "worse": view.row_name(worse),
        "m_better": show(view.margins.values[better]),
        "m_worse": show(view.margins.values[worse]),
        "swap": show(pairs.swap[at]),
        "Delta": show(pairs.delta[at]),
        "s": show(pairs.s[at]),
        "push": show(-pairs.push[at]),
    }
    gloss = "gloss_ndcg" if view.params.objective == "rank:ndcg" else "gloss"
    marked = np.array([at])
    return narrate(
        "ranking.pair",
        values,
        [
            all_lists(view, row),
            pairs_chart(view, pairs, row, marked),
            pair_grid(view, pairs, marked, focus),
        ],
        gloss=gloss if pairs.delta[at] == pairs.swap[at] else f"{gloss}_divided",
        spotlight=Spotlight(row=row),
        notes=[why("pairs")],
    )


def pushes(view: RoundView, focus: Focus) -> Scene:
    row = view.chosen_row(focus)
    pairs, own = pairs_of(view, row)
    signed = np.where(pairs.better[own] == row, pairs.push[own], -pairs.push[own])

    def written(terms: np.ndarray) -> str:
        if not 0 < len(terms) <= MOST_WRITTEN_PUSHES:
            return show(terms.sum())
        return written_sum(terms)

    values = view.about_row(row) | {
        "pairs": count_of("pairs", len(own)),
        "g_terms": written(signed),
        "h_terms": written(pairs.curvature[own]),
        "factor": show(pairs.factor),
    }
    query = Query.of(view, row)
    rows = query.order(view.margins)[:MOST_BARS]
    bars = bar_chart(
        text("ranking.titles.g", query=query.name),
        "g",
        view.rows.names[rows].tolist(),
        view.g.values[rows].tolist(),
        ["chosen" if member == row else "faint" for member in rows],
        focus=[Focus(row=int(member)).query for member in rows],
    )
    columns = [numbers("y", view.targets), numbers("g", view.g, "strong"), numbers("h", view.h)]
    return narrate(
        "ranking.pushes",
        values,
        [bars, pairs_chart(view, pairs, row, own), choosing_grid(view, columns, focus)],
        sentence="sentence" if len(own) else "sentence_unpaired",
        formula="formula" if pairs.factor == 1 else "formula_damped",
        gloss="gloss" if pairs.factor == 1 else "gloss_damped",
        spotlight=Spotlight(row=row),
    )
