"""A run as a Python script that trains the real XGBoost.

Whatever a user typed enters the script only through `repr`, and never a comment.
"""

import textwrap
from collections.abc import Iterator
from pprint import pformat

import numpy as np
import orjson
from numpy.typing import NDArray

from boostscope import engine
from boostscope.datasets import Rows
from boostscope.exports.script_settings import has_long_column, library_settings, obstacles
from boostscope.runs.run import Run
from boostscope.runs.trainings import trained
from boostscope.story.grown import model_of
from boostscope.wording import text

WIDTH = 96
COMPARED_ROWS = 20

PRINT_TREES = """\
def print_node(tree, node, lead="", indent=""):
    left, right = tree["left_children"][node], tree["right_children"][node]
    number = tree["split_conditions"][node]
    if left == -1:
        print(f"{{lead}}{{number:+.6g}}")
        return
    missing = {missing_left!r} if tree["default_left"][node] else {missing_right!r}
    print(f"{{lead}}{{FEATURES[tree['split_indices'][node]]}} < {{number:.7g}}?  ({{missing}})")
    print_node(tree, left, indent + {yes!r}, indent + "    ")
    print_node(tree, right, indent + {no!r}, indent + "    ")


model = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
for number, tree in enumerate(model.get("gbtree", model)["model"]["trees"], start=1):
    print({tree!r}, number)
    print_node(tree, 0)"""

PRINT_COEFFICIENTS = """\
weights = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["weights"]
for name, by_class in zip([*FEATURES, {bias!r}], np.reshape(weights, (len(FEATURES) + 1, -1))):
    print(name, *by_class)"""

BINS = """\
{twice}
outline = np.full((2 * settings["max_bin"] + 1, len(FEATURES)), np.nan, dtype=np.float32)
for feature, values in enumerate(BINS):
    listed = values[:-1] + values
    outline[: len(listed), feature] = listed
bins = xgboost.QuantileDMatrix(outline, max_bin=settings["max_bin"])"""

GRADIENTS = """\
def gradients(margins, matrix):
    y, m = matrix.get_label().astype(float), margins.astype(float)
    weights = matrix.get_weight() if len(matrix.get_weight()) else np.ones(len(y))
    g = {g}
    h = {h}
    return g * weights, h * weights
"""

MEAN_LOSS = """\
def mean_loss(margins, matrix):
    y, m = matrix.get_label().astype(float), margins.astype(float)
    return "loss", np.mean({loss})
"""


def comment(key: str, **values: str) -> str:
    lines = textwrap.wrap(text(f"exports.script.{key}", **values), WIDTH)
    return "\n".join(f"# {line}" for line in lines)


def literal(name: str, value: object) -> str:
    lead = f"{name} = "
    source = pformat(value, width=WIDTH - len(lead), compact=True, sort_dicts=False)
    return lead + source.replace("\n", "\n" + " " * len(lead))


def shortest(values: NDArray[np.float32]) -> object:
    """As Python floats with no more digits than it takes to tell a float32."""
    return orjson.loads(
        orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)
    )


def table_source(name: str, rows: Rows, extra: list[NDArray[np.float32]]) -> str:
    cells = np.ascontiguousarray(np.column_stack([rows.X, rows.y, *extra]), np.float32)
    listed = orjson.dumps(cells, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    lines = listed.replace(".0,", ",").replace(".0]", "]")[2:-2].replace("],[", "\n")
    return f'{name} = """\\\n{lines.replace("null", "nan")}\n"""'


def query_numbers(rows: Rows) -> list[NDArray[np.float32]]:
    """The library wants them rising."""
    if rows.queries is None:
        return []
    return [np.cumsum(np.diff(rows.queries, prepend=rows.queries[0]) != 0).astype(np.float32)]


def bin_values(training: engine.Training) -> list[object]:
    replay, data = engine.Replay(training, 0), training.data
    X = data.X if data.weights is None else data.X[data.weights > 0]
    found = []
    for feature, column in enumerate(X.T):
        present = column[~np.isnan(column)]
        ends = [present.min(), present.max()] if len(present) else []
        values = np.append(replay.cuts(0, feature)[:-1], ends).astype(np.float32)
        found.append(shortest(np.unique(values)))
    return found


def data_parts(run: Run, settings: dict[str, object]) -> Iterator[str]:
    table, training = run.prepared_table, trained(run)
    rows, weights = table.training, training.data.weights
    yield literal("FEATURES", [column.name for column in table.features])
    yield literal("TARGET", table.target.name)
    columns = [*table.features, table.target]
    if categories := {one.name: list(one.categories) for one in columns if one.categories}:
        yield f"{comment('categories')}\n{literal('CATEGORIES', categories)}"
    if times := {one.name: (one.time_unit, one.time_origin) for one in columns if one.time_unit}:
        yield f"{comment('times')}\n{literal('TIMES', times)}"

    arguments, extra = "X, y", []
    if weights is not None:
        # For ranking, the library takes one weight a query.
        chosen = ":" if rows.queries is None else "np.unique(cells[:, -1], return_index=True)[1]"
        arguments += f", weight=cells[{chosen}, len(FEATURES) + 1]"
        extra.append("weight")
    queries = "" if rows.queries is None else ", qid={}[:, -1].astype(int)"
    extra += ["query"] if queries else []
    about = comment("columns_plain")
    if extra:
        about = comment("columns", extra=text(f"exports.script.{'_'.join(extra)}"))
    numbers = ([] if weights is None else [weights]) + query_numbers(rows)
    yield f"{about}\n{table_source('TRAINING', rows, numbers)}"
    if table.held_out and run.early_stopping_rounds:
        yield table_source("HELD_OUT", table.held_out, query_numbers(table.held_out))

    matrix = f"xgboost.DMatrix({arguments}{queries.format('cells')})"
    is_hist = run.applies("max_bin") and run.params.tree_method == "hist"
    needs_bins = is_hist and has_long_column(run, run.params.max_bin)
    yield literal("settings", settings | ({"max_bin": run.params.max_bin} if needs_bins else {}))
    if needs_bins:
        yield f"{comment('cuts')}\n{literal('BINS', bin_values(training))}"
        yield BINS.format(twice=comment("twice"))
        matrix = matrix.replace("DMatrix", "QuantileDMatrix")[:-1]
        matrix += ', ref=bins, max_bin=settings["max_bin"])'
    read = 'np.loadtxt({}.splitlines(), delimiter=",", dtype=np.float32, ndmin=2)'
    lines = [
        f"cells = {read.format('TRAINING')}",
        "X, y = cells[:, : len(FEATURES)], cells[:, len(FEATURES)]",
        f"training = {matrix}",
    ]
    if run.early_stopping_rounds:
        kept = f"kept[:, : len(FEATURES)], kept[:, len(FEATURES)]{queries.format('kept')}"
        lines += [f"kept = {read.format('HELD_OUT')}", f"held_out = xgboost.DMatrix({kept})"]
    yield "\n".join(lines)


def training_parts(run: Run) -> Iterator[str]:
    arguments = ["settings", "training", f"num_boost_round={run.rounds}"]
    if run.early_stopping_rounds:
        arguments += ['evals=[(held_out, "held_out")]', "verbose_eval=False"]
        arguments.append(f"early_stopping_rounds={run.early_stopping_rounds}")
    if run.params.objective == "custom":
        # SymPy is slow to import, and most runs never need it.
        from boostscope.exports.script_loss import loss_sources

        loss, g, h = loss_sources(run.loss_formula)
        yield f"\n{comment('identity')}\n{GRADIENTS.format(g=g, h=h)}"
        arguments.append("obj=gradients")
        if run.early_stopping_rounds and trained(run).metric == "loss":
            yield MEAN_LOSS.format(loss=loss)
            arguments.append("custom_metric=mean_loss")
    yield "booster = xgboost.train(\n" + "".join(f"    {one},\n" for one in arguments) + ")"


def report_parts(run: Run) -> Iterator[str]:
    words = {
        name: text(f"exports.script.{name}")
        for name in ("tree", "missing_left", "missing_right", "bias", "gap")
    } | {side: f"    {text(f'exports.script.{side}')}: " for side in ("yes", "no")}
    is_linear = run.params.booster == "gblinear"
    yield (PRINT_COEFFICIENTS if is_linear else f"\n{PRINT_TREES}").format_map(words)
    margins = model_of(run).predict(run.prepared_table.training.X[:COMPARED_ROWS], True)
    yield "\n".join(
        [
            comment("expected"),
            literal("EXPECTED", shortest(margins)),
            "margins = booster.predict(xgboost.DMatrix(X[: len(EXPECTED)]), output_margin=True)",
            f"print({words['gap']!r}, np.abs(margins - np.float32(EXPECTED)).max())",
        ]
    )


def python_script(run: Run) -> str:
    parts = []
    if found := obstacles(run):
        parts.append("\n".join(map(comment, ["differs", *found])))
    parts.append(f"{comment('about')}\n{comment('needs')}")
    parts.append("import json\n\nimport numpy as np\nimport xgboost")
    parts += [*data_parts(run, library_settings(run)), *training_parts(run), *report_parts(run)]
    return "\n\n".join(parts) + "\n"
