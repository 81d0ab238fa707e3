"""Walks any link step by step, and checks every screen on the way."""

import re
import traceback

from support.browser_numbers import check_numbers

# What a missing value, or a template that was not filled or not understood, leaves behind.
LEFTOVERS = re.compile(
    r"undefined|\b(NaN|nan|null|None|inf)\b|\[object|\{\w+\}|@\(?\w|\*\*|\[\w+\|"
)


def screen_faults(app, screen, *, may_scroll_down=False):
    faults = [
        f"“{line}” is on screen" for line in screen.text.split("\n") if LEFTOVERS.search(line)
    ]
    if not (screen.sentence and screen.formula):
        faults.append("the sentence or the formula is missing")
    if message := app.alert.text_content():
        faults.append(f"a message says “{message}”")
    return faults + screen.markup_faults + app.layout_faults(may_scroll_down)


def walk(app, link, *, trees=2, reference=None, may_scroll_down=False):
    """Opens the link and presses → through this many rounds. Returns the screens that it saw.

    With a `Reference`, the numbers are checked too. It fails at the end, with every fault found.
    """
    app.open(link)
    screens, faults = [app.screen()], []
    last_round = screens[0].round + trees - 1
    while True:
        screen = screens[-1]
        found = screen_faults(app, screen, may_scroll_down=may_scroll_down)
        if reference:
            try:
                check_numbers(screen, reference)
            except AssertionError as error:
                check = traceback.extract_tb(error.__traceback__)[2:3]
                found.append(f"{' '.join(frame.name for frame in check)}: {error}".split("\n")[0])
        faults += [f"{screen.place}: {fault}" for fault in found]
        if not app.step_on() or (following := app.screen()).round > last_round:
            break
        screens.append(following)
    if faults:
        raise AssertionError("\n".join([f"?{link}", *faults]))
    return screens
