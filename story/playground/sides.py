"""The one or two runs on show, and how a link spells them.

A link's ordinary settings belong to the run that the widgets change. In a comparison, `compare`
says whether that is A or B, and `other.NAME` gives the settings of the other run.
"""

from collections.abc import Mapping
from dataclasses import replace

from boostscope.datasets import Table
from boostscope.problem import Problem
from boostscope.runs.defaults import OBJECTIVE_BOUND
from boostscope.runs.links import Link
from boostscope.runs.memory import about, remembered
from boostscope.runs.run import Run
from boostscope.runs.settings import PAGE_SETTINGS, read_value, write_value
from boostscope.wording import text

SIDES = ("a", "b")
COMPARE = "compare"
POINT_SETTINGS = ("size", "noise", "missing_share")
# Both runs have one table, one list of edits, one scrubber and one loss chart.
SHARED = (*POINT_SETTINGS, "rounds", "eval_metric", "notation")
OTHER = {f"other.{name}": name for name in PAGE_SETTINGS if name not in SHARED}
# These may not suit another shape's target.
TARGET_BOUND = (*OBJECTIVE_BOUND, "objective", "num_class", "sample_weights", "scale_pos_weight")


def side_name(side: str) -> str:
    return text(f"playground.sides.{side}")


def runs_of(link: Link) -> tuple[Run, ...]:
    """The link's run, or A and B."""
    if COMPARE not in link.own:
        return (link.run,)
    if (side := link.own[COMPARE]) not in SIDES:
        raise Problem("problems.bad_place", name=COMPARE, value=side)
    written = tuple((OTHER[key], value) for key, value in link.own.items() if key in OTHER)
    other = other_run(link.run, written)
    return (link.run, other) if side == "a" else (other, link.run)


@remembered(about())
def other_run(run: Run, written: tuple[tuple[str, str], ...]) -> Run:
    values: dict[str, object] = {}
    for name, value in written:
        values |= read_value(name, value, PAGE_SETTINGS)
    other = Run.of(run.table).changed(values)
    shared = {name: run[name] for name in SHARED}
    if run["eval_metric"] not in other.choices("eval_metric"):
        del shared["eval_metric"]
    return replace(other.changed(shared), edits=run.edits)


def link_to(runs: tuple[Run, ...], side: str = "a") -> Link:
    """The link that shows these runs, with the widgets on one side."""
    if len(runs) == 1:
        return Link(runs[0])
    run, other = runs if side == "a" else runs[::-1]
    changed = own_settings(other)
    written = {key: write_value(changed[name]) for key, name in OTHER.items() if name in changed}
    return Link(run, own={COMPARE: side} | written)


def own_settings(run: Run) -> Mapping[str, object]:
    """The settings in which a run departs from its table's."""
    usual = run.usual.values | {"objective": run.table.objectives[0]}
    return {name: run[name] for name in PAGE_SETTINGS if run[name] != usual[name]}


def moved_to(table: Table, run: Run) -> Run:
    """The learner's settings on another shape, without the points that they added."""
    unsuited = () if table.objectives == run.table.objectives else TARGET_BOUND
    kept = {name: value for name, value in own_settings(run).items() if name not in unsuited}
    return Run.of(table).changed(kept)


def setting_in_effect(run: Run, name: str) -> object:
    return getattr(run.params.effective(), name) if run[name] is None else run[name]


def differences(run: Run, other: Run) -> list[str]:
    """The settings that matter to this run and that the other does not share."""
    return [
        name
        for name in OTHER.values()
        if setting_in_effect(run, name) != setting_in_effect(other, name) and run.applies(name)
    ]
