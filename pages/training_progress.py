"""Shows how far training has come, where a table is large enough to make a visitor wait."""

from contextlib import suppress
from dataclasses import replace

from streamlit.delta_generator import DeltaGenerator

from boostscope.problem import Problem
from boostscope.runs.run import Run
from boostscope.runs.trainings import rounds_so_far, trained
from boostscope.runs.work import check_work, work_a_round
from boostscope.wording import text

NOTICEABLE_WORK = 30_000_000


def train_with_progress(run: Run, bar: DeltaGenerator) -> None:
    if work_a_round(run) * run.rounds < NOTICEABLE_WORK:
        return
    # The page itself goes on to explain a run that cannot be trained.
    with suppress(Problem):
        check_work(run)
        for done in range(rounds_so_far(run), run.rounds):
            caption = text("data.training", number=done + 1, total=run.rounds)
            bar.progress(done / run.rounds, caption)
            if trained(replace(run, rounds=done + 1)).stopped_early:
                break
