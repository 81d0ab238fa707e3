"""Work for the worker process, which must be able to import it."""

import itertools
import os
import time

from boostscope.problem import Problem


def count_to(last):
    print("A print must not garble the reports.")
    yield from range(1, last + 1)


def process_id():
    yield os.getpid()


def count_for_ever(tidied):
    try:
        for number in itertools.count():
            yield number
            time.sleep(0.005)
    finally:
        tidied.touch()


def hang():
    yield "started"
    time.sleep(600)


def refuse():
    yield 1
    raise Problem("problems.unknown_setting", name="depth")


def die():
    yield 1
    os._exit(1)
