"""The engine's exact search on more and more threads, and what each thread did when."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from threading import get_ident
from time import perf_counter

from boostscope import engine
from boostscope.engine.compiling import Array
from boostscope.engine.exact import ExactSearch
from boostscope.engine.grower import most_nodes
from boostscope.engine.sampling import Sample
from boostscope.engine.threads import Part
from boostscope.engine.workers import CORES
from boostscope.experiments.systems.readings import MILLISECONDS, Readings, take_turns
from boostscope.experiments.systems.workload import Workload, generated_table

ROWS, FEATURES, DEPTH, TREES = 150_000, 16, 4, 3
# Two threads are tried even on one core, to show that they cannot help there.
THREAD_COUNTS = tuple(count for count in (1, 2, 4, 8, 16) if count <= max(2, CORES))


@dataclass(frozen=True)
class Span:
    """One thread's search of its features on one level of one tree, in milliseconds."""

    thread: int
    tree: int
    start: float
    end: float


class WatchedSearch(ExactSearch):
    """Notes when each thread begins and ends its part. The calling thread is number 0."""

    def begin(self) -> None:
        self.spans_seen: list[Span] = []
        self.thread_numbers, self.tree, self.began = {get_ident(): 0}, -1, perf_counter()

    def now(self) -> float:
        return (perf_counter() - self.began) * MILLISECONDS

    def start(self, pairs: Array, sample: Sample) -> None:
        self.tree += 1
        super().start(pairs, sample)

    def share_features(
        self, job: Callable[[Array, Part], None], nodes: Array, first: int, last: int
    ) -> None:
        seen: list[tuple[int, float, float]] = []

        def watched(own: Array, part: Part) -> None:
            start = self.now()
            job(own, part)
            seen.append((get_ident(), start, self.now()))

        super().share_features(watched, nodes, first, last)
        for identity, start, end in seen:
            thread = self.thread_numbers.setdefault(identity, len(self.thread_numbers))
            self.spans_seen.append(Span(thread, self.tree, start, end))


def measure(rows: int = ROWS) -> Readings:
    """Each reading brings the spans of its own run."""
    params = engine.Params(tree_method="exact", max_depth=DEPTH, nthread=1)
    work = Workload(*generated_table(rows, FEATURES), params, TREES)
    searches = {
        str(count): WatchedSearch(
            work.data, replace(work.params, nthread=count), most_nodes(params, rows)
        )
        for count in THREAD_COUNTS
    }

    def grow(search: WatchedSearch) -> list[bytes]:
        search.begin()
        return work.splits(search)

    sides = {count: partial(grow, search) for count, search in searches.items()}
    for reading in take_turns(0, sides, work.expected):
        spans = searches[reading.side].spans_seen
        yield replace(reading, side="on", at=int(reading.side), detail=spans)
