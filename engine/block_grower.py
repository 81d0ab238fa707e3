"""Grows a tree on a long table in one compiled call, with a team of threads.

Two jobs take turns: the rows are divided and summed, block by block (`blocks.py`), and then the
histograms are searched, column by column. A job can take as little as ten microseconds, so the
threads hand over without going back to Python (`team.py`).
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from boostscope.engine.blocks import (
    add_span_leaves,
    block_count,
    divide_block,
    empty_blocks,
    start_block,
)
from boostscope.engine.compiling import Array, any_int, inlined, kernel, pasted
from boostscope.engine.gain import Rules
from boostscope.engine.grower import Grower, Limits, finish, has_room, split_next
from boostscope.engine.hist_search import (
    SCRATCH_SLOTS,
    Binned,
    Blocks,
    HistSearch,
    assign_slots,
    search_bins,
)
from boostscope.engine.nodes import BLANK, NODE, SUM
from boostscope.engine.one_call import Fields
from boostscope.engine.sampling import Draws, Sample, draw_allowed
from boostscope.engine.search import copy_nodes, keep_better
from boostscope.engine.team import OVER, Job, new_board, run_team, take_part
from boostscope.engine.threads import share, thread_count

START, DIVIDE, SEARCH = range(3)


class Shared(NamedTuple):
    """What the team works on."""

    copies: Array  # Of the nodes, for each member to write its splits to. The first is the tree.
    blocks: Blocks
    table: Binned
    by_feature: Array
    slots: Array
    rows: Array
    spare: Array
    root_sums: Array  # By block.
    own: Array  # By member, as are the `sums`.
    sums: Array
    allowed: Array
    rules: Rules
    limits: Limits
    queue: Array  # Empty unless the best leaf is split first.
    draws: Draws
    kept: Array
    pairs: Array


@inlined
def stretch(size: int, part: int, members: int) -> tuple[int, int]:
    """A member's part of range(size). If there is too little for all, the last ones get none."""
    parts = min(members, size)
    return min(size * part // parts, size), min(size * (part + 1) // parts, size)


@pasted
def work(it: Shared, job: Job, part: int) -> None:
    (kind, first, last), nodes, table = job, it.copies[0], it.table
    size = table.by_row.shape[1] if kind == SEARCH else len(it.root_sums)
    start, end = stretch(size, part, len(it.copies))
    if kind == SEARCH:
        search_bins(
            it.copies[part], first, last, start, end, it.allowed, it.rows, it.blocks,
            table, it.pairs, it.slots, it.own[part], it.sums[part], it.rules,
        )  # fmt: skip
    elif kind == START:
        for block in range(start, end):
            start_block(block, it.blocks, it.kept, it.rows, table.by_row, it.pairs, it.root_sums)
    else:
        will_search = nodes[first].depth != it.limits.max_depth and last < len(nodes)
        for block in range(start, end):
            divide_block(
                block, it.blocks, nodes, first, last, will_search, it.rows, it.spare,
                it.by_feature, table.counts, table.by_row, it.pairs,
            )  # fmt: skip


@inlined
def plan(it: Shared, done: Job) -> Job:
    """The job that follows the one just done, in the order of `grow_nodes`."""
    (kind, first, last), nodes = done, it.copies[0]
    if kind == START:
        for block in range(len(it.root_sums)):
            nodes[0].sum_g += it.root_sums[block].g
            nodes[0].sum_h += it.root_sums[block].h
    if kind == SEARCH:
        for part in range(1, len(it.copies)):
            keep_better(nodes, first, last, it.copies[part])
    elif has_room(nodes, first, last, it.limits.max_depth):
        draw_allowed(it.draws, any_int(nodes[first].depth), first, it.allowed[: last - first])
        for part in range(1, len(it.copies)):
            copy_nodes(nodes, first, last, it.copies[part])
        return SEARCH, first, last
    queue = it.queue if len(it.queue) else None
    count = split_next(nodes, first, last, queue, it.limits.gamma_to_grow)
    assign_slots(nodes, last, count, len(it.slots))
    return DIVIDE if count > last else OVER, last, count


@kernel
def grow_in_blocks(arrays: Fields, board: Array, member: int) -> None:
    take_part(work, plan, Shared(*arrays), board, member)


class BlockGrower(Grower):
    """A node owns one stretch of the rows in each block. Its own `start` and `end` are not used."""

    def __init__(self, search: HistSearch) -> None:
        super().__init__(search)
        params, data, bins, capacity = search.params, search.data, search.bins, len(self.nodes)
        widest = 2 if self.queue is not None else 2 ** min(self.limits.max_depth - 1, 31)
        widest = min(widest, (capacity + 1) // 2)  # The most nodes that are searched at once.
        count = block_count(bins)
        self.blocks = empty_blocks(bins, capacity, widest)
        self.block_threads = min(count, thread_count(params.nthread, data.X.size))
        threads = max(self.block_threads, search.scanning_parts(widest))
        copies = np.empty((threads, capacity), NODE)
        self.nodes, self.board = copies[0], new_board(threads)
        own, sums = (np.stack([search.sums[0]] * threads) for _ in range(2))
        allowed = np.empty((widest if params.colsample_bynode < 1 else 1, data.feature_count), bool)
        self.arrays = (
            copies, self.blocks, search.table, bins.by_feature, search.slots, self.rows,
            search.spare_rows, np.empty(count, SUM), own, sums, allowed, search.rules,
            self.limits, np.empty(0, np.int32) if self.queue is None else self.queue,
        )  # fmt: skip

    def grow(self, pairs: Array, sample: Sample) -> Array | None:
        nodes, search = self.nodes, self.search
        arrays = *self.arrays, sample.draws(), search.kept(sample), pairs
        nodes[0] = BLANK[0]
        nodes["slot"][0] = SCRATCH_SLOTS
        count = run_team(partial(grow_in_blocks, arrays, self.board), self.board, (START, 0, 1))
        return nodes[:count] if finish(nodes[:count], self.limits, search.rules) else None

    def add_leaves(self, count: int, margins: Array) -> bool:
        nodes, spans = self.nodes[:count], self.blocks.spans

        def job(start: int, end: int) -> bool:
            return all(
                add_span_leaves(mine, nodes, self.rows, margins) for mine in spans[start:end]
            )

        return all(share(job, len(spans), self.block_threads))
