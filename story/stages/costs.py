"""What a choice made by hand costs: the gain given up, and the loss beside the untouched run's."""

from dataclasses import replace

import numpy as np

from boostscope import engine
from boostscope.runs.position import Focus
from boostscope.runs.run import Run
from boostscope.runs.trainings import round_count, trained
from boostscope.story.node_search import NodeSearch
from boostscope.story.numbers import NumberColumn, show
from boostscope.story.panels import Cells, Chart, Grid, Line, Mark, Panel, Plot, Points
from boostscope.story.pictures.axes import number_axis
from boostscope.story.round_view import RoundView
from boostscope.story.scene import THE_MODEL, Scene, Spotlight, narrate, why
from boostscope.story.tree_view import TreeView
from boostscope.wording import template, text


def untouched(run: Run) -> Run:
    """The same run on the same rows, with every tree left to the engine."""
    return replace(run, edits=tuple(edit for edit in run.edits if edit not in run.node_edits))


def both_curves(run: Run, other: Run, *, held_out: bool = False) -> dict[str, NumberColumn]:
    return {
        name: NumberColumn(trained(side).curve(held_out=held_out)[: round_count(side) + 1])
        for name, side in (("yours", run), ("untouched", other))
    }


def cost_panels(view: RoundView, other: Run) -> list[Panel]:
    curves, metric = both_curves(view.run, other), text(f"metrics.{view.training.metric}.name")
    parts = {"training": curves}
    if view.table.held_out:
        parts["held_out"] = both_curves(view.run, other, held_out=True)
    marks: list[Mark] = []
    for part, pair in parts.items():
        for name, curve in reversed(pair.items()):
            rounds = np.arange(len(curve.values))
            role = "faint" if name == "untouched" else "model" if part == "training" else "ink"
            legend = text(f"what_if.curves.{name}" + ("_held_out" if part == "held_out" else ""))
            marks.append(
                Line(
                    rounds,
                    curve.values,
                    role=role,
                    shape="" if part == "training" else "dashed",
                    legend=legend,
                )
            )
            if len(rounds) <= 12:
                marks.append(Points(rounds, curve.values, radius=3.5, role=role))
    every = [curve.values for pair in parts.values() for curve in pair.values()]
    unit = text(f"labels.{view.unit}.heading")
    x_axis = number_axis(unit, [0, max(map(len, every)) - 1], whole=True, margins=(0.04, 0.04))
    chart = Chart(text("what_if.titles.curves"), x_axis, [Plot(number_axis(metric, *every), marks)])

    shared = list(range(min(len(curve.values) for curve in curves.values())))
    columns = [
        Cells(text(f"what_if.curves.{name}"), curve.at(shared)) for name, curve in curves.items()
    ]
    grid = Grid(
        text("what_if.titles.losses", metric=metric),
        [Cells(unit, [str(number) for number in shared]), *columns],
        role=["chosen" if number == view.round_index + 1 else "ink" for number in shared],
    )
    return [chart, grid]


def outcome(view: RoundView, other: Run) -> tuple[dict[str, str], str]:
    """The final training metric of both runs, and how the learner's compares."""
    yours, theirs = (curve.values[-1] for curve in both_curves(view.run, other).values())
    values = {
        "yours": show(yours),
        "untouched": show(theirs),
        "metric": text(f"metrics.{view.training.metric}.name"),
    }
    if values["yours"] == values["untouched"]:
        return values, "same"
    return values, "better" if (yours > theirs) == engine.higher_is_better(
        view.training.metric
    ) else "worse"


def cost_scene(
    view: TreeView, node: int, key: str, values: dict[str, str], variant: str = ""
) -> Scene:
    other = untouched(view.run)
    losses, verdict = outcome(view, other)
    scene = narrate(
        key,
        view.about_node(node) | values | losses,
        [THE_MODEL, *cost_panels(view, other)],
        sentence=f"sentence{variant}",
        formula=f"formula{variant}",
        spotlight=Spotlight(node=view.paths[node]),
        notes=[why("beating_greedy")],
    )
    scene.gloss += " " + template(f"what_if.outcome.{verdict}")
    return scene


def node_cost(search: NodeSearch, focus: Focus) -> Scene:
    view, node = search.view, search.node
    best = search.scan(search.ranking[0]) if search.features else None
    is_too_deep = 0 < view.params.max_depth <= len(search.path)
    values: dict[str, str] = {}
    if best is None or best.top_gain <= 0 or is_too_deep:
        variant = "_instead_of_leaf"
    else:
        variant, best_gain = "", float(best.gains[best.showpiece])
        values |= {"winner": best.question(best.showpiece), "best": show(best_gain)}
    if not search.splits:
        return cost_scene(view, node, "what_if.stop", values)
    values |= {"question": view.question(node).whole, "gain": show(view.gain(node))}
    if not variant:
        values["given_up"] = show(
            0 if values["gain"] == values["best"] else best_gain - view.gain(node)
        )
    return cost_scene(view, node, "what_if.split", values, variant)


def weight_cost(view: TreeView, leaf: int, focus: Focus) -> Scene:
    best, typed = view.weight(leaf), view.leaf_step(leaf)
    rise = view.change_in_loss(leaf, np.array([typed, best]), view.params.reg_lambda or 0.0)
    values = {
        "typed": show(typed),
        # A gain is twice a fall in the loss, in the library's notation.
        "given_up": show(view.notation.scaled(2 * float(rise[0] - rise[1]))),
        "at_typed": show(rise[0]),
        "at_best": show(rise[1]),
    }
    return cost_scene(view, leaf, "what_if.weight", values)
