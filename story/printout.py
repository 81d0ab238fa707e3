"""A run as plain text, for the command line."""

from collections.abc import Iterator

from boostscope.runs.run import Run
from boostscope.runs.trainings import trained
from boostscope.story.numbers import count_of, show, show_signed
from boostscope.story.stages.loss import curves_of, held_out_tally
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.wording import text


def printout(run: Run) -> Iterator[str]:
    training, table = trained(run), run.table
    yield text(
        "cli.heading",
        title=table.title,
        rows=count_of("rows", len(table.training)),
        features=count_of("features", len(table.features)),
        target=table.target.name,
    )
    yield text("cli.start", start=show(training.model.base_score))
    for round_index in range(run.rounds):
        view = TreeView(run, training, round_index, 0)
        yield ""
        yield text("labels.chapter", number=round_index + 1, total=run.rounds)
        yield from node_lines(view, ROOT, "", "")
    yield ""
    metric = text(f"metrics.{training.metric}.name")
    for part, curve in curves_of(view).items():
        value = show(curve.values[-1])
        yield text("cli.metric", part=text(f"labels.{part}"), metric=metric, value=value)
    if tally := held_out_tally(view):
        yield text("cli.right", **tally)


def node_lines(view: TreeView, node: int, lead: str, indent: str) -> Iterator[str]:
    cover = show(view.tree.sum_h[node])
    if node in view.leaves:
        yield lead + text("cli.leaf", value=show_signed(view.leaf_value(node)), cover=cover)
        return
    question = view.question(node)
    side = text("labels.left" if view.tree.missing_left[node] else "labels.right")
    gain = show(view.gain(node))
    yield lead + text("cli.split", question=question.whole, gain=gain, cover=cover, side=side)
    left, right = view.children(node)
    yield from node_lines(view, left, f"{indent}├─ {question.left}: ", f"{indent}│  ")
    yield from node_lines(view, right, f"{indent}└─ {question.right}: ", f"{indent}   ")
