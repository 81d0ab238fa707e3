"""Reading g and h in a column's order: scattered, through a buffer, and a block at a time."""

from collections.abc import Callable
from functools import partial

import numpy as np

from boostscope import engine
from boostscope.engine.columns import NEW_VALUE
from boostscope.engine.compiling import Array
from boostscope.engine.exact import sum_column
from boostscope.engine.gain import rules_of
from boostscope.engine.nodes import SUM, G, blank_nodes
from boostscope.engine.scan import Groups, empty_sums, offer
from boostscope.engine.threads import share
from boostscope.engine.workers import CORES
from boostscope.experiments.systems.kernels import Best, scan_buffered, scan_scattered, sum_block
from boostscope.experiments.systems.readings import NANOSECONDS, Readings, take_turns
from boostscope.experiments.systems.workload import generated_pairs

ROWS = (4000, 40_000, 400_000, 4_000_000)
BUFFER_ROWS = 256
# A short column is scanned again and again, until there is enough to time.
FEWEST_READS = 400_000

BLOCK_ROWS = (2**10, 2**13, 2**16, 2**19, 2**22)
BLOCKED_ROWS, FEATURES, BINS = BLOCK_ROWS[-1], 4, 32


def measure_reads(rows: int) -> Readings:
    pairs, rules = generated_pairs(rows), rules_of(engine.Params())
    # A feature that has nothing to do with the order of the rows sorts them into a shuffle.
    column = np.arange(rows, dtype=np.uint32) | np.uint32(NEW_VALUE)
    np.random.default_rng(1).shuffle(column)
    sum_g, sum_h = pairs.sum(axis=0, dtype=np.float64).tolist()
    buffer, sums = np.empty((BUFFER_ROWS, 2), np.float32), empty_sums(rows)
    root = blank_nodes(1)
    root["sum_g"], root["sum_h"] = sum_g, sum_h

    def engines_scan() -> Best:
        node, distinct = root.copy(), sum_column(column, pairs, sums)
        offer(node, 0, 0, sums, Groups(distinct, False, 0.0, 0.0, False), rules)
        return float(node["gain"][0]), int(node["boundary"][0])

    scans = max(1, FEWEST_READS // rows)

    def repeatedly(scan: Callable[[], Best]) -> Callable[[], set[Best]]:
        return lambda: {scan() for _ in range(scans)}

    sides = {
        "off": repeatedly(partial(scan_scattered, column, pairs, sum_g, sum_h, rules)),
        "on": repeatedly(partial(scan_buffered, column, pairs, sum_g, sum_h, rules, buffer)),
        "engine": repeatedly(engines_scan),
    }
    yield from take_turns(rows, sides, {engines_scan()}, NANOSECONDS / (scans * rows))


def sorted_blocks(bins: Array, block_rows: int) -> tuple[Array, Array]:
    """Blocks × features × rows, twice: each block's rows by rising bin, and those bins."""
    blocks = bins.reshape(len(bins), -1, block_rows).transpose(1, 0, 2)
    rows = np.empty(blocks.shape, np.uint32)
    for feature in range(len(bins)):
        rows[:, feature] = np.argsort(blocks[:, feature], kind="stable")
    return rows, np.ascontiguousarray(np.sort(blocks, kind="stable"))


def sum_blocks(rows: Array, bins: Array, pairs: Array) -> Array:
    """The histogram of all rows. The threads share each block's features, and meet after it."""
    histogram = np.zeros((rows.shape[1], BINS), SUM)

    def job(block: int, low: int, high: int) -> None:
        sum_block(rows[block, low:high], bins[block, low:high], pairs[block], histogram[low:high])

    for block in range(len(rows)):
        share(partial(job, block), len(histogram), CORES)
    return histogram


def measure_blocks(block_rows: int, rows: int = BLOCKED_ROWS) -> Readings:
    pairs = generated_pairs(rows)
    bins = np.random.default_rng(1).integers(BINS, size=(FEATURES, rows), dtype=np.uint8)
    expected = [np.bincount(codes, pairs[:, G], BINS).tolist() for codes in bins]
    blocks = *sorted_blocks(bins, block_rows), pairs.reshape(-1, block_rows, 2)
    sides = {"on": lambda: sum_blocks(*blocks)["g"].tolist()}
    yield from take_turns(block_rows, sides, expected, NANOSECONDS / bins.size)
