"""A saved run that is brought to the page Your data goes straight to its step."""

from urllib.parse import parse_qsl

from boostscope.pages import navigation
from boostscope.pages.data_desk import Desk
from boostscope.pages.language import speak_visitors_language
from boostscope.pages.visitor import keep
from boostscope.problem import Problem
from boostscope.runs.saved import open_saved_run


def reopened(desk: Desk) -> Desk | None:
    """For a callback. Gives the desk back only if there is a refusal to show on it."""
    speak_visitors_language()
    try:
        link = open_saved_run(desk.data, keep)
    except Problem as problem:
        # Its traceback would keep whatever had been read so far.
        desk.problem = Problem(problem.code, **problem.values)
        return desk
    navigation.open_on_next_run(navigation.HOME, link.query | dict(parse_qsl(link.position.query)))
    return None
