"""Runs the app, or any Streamlit app, as a user would: in a process of its own."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

LOOPBACK = "127.0.0.1"
BOOSTSCOPE = [Path(sys.executable).with_name("boostscope"), "--port"]
SECONDS_TO_LISTEN = 60


def free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def accepts_connections(host, port):
    try:
        socket.create_connection((host, port), timeout=2).close()
    except OSError:
        return False
    return True


@contextmanager
def serving(command=BOOSTSCOPE, port=None, **environment):
    """Yields the address of a running server. The port is added to the end of the command."""
    port = port or free_port()
    # Started in an empty folder, it can find nothing by way of the working directory.
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            [*command, str(port)],
            cwd=folder,
            env=os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | environment,
            stdout=log,
            stderr=subprocess.STDOUT,
        )

        def output():
            log.seek(0)
            return log.read()

        try:
            deadline = time.monotonic() + SECONDS_TO_LISTEN
            while not accepts_connections(LOOPBACK, port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{output()}")
                time.sleep(0.01)
            yield f"http://{LOOPBACK}:{port}"
        except Exception as error:
            error.add_note(f"The server's last words:\n{output()[-3000:]}")
            raise
        finally:
            process.kill()
            process.wait()
        if "Traceback" in output():
            raise RuntimeError(f"The server logged an exception:\n{output()}")
