"""The `boostscope export` command."""

import argparse
from pathlib import Path

from boostscope.cli_data import add_run_arguments, run_from
from boostscope.problem import Problem
from boostscope.wording import LANGUAGES, speaking, text


def add_export_arguments(command: argparse.ArgumentParser) -> None:
    add_run_arguments(command)
    output, language = text("exports.command.output"), text("exports.command.language")
    command.add_argument("--output", type=Path, required=True, metavar="FILE.html", help=output)
    command.add_argument("--language", choices=LANGUAGES, default=LANGUAGES[0], help=language)
    command.set_defaults(action=export)


def export(arguments: argparse.Namespace) -> None:
    path = arguments.output
    # This also keeps a slip of the hand from writing over the table.
    if path.suffix.lower() not in (".html", ".htm"):
        raise Problem("exports.command.not_html", path=path)
    from boostscope.exports.binding import Binding
    from boostscope.exports.offline import extent, page_of

    with speaking(arguments.language):
        binding = Binding(run_from(arguments))
        page = page_of(binding)
        try:
            path.write_bytes(page)
        except OSError as error:
            raise Problem("problems.cannot_write", path=path, reason=error.strerror) from None
        print(text("exports.command.written", path=path, size=f"{len(page) / 1e6:.1f}"))
        print(extent(binding))
