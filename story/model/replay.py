"""Tree by tree, whether the walkthrough grows an imported model again under the link's settings."""

from functools import partial
from urllib.parse import urlencode

import numpy as np

from boostscope import engine
from boostscope.runs.likeness import Difference, first_difference
from boostscope.runs.links import Link, run_query
from boostscope.runs.memory import about, remembered
from boostscope.runs.position import Focus, Position
from boostscope.runs.run import Run
from boostscope.runs.settings import write_value
from boostscope.runs.trainings import shared_training
from boostscope.story.grown import model_of
from boostscope.story.model import COLUMNS, MODEL
from boostscope.story.model.imported import ImportedSubject, imported_in
from boostscope.story.model.view import Page, View, explained
from boostscope.story.numbers import show
from boostscope.story.panels import Cells, Grid
from boostscope.story.pictures.grids import page_of
from boostscope.story.scene import Action, Scene, narrate, visit
from boostscope.wording import text

SETTINGS_SHOWN = (
    *("objective", "booster", "tree_method", "rounds", "max_depth", "eta", "reg_lambda", "gamma"),
    *("min_child_weight", "base_score", "zeros_missing"),
)


def pages(view: View) -> list[Page]:
    return [Page("trees", partial(scene, view))]


def obstacle(subject: ImportedSubject, run: Run) -> str:
    """What keeps the whole model from being replayed, in words, or nothing."""
    model = subject.whole
    if subject.objective not in run.choices("objective"):
        return text("model_import.obstacles.objective", objective=subject.objective)
    if model.trees_per_round > model.class_count:
        return text("model_import.obstacles.forest")
    if subject.objective != run["objective"] or subject.is_linear != (run["booster"] == "gblinear"):
        return text("model_import.obstacles.settings")
    return ""


@remembered(about(kilobytes=200))
def differences(subject: ImportedSubject, run: Run) -> list[Difference | None]:
    """For each tree that both have. A linear model has saved only its final coefficients."""
    theirs, ours = subject.whole, model_of(run)
    if isinstance(theirs, engine.LinearModel) and isinstance(ours, engine.LinearModel):
        order = [*subject.our_features, -1]
        is_alike = None not in order and np.allclose(
            theirs.coefficients, ours.coefficients[:, np.array(order)], 1e-3, 1e-6
        )
        return [None if is_alike else Difference("line", "", 0)]
    weights = zip(theirs.tree_weights.tolist(), ours.tree_weights.tolist(), strict=False)
    features = subject.our_features
    return [
        first_difference(a, b, features, w)
        for a, b, w in zip(theirs.trees, ours.trees, weights, strict=False)
    ]


def reason(difference: Difference) -> str:
    return text(f"model_import.reasons.{difference.kind}")


def in_walkthrough(link: Link, tree: int, classes: int) -> str:
    own = {name: link.own[name] for name in (MODEL, COLUMNS) if name in link.own}
    place = Position(tree // classes + 1, tree % classes + 1).query
    return visit("walkthrough", f"{urlencode(run_query(link.run) | own)}&{place}")


def settings_grid(run: Run) -> Grid:
    values = run.values | vars(run.params.effective())
    names = [name for name in SETTINGS_SHOWN if run.applies(name)]
    cells = Cells(
        text("model.words.value"), [write_value(values[name]) for name in names], "strong"
    )
    return Grid(text("model_import.titles.settings"), [Cells("", names), cells])


def verdict_grid(view: View, found: list[Difference | None], focus: Focus) -> Grid:
    subject, classes = view.subject, view.subject.model.class_count
    lines, tabs = page_of(np.arange(len(found)), focus)
    trees, names, nodes, verdicts = lines.tolist(), [], [], []
    for tree in trees:
        class_name = f" {subject.class_name(tree % classes)}" * (classes > 1)
        names.append(f"{tree // classes + 1}{class_name}")
        difference = found[tree]
        nodes.append((difference.path or text("labels.root")) if difference else "")
        verdicts.append(text(f"model_import.verdicts.{difference.kind if difference else 'same'}"))
    columns = [
        Cells(text("labels.tree.one"), names),
        Cells(text("labels.verdict"), verdicts, "strong"),
        Cells(text("labels.node"), nodes),
    ]
    requests = [in_walkthrough(view.link, tree, classes) for tree in trees]
    return Grid(text("model_import.titles.trees"), columns, tabs=tabs, request=requests)


def scene(view: View, focus: Focus) -> Scene:
    subject, run = imported_in(view.link), view.link.run
    model, in_the_way = subject.whole, obstacle(subject, run)
    found = [] if in_the_way else differences(subject, run)
    alike = next((at for at, difference in enumerate(found) if difference), len(found))
    values = view.values | {
        "obstacle": in_the_way,
        "alike": f"{alike:,}",
        "total": f"{len(model.trees):,}",
        "theirs_name": text("model_import.replay.theirs"),
        "ours_name": text("model_import.replay.ours"),
        "theirs": show(model.base_margin[0]),
        "ours": show(shared_training(run).model.base_margin[0]),
    }
    sentence = "cannot" if in_the_way else "whole" if alike >= len(model.trees) else "short"
    if alike < len(found) and (difference := found[alike]):
        values |= {"node": difference.path or text("labels.root"), "reason": reason(difference)}
        sentence = "line" if subject.is_linear else "differs" if alike else "differs_at_once"
    elif subject.is_linear and not in_the_way:
        sentence = "whole_line"
    panels = [settings_grid(run)]
    if found and not subject.is_linear:
        panels.append(verdict_grid(view, found, focus))
    built = narrate(
        "model_import.replay",
        values,
        panels,
        sentence=sentence,
        notes=[explained("model_import.limits")],
    )
    is_whole = sentence.startswith("whole")
    actions = []
    if not is_whole and subject.objective in run.choices("objective"):
        actions.append(Action(text("model_import.guess"), request="do=guess", is_main=True))
    if not in_the_way:
        request = in_walkthrough(view.link, 0, 1)
        actions.append(Action(text("model_import.open"), request=request, is_main=is_whole))
    built.actions = actions
    return built
