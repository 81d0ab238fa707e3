"""The `boostscope` command."""

import argparse
import io
import json
import os
import socket
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NoReturn

from boostscope.cli_data import (
    add_reading_arguments,
    add_run_arguments,
    add_table_arguments,
    opened,
    run_from,
    table_from,
)
from boostscope.cli_export import add_export_arguments
from boostscope.problem import Problem, visible
from boostscope.wording import text

USUAL_PORT = 8501


class OneLineParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"boostscope: {message}\n")


def build_parser() -> argparse.ArgumentParser:
    parser = OneLineParser(prog="boostscope", description=text("cli.about"))
    parser.add_argument("--port", type=int, metavar="N", help=text("cli.port"))
    parser.add_argument("--classroom", action="store_true", help=text("cli.classroom"))
    parser.add_argument("--data", metavar="FILE", help=text("data.cli.offer"))
    parser.add_argument("--lessons", type=Path, metavar="FOLDER", help=text("lessons.option"))
    add_reading_arguments(parser)
    parser.set_defaults(action=serve)

    commands = parser.add_subparsers(metavar="COMMAND")
    command = commands.add_parser("inspect", help=text("data.cli.inspect"))
    add_table_arguments(command)
    command.add_argument("--json", action="store_true", help=text("data.cli.json"))
    command.set_defaults(action=inspect)

    command = commands.add_parser("train", help=text("cli.train"))
    add_run_arguments(command)
    command.add_argument("--model", type=Path, metavar="FILE", help=text("cli.model"))
    command.set_defaults(action=train)
    add_export_arguments(commands.add_parser("export", help=text("exports.command.about")))
    return parser


def serve(arguments: argparse.Namespace) -> None:
    # Each command imports what it needs, so that neither waits for the other's libraries.
    from boostscope.pages.server import run_server

    port = arguments.port
    options = []
    if port is not None:
        if not 0 < port < 2**16:
            raise Problem("problems.bad_port", port=port)
        options += ["--server.port", str(port)]
    if arguments.data:
        from boostscope.runs.shelves import offer

        offer(table_from(arguments)[0])
    if arguments.lessons:
        from boostscope.story.lessons.checks import add_lessons

        add_lessons(arguments.lessons)
    if arguments.classroom:
        print(text("cli.getting_ready"), flush=True)
        from boostscope.story.rehearsal import rehearse

        rehearse()
        # The address is announced before the server starts, so the port must not drift.
        port = port or USUAL_PORT
        options = ["--server.port", str(port), "--server.address", "0.0.0.0"]
        addresses = ", ".join(f"http://{host}:{port}" for host in own_addresses())
        print(text("cli.classroom_address", address=addresses), flush=True)
    run_server(options)


def own_addresses() -> list[str]:
    """This computer's addresses on its networks, read from its interfaces."""
    import ifaddr

    found = [str(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    return [ip for ip in found if not ip.startswith(("127.", "169.254."))] or [socket.gethostname()]


def inspect(arguments: argparse.Namespace) -> None:
    from boostscope.story.inspection import summary_lines, summary_of

    table, reading, _ = opened(arguments)
    summary = summary_of(table, reading)
    if arguments.json:
        print(json.dumps(asdict(summary), ensure_ascii=False, indent=2))
    else:
        print(*map(visible, summary_lines(summary)), sep="\n")


def train(arguments: argparse.Namespace) -> None:
    from boostscope.exports.model_file import model_file
    from boostscope.story.printout import printout

    run = run_from(arguments)
    if path := arguments.model:
        if path.exists() and Path(arguments.data).exists() and path.samefile(arguments.data):
            raise Problem("cli.same_file", path=path)
        try:
            path.write_bytes(model_file(run))
        except OSError as error:
            raise Problem("problems.cannot_write", path=path, reason=error.strerror) from None
    for line in printout(run):
        print(visible(line))
    if arguments.model:
        print(text("cli.written", path=arguments.model))


def main(argv: Sequence[str] | None = None) -> None:
    if argv is None:
        # Where SciPy is installed, numba would spend a third of its start on importing it.
        # Nothing here uses it, and this process is our own.
        sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output on Windows would otherwise have no room for − or ≥.
        sys.stdout.reconfigure(encoding="utf-8")
    arguments = build_parser().parse_args(argv)
    try:
        arguments.action(arguments)
        sys.stdout.flush()
    except Problem as problem:
        sys.exit(f"boostscope: {problem}")
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
