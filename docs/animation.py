"""Records the README's animation from the real app: python docs/animation.py"""

import io
import sys
from pathlib import Path

from PIL import Image

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from support.browser import PROJECTOR, Walkthrough, chromium  # noqa: E402
from support.server import serving  # noqa: E402

MILLISECONDS_TO_READ, MILLISECONDS_TO_SEE = 2200, 450
LATER_STEPS = [
    "stage=splits&node=L&step=missing-right-2",
    "stage=leaves&node=LL",
    "stage=update&step=route",
    "round=5&stage=update&step=loss",
]


def record(app):
    """Yields how long each frame is to stay."""
    for link in ("stage=residuals", "stage=splits&step=scan-2"):
        app.open(link)
        yield MILLISECONDS_TO_READ
    for key in ["ArrowDown"] * 3 + ["ArrowUp"] * 3:
        app.page.keyboard.press(key)
        yield MILLISECONDS_TO_SEE
    for link in LATER_STEPS:
        app.open(link)
        yield MILLISECONDS_TO_READ


if __name__ == "__main__":
    frames, durations = [], []
    with serving() as server, chromium() as browser:
        app = Walkthrough(browser.new_page(viewport=PROJECTOR), server)
        for duration in record(app):
            app.page.wait_for_timeout(500)
            frames.append(Image.open(io.BytesIO(app.page.screenshot())))
            durations.append(duration)
    frames[0].save(DOCS / "walkthrough.gif", append_images=frames[1:], duration=durations, loop=0)
