"""How much an offline file may hold, and what each scene counts for."""

from dataclasses import dataclass
from math import isqrt

from boostscope.runs.position import ALL_PAGES, Focus
from boostscope.runs.run import Run
from boostscope.runs.work import work_a_round

# A scene counts once more for this many rows, and opening a tree for this much of its training.
ROWS_A_SCENE, WORK_A_SCENE = 50_000, 200_000
# A whole table has a line or a column for each feature. It counts once more for this many of them.
FEATURES_A_SCENE = 20


@dataclass(frozen=True)
class Allowance:
    """None of it is a time, so every computer makes the same file."""

    scenes: int
    compressed_bytes: int
    # The browser holds all of these in memory.
    uncompressed_bytes: int


FOR_STEPS = Allowance(10_000, 12_000_000, 100_000_000)
FOR_CLICKS = Allowance(1_000, 3_000_000, 30_000_000)


def effort_of_opening(run: Run) -> int:
    return int(work_a_round(run) // max(1, run["num_class"]) // WORK_A_SCENE)


def effort_of(run: Run, focus: Focus | None) -> int:
    rows, features = len(run.table.training), len(run.table.features)
    if focus is None:
        return 1 + rows // ROWS_A_SCENE
    # A click mostly scans a feature afresh, which a step seldom has to.
    return 1 + isqrt(rows) // 20 + (features // FEATURES_A_SCENE if focus.page == ALL_PAGES else 0)
