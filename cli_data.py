"""Turns the command line's DATA and its options into a table, and into a run."""

import argparse
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from boostscope.datasets import BUILT_IN_NAMES, Table, built_in
from boostscope.datasets.catalogue import LOADERS
from boostscope.datasets.choices import (
    DATE_ORDERS,
    DECIMALS,
    KINDS,
    SEPARATORS,
    TASKS,
    USUAL_MISSING,
    Choices,
)
from boostscope.datasets.limits import MEGABYTE, MOST_MEGABYTES
from boostscope.problem import Problem
from boostscope.wording import text

if TYPE_CHECKING:
    from boostscope.datasets.reading import Reading
    from boostscope.runs.run import Run

# One for each of the `Choices`.
READING_OPTIONS: dict[str, dict[str, Any]] = {
    "target": {"metavar": "COL"},
    "task": {"choices": TASKS},
    "positive": {"metavar": "CLASS"},
    "weight": {"metavar": "COL"},
    "query": {"metavar": "COL"},
    "held_out": {"metavar": "SHARE", "type": float},
    "kind": {"metavar": "COL=KIND"},
    "missing": {"metavar": "VALUE"},
    "not_missing": {"metavar": "VALUE"},
    "header": {"metavar": "LINE", "type": int},
    "sheet": {"metavar": "NAME"},
    "encoding": {"metavar": "NAME"},
    "separator": {"choices": SEPARATORS},
    "decimal": {"choices": DECIMALS},
    "date_order": {"choices": DATE_ORDERS},
}
REPEATED = {"kind", "missing", "not_missing"}


def option_for(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def add_reading_arguments(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(text("data.cli.group"))
    for name, details in READING_OPTIONS.items():
        repeated: dict[str, Any] = {"action": "append", "default": []} if name in REPEATED else {}
        group.add_argument(option_for(name), help=text(f"data.cli.{name}"), **details, **repeated)


def add_table_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("data", metavar="DATA", help=text("cli.data"))
    add_reading_arguments(command)


def add_run_arguments(command: argparse.ArgumentParser) -> None:
    add_table_arguments(command)
    command.add_argument("--rounds", metavar="N", help=text("cli.rounds"))
    command.add_argument("--preset", metavar="NAME", help=text("cli.preset"))
    command.add_argument(
        "--param", action="append", default=[], metavar="NAME=VALUE", help=text("cli.param")
    )


def choices_from(arguments: argparse.Namespace) -> Choices:
    kinds = {}
    for pair in arguments.kind:
        name, _, kind = pair.rpartition("=")
        if not name or kind not in KINDS:
            raise Problem("reading.problems.bad_kind", value=pair, known=", ".join(KINDS))
        kinds[name] = kind
    real = [word.lower() for word in arguments.not_missing]
    missing = [word for word in (*USUAL_MISSING, *arguments.missing) if word.lower() not in real]
    given = {name: getattr(arguments, name) for name in READING_OPTIONS.keys() - REPEATED}
    given = {name: value for name, value in given.items() if value is not None}
    return Choices(kinds=kinds, missing=tuple(missing), **given)


def file_bytes(path: Path) -> bytes:
    """One byte past the limit is enough to refuse a file."""
    try:
        with path.open("rb") as file:
            return file.read(MOST_MEGABYTES * MEGABYTE + 1)
    except FileNotFoundError:
        known = ", ".join(BUILT_IN_NAMES)
        raise Problem("reading.problems.no_file", name=path, known=known) from None
    except OSError as error:
        raise Problem("reading.problems.cannot_read", path=path, reason=error.strerror) from None


def refuse_reading_options(arguments: argparse.Namespace, table: Table, code: str) -> None:
    for name in READING_OPTIONS.keys() - {"target"}:
        if getattr(arguments, name) not in (None, []):
            raise Problem(code, option=option_for(name), table=table.name)
    if arguments.target and arguments.target.lower() != table.target.name.lower():
        target = table.target.name
        raise Problem(
            "problems.wrong_target", table=table.name, target=target, value=arguments.target
        )


def opened(arguments: argparse.Namespace) -> tuple[Table, "Reading | None", "Run | None"]:
    """The table that DATA names. A file also gives how it was read, or the run saved in it."""
    path, choices = Path(arguments.data), choices_from(arguments)
    if arguments.data.lower() not in LOADERS or path.is_file():
        data = file_bytes(path)
        from boostscope.runs.saved_format import is_saved_run

        if is_saved_run(data):
            from boostscope.runs.saved import open_saved_run

            run = open_saved_run(data).run
            refuse_reading_options(arguments, run.table, "exports.saved.already_read")
            return run.table, None, run

        from boostscope.datasets.reading import read

        reading = read(data, os.fsencode(path.name).decode(errors="replace"), choices)
        return reading.table, reading, None

    table = built_in(arguments.data.lower())
    refuse_reading_options(arguments, table, "reading.problems.built_in")
    return table, None, None


def table_from(arguments: argparse.Namespace) -> tuple[Table, "Run | None"]:
    """Says on standard error what was dropped or retyped."""
    table, reading, saved = opened(arguments)
    for note in reading.notes if reading else ():
        print(text("data.cli.note", note=note), file=sys.stderr)
    return table, saved


def run_from(arguments: argparse.Namespace) -> "Run":
    """The run that the options of `add_run_arguments` ask for."""
    from boostscope.runs.run import Run
    from boostscope.runs.settings import SETTINGS, read_value

    table, saved = table_from(arguments)
    if arguments.preset and arguments.preset not in table.presets:
        raise Problem("problems.unknown_preset", table=table.name, value=arguments.preset)
    values: dict[str, object] = {}
    for pair in arguments.param + ([f"rounds={arguments.rounds}"] if arguments.rounds else []):
        name, equals, written = pair.partition("=")
        if not equals:
            raise Problem("problems.not_a_pair", value=pair)
        values |= read_value(name, written, SETTINGS)

    run = saved or Run.of(table)
    run = replace(run, table=replace(table, is_served=False))
    run = run.with_preset(arguments.preset) if arguments.preset else run
    return run.changed(values)
