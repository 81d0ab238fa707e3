"""A changed setting to a drawn surface of 50 trees, beside plain Streamlit with xgboost.

python benchmarks/playground_speed.py
"""

from engine_shapes import print_row
from page_speed import (
    MILLISECONDS_BETWEEN_SETTINGS,
    SETTING_CHANGES,
    Benchmarks,
    chromium,
    print_side_by_side_header,
    seconds_to_frame,
    serving,
    side_by_side,
    streamlit_command,
)


def laps(page, reader, button):
    page.wait_for_function(f"stopwatch.readers.{reader}()", timeout=120_000)
    pause = MILLISECONDS_BETWEEN_SETTINGS
    # The first change still loads code.
    return [seconds_to_frame(page, reader, button, pause) for _ in range(SETTING_CHANGES + 1)][1:]


with chromium() as browser:
    new_page = Benchmarks(browser, quick=False).new_page
    with serving(streamlit_command("playground_plain_app.py")) as server, new_page() as page:
        page.goto(server)
        theirs = laps(page, "plain", page.get_by_role("button", name="Increment"))
    with serving() as server, new_page() as page:
        page.goto(f"{server}/playground?data=moons&round=50")
        plus = page.locator(".st-key-reg_lambda").get_by_role("button", name="Increment")
        ours = laps(page, "player", plus)
print_side_by_side_header("Shape", "Changes of λ")
print_row("moons", len(ours), *side_by_side(ours, theirs))
