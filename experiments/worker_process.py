"""The worker's own side: takes work from standard input, and reports on standard output.

Both are private pipes to the server, which started this process. It ends when the server does.
"""

import os
import pickle
import signal
import sys
from collections.abc import Callable, Generator
from contextlib import closing
from queue import SimpleQueue
from threading import Event, Thread
from typing import BinaryIO

from boostscope.problem import Problem

# Picklable, such as a `partial` of a generator function. It can be stopped wherever it yields.
Work = Callable[[], Generator[object, None, None]]
STOP = b""
RESULT, END = "result", "end"
NICENESS = 10


def listen(pipe: BinaryIO, orders: SimpleQueue[tuple[bytes, Event] | None]) -> None:
    must_stop = Event()
    while True:
        try:
            message = pickle.load(pipe)
        except (EOFError, pickle.UnpicklingError):
            must_stop.set()
            orders.put(None)
            return
        if message == STOP:
            must_stop.set()
        else:
            must_stop = Event()
            orders.put((message, must_stop))


def carry_out(work: Work, must_stop: Event, report: Callable[[str, object], None]) -> None:
    try:
        # Closing the generator runs its `finally` clauses, so stopped work tidies up.
        with closing(work()) as results:
            for result in results:
                report(RESULT, result)
                if must_stop.is_set():
                    break
    except Problem as problem:
        report(END, problem)
    else:
        report(END, None)


def main() -> None:
    # Ctrl+C reaches the whole process group. The server's exit ends this process quietly.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        # Where cores are short, the visitors who are stepping go first.
        os.nice(NICENESS)
    # The work gets other standard streams. A print would garble the reports, and on Windows
    # loading NumPy waits for as long as a thread is reading standard input.
    pipe, channel = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def report(kind: str, content: object) -> None:
        pickle.dump((kind, content), channel)
        channel.flush()

    orders: SimpleQueue[tuple[bytes, Event] | None] = SimpleQueue()
    Thread(target=listen, args=(pipe, orders), daemon=True).start()
    while order := orders.get():
        try:
            carry_out(pickle.loads(order[0]), order[1], report)
        except BrokenPipeError:
            return
        # The order holds a visitor's rows, which must not wait here for the next one.
        del order


if __name__ == "__main__":
    main()
