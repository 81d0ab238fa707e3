"""Starts Streamlit's server, with two adjustments for which Streamlit has no option."""

from functools import partial
from pathlib import Path

import uvicorn
from streamlit.web import bootstrap, cli

APP = Path(__file__).parents[1] / "app.py"
SECONDS_CONNECTIONS_STAY = 120


def run_server(options: list[str]) -> None:
    # A learner asks for scenes a few times a minute. At the usual five seconds, nearly every
    # request would wait for a new connection first.
    uvicorn.Config = partial(uvicorn.Config, timeout_keep_alive=SECONDS_CONNECTIONS_STAY)  # type: ignore[assignment, misc]
    # Even with its file watcher off, Streamlit would look at its config files 15 times a second.
    bootstrap.watch_file = lambda *_, **__: False  # type: ignore[attr-defined]
    cli.main(["run", str(APP), *options], prog_name="streamlit")
