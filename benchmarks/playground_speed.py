"""A changed setting to a drawn surface of 50 trees, beside plain Streamlit with xgboost.

python benchmarks/playground_speed.py
"""

from engine_shapes import print_row
from page_speed import (
    MILLISECONDS_BETWEEN_SETTINGS,
    SETTING_CHANGES,
    WAYS_TO_CHANGE,
    Benchmarks,
    chromium,
    print_side_by_side_header,
    seconds_to_frame,
    serving,
    side_by_side,
    streamlit_command,
)

with (
    chromium() as browser,
    serving(streamlit_command("playground_plain_app.py")) as plain_server,
    serving() as server,
    Benchmarks(browser, quick=False).new_page() as plain_page,
    Benchmarks(browser, quick=False).new_page() as page,
):
    plain_page.goto(plain_server)
    page.goto(f"{server}/playground?data=moons&round=50")
    apps = [(page, "player", page.locator(".st-key-reg_lambda")), (plain_page, "plain", plain_page)]
    for tab, reader, _ in apps:
        tab.wait_for_function(f"stopwatch.readers.{reader}()", timeout=120_000)

    def change(tab, reader, field, pressed):
        plus = field.get_by_role("button", name="Increment")
        return seconds_to_frame(tab, reader, plus, MILLISECONDS_BETWEEN_SETTINGS, pressed=pressed)

    print_side_by_side_header("Asked for", "Changes of λ")
    for name, pressed in WAYS_TO_CHANGE.items():
        # They take turns, so that both meet the same noise. The first change still loads code.
        turns = [[change(*app, pressed) for app in apps] for _ in range(SETTING_CHANGES + 1)][1:]
        print_row(name, len(turns), *side_by_side(*zip(*turns, strict=True)))
