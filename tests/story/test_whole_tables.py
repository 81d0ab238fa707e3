"""A table is saved whole, up to a limit."""

from dataclasses import replace

import numpy as np
import pytest

from boostscope.datasets import built_in
from boostscope.datasets.table import rows_from
from boostscope.problem import Problem
from boostscope.runs.links import Link
from boostscope.runs.position import ALL_PAGES, Focus
from boostscope.runs.run import Run
from boostscope.story.walkthrough import open_chapter


def saved_table(rows):
    pima = built_in("pima")
    cells = np.random.default_rng(0).integers(0, 2, (rows, 9))
    run = Run.of(replace(pima, training=rows_from(cells))).changed({"rounds": 1, "max_depth": 1})
    return open_chapter(Link(run)).scene(0, Focus(page=ALL_PAGES)).panels[1]


def test_every_line_is_saved_or_none():
    assert len(saved_table(5000).columns[0].cells) == 5000
    with pytest.raises(Problem, match="3,000,000 cells"):
        saved_table(300_001)
