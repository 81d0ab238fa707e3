"""Three measures of importance side by side, and the splits that each of them adds up."""

from bisect import bisect
from dataclasses import dataclass
from functools import partial

import numpy as np

from boostscope import engine
from boostscope.experiments.selection import strongest_first
from boostscope.runs.links import run_link
from boostscope.runs.memory import remembered
from boostscope.runs.position import Focus, Position
from boostscope.story.model import coefficients
from boostscope.story.model.splits import path_of, worded
from boostscope.story.model.subject import Subject
from boostscope.story.model.view import Page, View, explained
from boostscope.story.numbers import count_of, show, show_each
from boostscope.story.panels import Boxes, Cells, Chart, FooterLine, Grid
from boostscope.story.pictures.grids import page_of
from boostscope.story.pictures.marks import MOST_BARS, bar_chart
from boostscope.story.round_view import Indices, Values
from boostscope.story.scene import Action, Scene, narrate, visit
from boostscope.wording import text

KINDS = ("weight", "gain", "cover")
MOST_FEATURES, MOST_LISTED_SPLITS, SPLITS_A_PAGE = 1000, 20_000, 100


@dataclass(frozen=True, eq=False)
class Importances:
    amounts: dict[str, Values]
    # By kind, the features that split at all, the most important first.
    orders: dict[str, Indices]

    def rank(self, kind: str, feature: int) -> int:
        """Equals share a rank."""
        amounts = self.amounts[kind]
        return 1 + int((amounts[self.orders[kind]] > amounts[feature]).sum())


@remembered(lambda table, _: 100 * len(table.features) + 1000)
def importances_of(subject: Subject) -> Importances:
    amounts = {kind: subject.model.importance(kind) for kind in KINDS}
    used = np.flatnonzero(amounts["weight"])
    amounts["gain"][used] = subject.notation.gain(amounts["gain"][used])
    return Importances(
        amounts, {kind: used[strongest_first(amounts[kind][used])] for kind in KINDS}
    )


def step_name(feature: int) -> str:
    return f"feature-{feature + 1}"


def pages(view: View) -> list[Page]:
    if isinstance(view.subject.model, engine.LinearModel):
        return [Page("coefficients", partial(coefficients.scene, view, view.subject.model))]
    features = importances_of(view.subject).orders["gain"][:MOST_FEATURES].tolist()
    if not features:
        return [Page("none", partial(no_splits, view))]
    return [Page(step_name(feature), partial(scene, view, feature)) for feature in features]


def ranking_chart(view: View, kind: str, chosen: int) -> Chart:
    """The leaders, and the chosen feature wherever it stands."""
    found = importances_of(view.subject)
    shown = found.orders[kind][:MOST_BARS].tolist()
    if chosen not in shown:
        shown[-1] = chosen
    chart = bar_chart(
        text(f"model.importance.titles.{kind}"),
        "",
        [view.subject.feature_names[feature] for feature in shown],
        found.amounts[kind][shown].tolist(),
        ["chosen" if feature == chosen else "model" for feature in shown],
        room=0.62,
    )
    for mark in chart.plots[0].marks:
        if isinstance(mark, Boxes):
            mark.place = [view.place("importance", step_name(feature)) for feature in shown]
    if (total := len(found.orders[kind])) > len(shown):
        chart.caption = text("model.importance.some", shown=len(shown), total=total)
    return chart


def split_grid(view: View, feature: int, focus: Focus) -> tuple[Grid, dict[str, str]]:
    """The feature's splits in every tree, and their sums."""
    subject, model = view.subject, view.subject.model
    nodes, roots = model.forest.nodes, model.forest.roots
    splits = np.flatnonzero((nodes["feature"] == feature) & (nodes["left"] >= 0) & ~nodes["pruned"])
    gains = subject.notation.gain(nodes["gain"][splits].astype(np.float64))
    covers = nodes["sum_h"][splits]
    sums = {"total_gain": show(gains.sum()), "total_cover": show(covers.sum())}
    listed = np.arange(min(len(splits), MOST_LISTED_SPLITS))
    shown, tabs = page_of(listed, focus, SPLITS_A_PAGE)
    owners = np.searchsorted(roots, splits[shown], side="right") - 1
    trees_by_class = [subject.trees_of(index) for index in range(model.class_count)]
    names, questions, places = [], [], []
    for index, node in zip(owners.tolist(), (splits[shown] - roots[owners]).tolist(), strict=True):
        tree, class_index = model.trees[index], int(model.tree_classes[index])
        number = bisect(trees_by_class[class_index], index)
        parts = [str(number), path_of(tree, node) or text("labels.root")]
        if model.class_count > 1:
            parts.insert(1, subject.class_name(class_index))
        names.append(" ".join(parts))
        questions.append(worded(subject, tree, node, tree.presence[node]).threshold)
        places.append(f"{Position(number, class_index + 1, 'trees').query}&candidate={node}")
    columns = [
        Cells(text("model.importance.where"), names),
        Cells(text("model.importance.at"), questions),
        Cells(text("labels.gain"), show_each(gains[shown])),
        Cells(text("model.words.cover"), show_each(covers[shown])),
    ]
    footer = [
        FooterLine([text("labels.sum"), "", "{total_gain}", "{total_cover}"]),
        FooterLine([text("model.words.mean"), "", "{gain}", "{cover}"], "chosen"),
    ]
    title = text(
        f"model.importance.titles.{'splits' if len(listed) == len(splits) else 'first_splits'}",
        feature=subject.feature_names[feature],
        count=len(listed),
    )
    return Grid(title, columns, footer, tabs, place=places), sums


def verdict(ranks: dict[str, int]) -> str:
    """Names the measure that stands apart from the other two, if there is one."""
    best, middle, worst = sorted(KINDS, key=ranks.__getitem__)
    ahead, behind = ranks[middle] - ranks[best], ranks[worst] - ranks[middle]
    if ahead + behind <= 1:
        return "close" if ahead + behind else "agree"
    return f"{best}_high" if ahead >= behind else f"{worst}_low"


def no_splits(view: View, focus: Focus) -> Scene:
    names, run = view.subject.feature_names, view.subject.own_run
    lines, tabs = page_of(np.arange(len(names)), focus)
    columns = [
        Cells(text("model.words.feature"), [names[at] for at in lines]),
        Cells(text("model.no_splits.count"), show_each(np.zeros(len(lines)))),
    ]
    grid = Grid(text("model.importance.titles.weight"), columns, tabs=tabs)
    built = narrate("model.no_splits", view.values, [grid])
    if run:
        request = visit("walkthrough", f"{run_link(run)}&{Position(stage='splits').query}")
        built.actions = [Action(text("model.no_splits.why"), request=request)]
    return built


def scene(view: View, feature: int, focus: Focus) -> Scene:
    found, names = importances_of(view.subject), view.subject.feature_names
    grid, sums = split_grid(view, feature, focus)
    ranks = {kind: found.rank(kind, feature) for kind in KINDS}
    values = view.values | sums | {"feature": names[feature]}
    for kind in KINDS:
        values |= {
            kind: show(found.amounts[kind][feature]),
            f"{kind}_rank": str(ranks[kind]),
            f"{kind}_leader": names[found.orders[kind][0]],
            f"{kind}_name": text(f"model.words.{kind}"),
        }
    values["verdict"] = text(f"model.importance.verdicts.{verdict(ranks)}")
    values["unused"] = count_of("features", len(names) - len(found.orders["gain"]))
    return narrate(
        "model.importance",
        values,
        [*(ranking_chart(view, kind, feature) for kind in KINDS), grid],
        notes=[explained("model.disagreement")],
    )
