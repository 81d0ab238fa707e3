"""Parallel over features: trees wait for each other, and a node's features do not."""

from dataclasses import dataclass

from boostscope import engine
from boostscope.engine.boosters import TreeBooster
from boostscope.engine.exact import ExactSearch, search_columns
from boostscope.engine.sampling import Sample
from boostscope.engine.search import keep_better
from boostscope.engine.threads import Part
from boostscope.story.hood.dozen import ROOT, Dozen, Pictures, picture
from boostscope.story.hood.source import Quote
from boostscope.story.hood.strips import Strips
from boostscope.story.numbers import show, show_each, typeset
from boostscope.story.panels import Cells, Grid
from boostscope.story.scene import Scene
from boostscope.wording import text

THREADS, TREES = 2, 3
ONE_ROUND = Quote(TreeBooster.grow_round, "def grow_round", "self.gradients(", ["self.gradients("])
DEALING = Quote(ExactSearch.features_of, "def features_of", "return", ["return"])
SEARCHING = Quote(search_columns, "has_missing =", "offer(", ["offer("])
KEEPING = Quote(keep_better, "def keep_better", "nodes[index] = other", ["if other.gain"])


@dataclass(frozen=True)
class Dealt:
    """A feature in a thread's hands, and its best split."""

    thread: int
    feature: int
    name: str
    gain: float
    goes_left: list[bool]


def dealt_features(dozen: Dozen) -> list[Dealt]:
    data, params = dozen.training.data, dozen.training.params
    search = ExactSearch(data, params, capacity=1)
    search.start(dozen.pairs, Sample(params, data.X.shape, 0, 0))
    dealt = []
    for thread in range(THREADS):
        for feature in search.features_of(Part(thread, THREADS)).tolist():
            found = dozen.replay.candidates(ROOT, feature)
            assert found.best is not None
            below = (data.X[:, feature] < found.threshold[found.best]).tolist()
            name = dozen.table.features[feature].name
            dealt.append(Dealt(thread + 1, feature, name, dozen.gain(found, found.best), below))
    return dealt


def sequence(dozen: Dozen) -> Scene:
    replays = [engine.Replay(dozen.training, index) for index in range(TREES)]
    strips, rows = Strips(text("hood.one_after_another")), dozen.rows
    dozen.draw_rows(strips, 0, ["row"], rows, ["faint"] * len(rows))
    labels = [text("hood.g_for_tree", number=number) for number in range(1, TREES + 1)]
    for index, replay in enumerate(replays):
        lane, rounded = 1 + 1.9 * index, [typeset(f"{round(g, 1):g}") for g in replay.g.tolist()]
        strips.cells(lane, labels[index], rounded, rows=rows)
        if index:
            strips.threads((lane - 1.9, lane), rows, rows, "model", rows)
    second = replays[1]
    values = {
        "who": dozen.names([0])[0],
        "start": show(replays[0].margins_before[0, 0]),
        "added": show(second.margins_before[0, 0] - replays[0].margins_before[0, 0]),
        "y": show(dozen.table.training.y[0]),
        "g": show(second.g[0]),
    }
    columns = [Cells(label, show_each(one.g)) for label, one in zip(labels, replays, strict=True)]
    names = Cells(text("labels.row"), dozen.names(rows))
    grid = Grid(text("hood.students"), [names, *columns], row=rows)
    return picture("sequence", values, strips, grid, ONE_ROUND)


def thread_strips(dozen: Dozen, dealt: list[Dealt], is_searched: bool) -> Strips:
    strips = Strips(text("hood.columns_by_thread"))
    for index, one in enumerate(dealt):
        lane, column = index + 0.7 + 1.5 * (one.thread - 1), dozen.column_of(one.feature)
        roles = ["left" if one.goes_left[row] else "right" for row in column]
        strips.cells(lane, one.name, dozen.names(column), roles if is_searched else "muted", column)
        if is_searched:
            strips.wall(roles.count("left"), lane + 0.1, lane - 0.1)
        if index == 0 or dealt[index - 1].thread != one.thread:
            strips.note(lane - 0.8, 0, text("hood.thread", number=one.thread), "ink", "after")
    return strips


def gains_grid(dealt: list[Dealt], chosen: list[Dealt], is_searched: bool = True) -> Grid:
    columns = [
        Cells(text("hood.thread_heading"), [str(one.thread) for one in dealt]),
        Cells(text("hood.feature"), [one.name for one in dealt]),
        Cells(text("hood.best_gain"), [show(one.gain) if is_searched else "…" for one in dealt]),
    ]
    roles = ["chosen" if one in chosen else "ink" for one in dealt]
    return Grid(text("hood.answers"), columns, role=roles)


def best_by_thread(dealt: list[Dealt]) -> list[Dealt]:
    hands = [[one for one in dealt if one.thread == number + 1] for number in range(THREADS)]
    return [max(hand, key=lambda one: one.gain) for hand in hands]


def deal(dozen: Dozen) -> Scene:
    dealt = dealt_features(dozen)
    values = {
        f"hand_{thread}": ", ".join(one.name for one in dealt if one.thread == thread)
        for thread in range(1, THREADS + 1)
    }
    grid = gains_grid(dealt, [], is_searched=False)
    return picture("deal", values, thread_strips(dozen, dealt, False), grid, DEALING)


def search(dozen: Dozen) -> Scene:
    dealt = dealt_features(dozen)
    first, second = bests = best_by_thread(dealt)
    values = {
        "gains_1": r",\;".join(show(one.gain) for one in dealt if one.thread == 1),
        "best_1": show(first.gain),
        "best_2": show(second.gain),
        "feature_1": first.name,
        "feature_2": second.name,
    }
    strips = thread_strips(dozen, dealt, True)
    return picture("search", values, strips, gains_grid(dealt, bests), SEARCHING)


def winner(dozen: Dozen) -> Scene:
    dealt, tree = dealt_features(dozen), dozen.replay.tree
    won = next(one for one in dealt if one.feature == tree.feature[ROOT])
    values = {f"best_{one.thread}": show(one.gain) for one in best_by_thread(dealt)}
    values |= {"feature": won.name, "gain": show(won.gain), "thread": str(won.thread)}
    strips = thread_strips(dozen, dealt, True)
    return picture("winner", values, strips, gains_grid(dealt, [won]), KEEPING)


PICTURES: Pictures = {"sequence": sequence, "deal": deal, "search": search, "winner": winner}
