from boostscope.problem import Problem


def test_what_a_problem_quotes_is_short_and_cannot_steer_a_terminal():
    said = str(Problem("problems.unknown_setting", name="a\n\x1b[2J" + "9" * 5000))
    assert said.startswith("There is no setting called “a\\n\\x1b[2J99")
    assert said.endswith("9…”.") and len(said) < 400
