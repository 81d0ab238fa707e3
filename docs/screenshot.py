"""Takes the README's picture from the real app: python docs/screenshot.py"""

import sys
from pathlib import Path

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from support.browser import PROJECTOR, Walkthrough, chromium  # noqa: E402
from support.server import serving  # noqa: E402

LINK = "data=students&stage=splits&node=L&step=missing-right-2"

if __name__ == "__main__":
    with serving() as server, chromium() as browser:
        app = Walkthrough(browser.new_page(viewport=PROJECTOR), server).open(LINK)
        app.expect_place(path="L", name="missing-right-2")
        app.wait_until_quiet()
        app.page.screenshot(path=DOCS / "walkthrough.png")
