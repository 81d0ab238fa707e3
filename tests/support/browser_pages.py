"""Any page of the app, not only the walkthrough."""

from support.browser import MILLISECONDS_TO_START, PLAYER

HAS_SETTLED = f"""() => {{
    const isIdle = document.querySelector(".stApp[data-test-script-state=notRunning]");
    const content = '{PLAYER}[data-step], .stFileUploader, .stTextArea, .stDataFrame';
    return isIdle && document.querySelector(content);
}}"""


def settle(app, milliseconds=MILLISECONDS_TO_START):
    app.page.wait_for_function(HAS_SETTLED, timeout=milliseconds)
    app.next_frame()


def open_page(app, address):
    app.page.goto(f"{app.server}/{address}", wait_until="commit")
    settle(app)


def choose_file(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").set_input_files(file, timeout=MILLISECONDS_TO_START)
