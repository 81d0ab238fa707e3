import numpy as np

from boostscope.story.pictures.marks import side_steps


def test_only_letters_that_would_hide_each_other_step_aside():
    x, heights = np.array([1.0, 1, 1, 2, 5]), np.array([0.82, 0.1, 0.8, 0.8, 0.8])
    steps = side_steps(x, heights, width=4)
    assert list(steps[[1, 3, 4]]) == [0, 0, 0]
    assert steps[0] == -steps[2] > 0


def test_a_crowd_stays_on_its_side_of_the_threshold():
    x = np.array([1.0] * 12 + [1.1, 9])
    assert np.abs(side_steps(x, np.zeros(14), width=8)).max() < 0.05
