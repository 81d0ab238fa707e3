"""A run as plain text, for the command line."""

import re
from collections.abc import Iterator

from boostscope.engine import Stop
from boostscope.runs.position import Focus
from boostscope.runs.run import Run
from boostscope.runs.trainings import round_count, trained
from boostscope.story.node_search import NodeSearch
from boostscope.story.numbers import count_of, show, show_signed
from boostscope.story.stages import prune, stops
from boostscope.story.stages.coordinates import LinearView
from boostscope.story.stages.loss import curves_of, held_out_tally, metric_name
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.story.walkthrough import view_of
from boostscope.wording import text

MARKUP = re.compile(r"\*\*|\[\w+\||\]")


def printout(run: Run) -> Iterator[str]:
    training, table = trained(run), run.table
    yield text(
        "cli.heading",
        title=table.title,
        rows=count_of("rows", len(table.training)),
        features=count_of("features", len(table.features)),
        target=table.target.name,
    )
    start = ", ".join(map(show, training.objective.predict(training.model.base_margin)))
    yield text("cli.start", start=start)
    for round_index in range(round_count(run)):
        for class_index in range(training.model.class_count):
            view = view_of(run, round_index, class_index)
            yield ""
            yield from round_lines(view)
    yield ""
    yield from metric_lines(view)


def round_lines(view: TreeView | LinearView) -> Iterator[str]:
    title = text(f"labels.{view.unit}.chapter", number=view.round_index + 1, total=view.round_count)
    yield f"{title}: {view.values['class']}" if view.class_count > 1 else title
    if isinstance(view, LinearView):
        yield from (
            f"{view.name_of(move)}: {show(view.tidy(move, move.weight_after))}"
            for move in view.moves
        )
        return
    if view.params.booster == "dart":
        weights = view.training.model.weights_after(view.round_count)
        weight = show(weights[view.round_index * view.class_count + view.class_index])
        yield text("cli.dart", dropped=count_of("trees", len(view.replay.dropped)), weight=weight)
    if view.edits:
        yield text("what_if.titles.hand_made")
    yield from node_lines(view)
    if len(view.leaves) == 1:
        yield why_one_leaf(view)
    elif view.tree.overflowed.any():
        yield text("cli.overflows")


def metric_lines(view: TreeView | LinearView) -> Iterator[str]:
    metric, curves = metric_name(view), curves_of(view)
    for part, curve in curves.items():
        value = show(curve.values[-1])
        yield text("cli.metric", part=text(f"labels.{part}"), metric=metric, value=value)
    if tally := held_out_tally(view):
        yield text("cli.right", **tally)
    if (best := view.training.best_round) is not None:
        value = f"{curves['held_out'].values[best + 1]:.6f}"
        yield text("cli.best", number=best + 1, index=best, metric=metric, value=value)


def node_lines(view: TreeView) -> Iterator[str]:
    # Not by recursion, because a tree without a depth limit can be thousands of levels deep.
    waiting = [(ROOT, "", "")]
    while waiting:
        node, lead, indent = waiting.pop()
        cover = show(view.tree.sum_h[node])
        if not view.tree.is_split[node]:
            yield lead + text("cli.leaf", value=show_signed(view.leaf_value(node)), cover=cover)
            continue
        question = view.question(node)
        side = text("labels.left" if view.tree.missing_left[node] else "labels.right")
        gain = show(view.gain(node))
        yield lead + text("cli.split", question=question.whole, gain=gain, cover=cover, side=side)
        left, right = view.children(node)
        waiting.append((right, f"{indent}└─ {question.right}: ", f"{indent}   "))
        waiting.append((left, f"{indent}├─ {question.left}: ", f"{indent}│  "))


def why_one_leaf(view: TreeView) -> str:
    """The walkthrough's own sentence, without its markup."""
    if view.splits:
        scene = prune.outcome(view, Focus())
    elif view.tree.stop[ROOT] in (*stops.LIMITS, Stop.BY_HAND):
        scene = stops.grown(view, Focus())
    else:
        scene = stops.stop(NodeSearch(view, ROOT), Focus())
    values = dict(scene.values)
    if cursor := scene.cursor:
        values |= {name: cells[cursor.start] for name, cells in cursor.columns.items()}
    return MARKUP.sub("", scene.sentence).format_map(values)
