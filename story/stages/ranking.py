"""The steps of a ranking: a query's list, and that list re-sorted after a round."""

from dataclasses import dataclass

import numpy as np

from boostscope import engine
from boostscope.engine.metrics import ranked_rows
from boostscope.runs.position import Focus
from boostscope.story.numbers import NumberColumn, show
from boostscope.story.panels import Chart
from boostscope.story.pictures.grids import choosing_grid, numbers
from boostscope.story.pictures.query_charts import lists_chart
from boostscope.story.round_view import Indices, RoundView
from boostscope.story.scene import THE_MODEL, Scene, Spotlight, narrate
from boostscope.wording import text

MOST_LISTS = 4


@dataclass(frozen=True)
class Query:
    view: RoundView
    index: int

    @staticmethod
    def of(view: RoundView, row: int) -> "Query":
        return Query(view, int(np.searchsorted(view.training.data.query_starts, row, "right")) - 1)

    @property
    def rows(self) -> Indices:
        return np.arange(*self.view.training.data.query_starts[self.index : self.index + 2])

    @property
    def name(self) -> str:
        return text("ranking.labels.query", number=self.index + 1)

    def order(self, scores: NumberColumn) -> Indices:
        rows = self.rows
        return rows[ranked_rows(scores.values[rows], np.array([0, len(rows)]))]

    def ndcg(self, scores: NumberColumn) -> float:
        view, rows = self.view, self.rows
        data = engine.Data(
            view.rows.X[rows], view.rows.y[rows], queries=np.zeros(len(rows), np.intp)
        )
        return engine.evaluate("ndcg", view.objective, data, scores.values[rows].astype(np.float32))

    def neighbours(self, most: int) -> list["Query"]:
        count = len(self.view.training.data.query_starts) - 1
        first = self.index - self.index % most
        return [Query(self.view, index) for index in range(first, min(count, first + most))]


def all_lists(view: RoundView, row: int) -> Chart:
    lists = {
        query.name: query.order(view.margins)
        for query in Query.of(view, row).neighbours(MOST_LISTS)
    }
    return lists_chart(view, text("ranking.titles.lists"), lists, row)


def query_list(view: RoundView, focus: Focus) -> Scene:
    row = view.chosen_row(focus)
    query = Query.of(view, row)
    lists = {
        text("ranking.labels.now"): query.order(view.margins),
        text("ranking.labels.ideal"): query.order(view.targets),
    }
    columns = [numbers("y", view.targets), numbers("m", view.margins, "model")]
    return narrate(
        "ranking.list",
        view.values | {"query": query.name, "ndcg": show(query.ndcg(view.margins))},
        [
            all_lists(view, row),
            lists_chart(
                view, text("ranking.titles.ideal", query=query.name), lists, row, joined=True
            ),
            choosing_grid(view, columns, focus),
        ],
        sentence="sentence" if np.ptp(view.margins.values[query.rows]) else "sentence_tied",
        spotlight=Spotlight(row=row),
    )


def resort(view: RoundView, values: dict[str, str], spotlight: Spotlight, focus: Focus) -> Scene:
    row = spotlight.row or 0
    query = Query.of(view, row)
    before, after = query.order(view.margins_before), query.order(view.margins_after)
    lists = {text("labels.before"): before, text("labels.after"): after}
    values |= {
        "query": query.name,
        "ndcg_before": show(query.ndcg(view.margins_before)),
        "ndcg": show(query.ndcg(view.margins_after)),
    }
    columns = [
        numbers("y", view.targets),
        numbers(text("labels.old", symbol="m"), view.margins_before),
        numbers(text("labels.new", symbol="m"), view.margins_after, "model"),
    ]
    sentence = "sentence_same" if np.array_equal(before, after) else "sentence"
    if np.array_equal(view.margins_before.values[before], view.margins_after.values[before]):
        sentence = "sentence_still"
    return narrate(
        "ranking.resort",
        values,
        [
            THE_MODEL,
            lists_chart(
                view, text("ranking.titles.resort", query=query.name), lists, row, joined=True
            ),
            choosing_grid(view, columns, focus),
        ],
        sentence=sentence,
        spotlight=spotlight,
    )
