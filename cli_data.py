"""Turns the command line's DATA and its options into a table, and into a run."""

import argparse
from typing import TYPE_CHECKING

from boostscope.problem import Problem
from boostscope.wording import text

if TYPE_CHECKING:
    from boostscope.datasets import Table
    from boostscope.runs.run import Run


def add_run_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("data", metavar="DATA", help=text("cli.data"))
    command.add_argument("--target", metavar="COL", help=text("cli.target"))
    command.add_argument("--rounds", metavar="N", help=text("cli.rounds"))
    command.add_argument("--preset", metavar="NAME", help=text("cli.preset"))
    command.add_argument(
        "--param", action="append", default=[], metavar="NAME=VALUE", help=text("cli.param")
    )


def table_from(arguments: argparse.Namespace) -> "Table":
    from boostscope.datasets import built_in

    table = built_in(arguments.data.lower())
    if arguments.target and arguments.target.lower() != table.target.name.lower():
        target = table.target.name
        raise Problem(
            "problems.wrong_target", table=table.name, target=target, value=arguments.target
        )
    return table


def run_from(arguments: argparse.Namespace) -> "Run":
    """The run that the options of `add_run_arguments` ask for."""
    from boostscope.runs.run import Run
    from boostscope.runs.settings import SETTINGS, read_value

    table = table_from(arguments)
    if arguments.preset and arguments.preset not in table.presets:
        raise Problem("problems.unknown_preset", table=table.name, value=arguments.preset)
    values: dict[str, object] = {}
    for pair in arguments.param + ([f"rounds={arguments.rounds}"] if arguments.rounds else []):
        name, equals, written = pair.partition("=")
        if not equals:
            raise Problem("problems.not_a_pair", value=pair)
        values |= read_value(name, written, SETTINGS)

    run = Run.of(table).with_preset(arguments.preset) if arguments.preset else Run.of(table)
    return run.changed(values)
