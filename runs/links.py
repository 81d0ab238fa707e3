"""Runs and positions as the query of a link, and back."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from urllib.parse import urlencode

from boostscope.problem import Problem
from boostscope.runs.edits import Edit, SplitEdit, read_edits, write_edits
from boostscope.runs.memory import about, remembered
from boostscope.runs.position import ALL_PAGES, Focus, Position
from boostscope.runs.run import Run
from boostscope.runs.settings import HEADLINE, PAGE_SETTINGS, read_value, write_value
from boostscope.runs.shelves import AbsentFileError, opening_name, table_named

COUNT = "[0-9]{1,7}"
ORDINAL = "[1-9][0-9]{0,6}"
NAME = "[a-z][a-z0-9-]{0,40}"
POSITION_PARTS = {
    "round": ORDINAL,
    "class": ORDINAL,
    "stage": NAME,
    "node": "[LR]{1,1000}",
    "step": NAME,
}
PAGE = f"{COUNT}|all"
FOCUS_PARTS = {"row": COUNT, "feature": COUNT, "candidate": COUNT, "page": PAGE, "view": NAME}
LANGUAGE_PARAMETER = "lang"
# No part of a run: the language, Streamlit's own parameters, and those that other sites add.
FOREIGN_NAME = re.compile(f"{LANGUAGE_PARAMETER}|embed(_options)?|utm_.*|.*clid")


@dataclass(frozen=True)
class Link:
    run: Run
    position: Position = field(default_factory=Position)
    focus: Focus = field(default_factory=Focus)
    # The parameters that only one page knows, as typed.
    own: Mapping[str, str] = field(default_factory=dict)
    # What was wrong with the link. Each such value has given way to its default.
    problems: tuple[Problem, ...] = ()
    # Who opened it, which decides what else of their own it may name.
    visitor: str = ""

    @property
    def query(self) -> dict[str, str]:
        """All but the position, which the player adds."""
        return run_query(self.run) | dict(self.own)

    @property
    def subject(self) -> str:
        """The table, or a model from elsewhere. While it stays, the learner keeps their place."""
        return self.own.get("model", self.run.table.name)

    @property
    def address(self) -> str:
        return urlencode(self.query, safe=":,")


@remembered(about())
def run_query(run: Run) -> dict[str, str]:
    """The table, the settings in view, and any other that differs from the table's own."""
    values, usual = run.values, run.usual.values | {"objective": run.table.objectives[0]}
    names = [
        name
        for name in PAGE_SETTINGS
        if values[name] != usual[name] or (name in HEADLINE and values[name] is not None)
    ]
    query = {"data": run.table.name} | {name: write_value(values[name]) for name in names}
    return query | ({"edits": write_edits(run.edits)} if run.edits else {})


def run_link(run: Run) -> str:
    return Link(run).address


def read_link(query: Mapping[str, str], own_names: Collection[str] = (), visitor: str = "") -> Link:
    """A bad value gives way to its default, but no other table stands in for an absent file."""
    own = {name: query[name] for name in own_names if query.get(name)}
    query = {name: value for name, value in query.items() if name not in own_names}
    problems: list[Problem] = []
    run = read_run(query, visitor, problems)
    position = read_position(query, problems)
    return Link(run, position, read_focus(query, problems), own, tuple(problems), visitor)


def read_focus(query: Mapping[str, str], problems: list[Problem]) -> Focus:
    clicked = matching(query, FOCUS_PARTS, problems)
    return Focus(
        int(clicked["row"]) if "row" in clicked else None,
        int(clicked["feature"]) if "feature" in clicked else None,
        int(clicked["candidate"]) if "candidate" in clicked else None,
        ALL_PAGES if clicked.get("page") == "all" else int(clicked.get("page", 0)),
        clicked.get("view", ""),
    )


def read_position(query: Mapping[str, str], problems: list[Problem]) -> Position:
    place = matching(query, POSITION_PARTS, problems)
    return Position(
        int(place.get("round", 1)),
        int(place.get("class", 1)),
        place.get("stage", ""),
        place.get("node", ""),
        place.get("step", ""),
    )


def matching(
    query: Mapping[str, str], patterns: Mapping[str, str], problems: list[Problem]
) -> dict[str, str]:
    found = {}
    for name, pattern in patterns.items():
        if not (value := query.get(name)):
            continue
        if re.fullmatch(pattern, value):
            found[name] = value
        else:
            problems.append(Problem("problems.bad_place", name=name, value=value))
    return found


def read_run(query: Mapping[str, str], visitor: str, problems: list[Problem]) -> Run:
    try:
        table = table_named(query.get("data", opening_name()).strip().lower(), visitor)
    except AbsentFileError:
        raise
    except Problem as problem:
        problems.append(problem)
        table = table_named(opening_name())

    values: dict[str, object] = {}
    others = {"data", "edits", *POSITION_PARTS, *FOCUS_PARTS}
    for name, written in query.items():
        if name not in others and not FOREIGN_NAME.fullmatch(name):
            try:
                values |= read_value(name, written, PAGE_SETTINGS)
            except Problem as problem:
                problems.append(problem)

    run = with_settings(Run.of(table), values, problems)
    return with_edits(run, read_edits(query.get("edits", ""), problems), problems)


def with_edits(run: Run, edits: tuple[Edit, ...], problems: list[Problem]) -> Run:
    """Leaves out the edits that do not fit the table."""
    for edit in edits:
        try:
            if isinstance(edit, SplitEdit) and edit.feature >= len(run.table.features):
                raise Problem("problems.edits.no_such_column", column=edit.feature)
            run = run.edited(edit)
        except Problem as problem:
            problems.append(problem)
    return run


def with_settings(run: Run, values: Mapping[str, object], problems: list[Problem]) -> Run:
    try:
        return run.changed(values)
    except Problem:
        # The values are each fine but clash. Keep as many as go together, in the table's order.
        for name in sorted(values, key=list(PAGE_SETTINGS).index):
            try:
                run = run.changed({name: values[name]})
            except Problem as problem:
                problems.append(problem)
        return run
