"""Compares the numbers of a screen with a `Reference`: sentence, formula, tables and tree.

A step or a column that it does not know is a failure, so nothing new goes unchecked.
"""

import re
from dataclasses import dataclass, field

import numpy as np

from support.browser_reference import Round, Split

NUMBER = re.compile(r"(?<![\w.])[−+]?\d+(?:,\d{3})*(?:\.\d+)?(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?")
TO_PYTHON = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
# The engine works in float32, and the reference in float64.
FLOAT32_SLACK = 1e-5


def to_float(shown):
    return float(shown.replace("×10", "e").translate(TO_PYTHON))


def reads_as(shown, value):
    """Whether the text is the value, rounded to the decimals shown. At least two must be right."""
    if isinstance(value, str):
        return shown == value
    if not NUMBER.fullmatch(shown):
        return False
    decimals = 5 if "×" in shown else max(2, len(shown.partition(".")[2]))
    return abs(to_float(shown) - value) <= 0.5 / 10**decimals + FLOAT32_SLACK * (1 + abs(value))


def check_text(text, wanted, others=()):
    """The wanted numbers stand in the text in this order, and it has none besides `others`."""
    shown = NUMBER.findall(text)
    rest = iter(shown)
    for value in wanted:
        assert any(reads_as(number, value) for number in rest), f"{value:.6g} is not in “{text}”"
    for number in shown:
        is_known = any(reads_as(number, value) for value in [*wanted, *others])
        assert is_known, f"{number} does not belong in “{text}”"


def check_cells(cells, wanted):
    matches = len(cells) == len(wanted) and all(map(reads_as, cells, wanted))
    assert matches, f"the line {cells} should be {wanted}"


@dataclass
class Numbers:
    """Those that the sentence and the formula must have, and those that either may."""

    sentence: list
    formula: list
    optional: list = field(default_factory=list)


class Step:
    """One screen beside its round. Each `<stage>_<step>` method gives that step's `Numbers`."""

    def __init__(self, screen, reference):
        self.screen, self.reference, self.params = screen, reference, reference.params
        self.round = Round(reference, screen.round)
        self.node = self.round.nodes[screen.path]
        self.labels = {node["path"]: node["label"].split(" · ") for node in screen.nodes}
        self.kind = re.sub(r"-\d+$", "", screen.name).replace("-", "_")
        # The split under the handle, which need not be the one that the tree will make.
        self.trial = None
        if screen.stage == "splits" and r"\gainline" in screen.formula:
            self.trial = self.shown_split()

    def splits_asking(self, question, node):
        """The question leaves open where missing values go, so there are two."""
        index = self.reference.feature_names.index
        if found := re.fullmatch(r"is (.+) missing\?", question):
            feature = index(found[1])
            return [Split(node, feature, np.inf, False), Split(node, feature, -np.inf, True)]
        name, _, threshold = question.removesuffix("?").partition(" < ")
        cut = to_float(threshold) if threshold else 0.5
        return [Split(node, index(name), cut, side) for side in (False, True)]

    def shown_split(self):
        quoted = re.search("“(.+?)”", self.screen.sentence)
        question = quoted[1] if quoted else self.labels[self.screen.path][0]
        left_g, left_h = map(to_float, NUMBER.findall(self.screen.formula)[:2])
        return min(
            self.splits_asking(question, self.node),
            key=lambda split: abs(split.left.G - left_g) + abs(split.left.H - left_h),
        )

    def named_row(self):
        """The row that the sentence, or else the gloss, is about."""
        names = self.reference.rows.names.tolist()
        pattern = r"row (\d+)" if names[0].isdigit() else r"(?<=[a-z:,] )([A-Z])\b"
        return names.index(re.search(pattern, f"{self.screen.sentence} {self.screen.gloss}")[1])

    def named_leaf(self):
        name = re.search(r"[Ll]eaf ([LR]+|root)\b", self.screen.sentence)
        return self.round.leaves[path_of(name[1])] if name else self.node

    def sums(self, node):
        return [node.G, node.H, self.params.reg_lambda]

    def start_goal(self):
        table = self.reference.table
        held_out = [len(table.held_out)] if table.held_out else []
        trees = NUMBER.findall(self.screen.formula)
        counts = [len(table.features), len(table.training), *held_out]
        return Numbers(counts, [1], [to_float(tree) for tree in trees if tree.isdigit()])

    def start_prediction(self):
        y, p, m = self.round.y, self.round.p[0], self.round.m[0]
        formula = [p, m] if self.reference.is_logistic else [p]
        return Numbers([p], formula, [y.sum(), len(y), y.mean(), 1])

    def residuals_link(self):
        pair = [self.round.m[self.named_row()], self.round.p[self.named_row()]]
        return Numbers(pair, pair)

    def residuals_residuals(self):
        y, p = self.round.y[self.named_row()], self.round.p[self.named_row()]
        return Numbers([y, p, y - p], [y, p, y - p])

    def gradients_slope(self):
        y, p = self.round.y[self.named_row()], self.round.p[self.named_row()]
        return Numbers([p - y], [p, y, p - y])

    def gradients_parabola(self):
        # Under squared error h is the same for all, and only the table marks the row.
        (table,) = self.screen.tables
        (row,) = [int(line["row"]) for line in table["lines"] if line["chosen"]]
        y, p, g, h = (getattr(self.round, name)[row] for name in "ypgh")
        return Numbers([h], [h, self.reference.losses(y, p), g, h], [p])

    def splits_leaf(self):
        node = self.node
        formula = [*self.sums(node), node.w, *self.sums(node), node.similarity]
        return Numbers([len(node.rows), node.w, node.similarity], formula)

    def gain_numbers(self, sentence, optional=()):
        split = self.trial
        sums = [*self.sums(split.left), *self.sums(split.right), *self.sums(self.node)]
        if not split.is_allowed:
            sentence, optional = [], [*optional, self.params.min_child_weight, *sums]
        return Numbers(sentence, [*sums, self.reference.gamma, split.gain], list(optional))

    def thresholds_numbers(self):
        """For wherever the handle has been moved to."""
        best = self.node.best_gain(self.trial.feature)
        tried = range(len(self.node.candidates(self.trial.feature)) + 1)
        counts = [count for count in tried if f" {count} thresholds" in self.screen.sentence]
        return self.gain_numbers([self.trial.gain], [best, self.reference.gamma, *counts])

    def splits_scan(self):
        feature = int(self.screen.name.rpartition("-")[2])
        assert self.trial.feature == feature, f"the step shows feature {self.trial.feature}"
        assert np.isclose(self.trial.gain, self.node.best_gain(feature)), "it is not the best"
        return self.thresholds_numbers()

    def missing_numbers(self, goes_left):
        split = self.trial
        assert split.missing_left == goes_left, "the missing rows are on the wrong side"
        other = Split(self.node, split.feature, split.threshold, not goes_left)
        gaps = np.isnan(self.node.values(split.feature)).sum()
        return self.gain_numbers([split.gain], [other.gain, gaps])

    def splits_missing_left(self):
        return self.missing_numbers(goes_left=True)

    def splits_missing_right(self):
        return self.missing_numbers(goes_left=False)

    def splits_winner(self):
        split = self.round.splits[self.screen.path]
        assert self.trial.parts_rows_like(split), "the winner is not the engine's split"
        return self.gain_numbers([split.gain], [len(split.left.rows), len(split.right.rows)])

    def splits_stop(self):
        assert self.screen.path not in self.round.splits, "the engine split this node"
        if self.trial:
            return self.gain_numbers([], [self.trial.gain])
        return Numbers([len(self.node.rows)], [*self.sums(self.node), self.node.w])

    def splits_grown(self):
        depths = [len(path) for path in self.round.nodes if path not in self.round.splits]
        limit = self.params.max_depth
        return Numbers([len(depths)], [len(depths), max(depths)], [limit, depths.count(limit)])

    def prune_numbers(self, gain, optional=()):
        gamma = self.reference.gamma
        formula = [gain + gamma, gamma, gain] if self.reference.is_paper else [gain, gamma]
        return Numbers([], formula, [gain, gamma, *optional])

    def prune_judge(self):
        is_cut = self.round.is_cut(self.screen.path)
        assert ("is cut" in self.screen.sentence) == is_cut, "the verdict is not the engine's"
        return self.prune_numbers(self.round.splits[self.screen.path].gain)

    def prune_outcome(self):
        splits = self.round.splits
        if not splits:
            return Numbers([], [1, self.reference.gamma])
        counts = [sum(map(self.round.is_cut, splits)), len(self.round.leaves)]
        return self.prune_numbers(min(split.gain for split in splits.values()), counts)

    def leaves_weight(self):
        leaf = self.round.leaves[self.screen.path]
        return Numbers([leaf.w, len(leaf.rows)], [*self.sums(leaf), leaf.w])

    def leaves_lambda(self):
        if "changes no weight" in self.screen.sentence:
            leaves = self.round.leaves.values()
            assert all(np.isclose(leaf.w, -leaf.G / leaf.H) for leaf in leaves), "λ does change one"
            leaf = min(leaves, key=lambda leaf: abs(leaf.w - self.last_in_formula()))
            sentence = [self.params.reg_lambda]
        else:
            leaf = self.named_leaf()
            sentence = [0, leaf.w, -leaf.G / leaf.H]
        return Numbers(sentence, [leaf.G, leaf.H, -leaf.G / leaf.H, *self.sums(leaf), leaf.w])

    def last_in_formula(self):
        return to_float(NUMBER.findall(self.screen.formula)[-1])

    def leaves_eta(self):
        leaf, eta = self.named_leaf(), self.params.eta
        return Numbers([eta, leaf.value], [eta, leaf.w, leaf.value], [leaf.w])

    def leaves_structure(self):
        terms = [leaf.similarity for leaf in self.round.leaves.values()]
        scale, gamma = self.reference.scale, self.reference.gamma
        score = -scale * sum(terms) + gamma * len(terms)
        one_leaf = -scale * self.round.nodes[""].similarity + gamma
        return Numbers([score], [gamma, len(terms), score], [one_leaf, sum(terms), *terms])

    def update_route(self):
        leaf = self.named_leaf()
        assert self.named_row() in leaf.rows, "the row ends in another leaf"
        return Numbers([leaf.value], [self.round.number, leaf.value])

    def update_move(self):
        round_, row = self.round, self.named_row()
        formula = [round_.m[row], round_.added[row], round_.new_m[row]]
        if self.reference.is_logistic:
            formula.append(round_.new_p[row])
        return Numbers([round_.p[row], round_.new_p[row]], formula, [round_.y[row]])

    def update_residuals(self):
        y, p, new_p = self.round.y, self.round.p, self.round.new_p
        row = self.named_row()
        formula = [y[row], new_p[row], y[row] - new_p[row], y[row] - p[row]]
        return Numbers([np.abs(y - new_p).mean()], formula, [np.abs(y - p).mean()])

    def update_loss(self):
        reference, trees = self.reference, self.round.number
        parts = [rows for rows in (reference.rows, reference.table.held_out) if rows]
        now, before = ([reference.metric(rows, n) for rows in parts] for n in (trees, trees - 1))
        if reference.table.held_out:
            right = f"{reference.held_out_right(trees)} of {len(parts[1])}"
            assert right in self.screen.gloss, f"{right} is not in “{self.screen.gloss}”"
        return Numbers([trees, *now], [now[0], len(reference.rows)], before)


def path_of(node_name):
    return "" if node_name == "root" else node_name


def check_words(step, is_moved):
    screen = step.screen
    method = "thresholds_numbers" if is_moved else f"{screen.stage}_{step.kind}"
    assert hasattr(step, method), f"no check knows the step {method}"
    numbers = getattr(step, method)()
    # Questions are checked by how they part the rows, and a row's name is no quantity.
    check_text(re.sub(r"“.+?”|row \d+", "…", screen.sentence), numbers.sentence, numbers.optional)
    symbols_removed = re.sub(r"\^2|\\t?frac1[2n]", " ", screen.formula)
    check_text(symbols_removed, numbers.formula, [*numbers.optional, 0, 1])


def row_columns(step, row):
    round_, table = step.round, step.reference.table
    y, p, new_p = round_.y[row], round_.p[row], round_.new_p[row]
    columns = {
        "row": str(table.training.names[row]),
        "leaf": round_.leaf_of[row] or "root",
        **dict.fromkeys(["tree adds", "change"], round_.added[row]),
        **{"y": y, "g": round_.g[row], "h": round_.h[row]},
        **{"residual": y - p, "before": y - p, "after": y - new_p},
        **dict.fromkeys(["ŷ", "old ŷ", "p"], p),
        **dict.fromkeys(["m", "old m"], round_.m[row]),
        **dict.fromkeys(["new ŷ", "new m"], round_.new_m[row]),
    }
    values = [*table.training.X[row], y]
    for column, value in zip([*table.features, table.target], values, strict=True):
        if np.isnan(value):
            columns[column.name] = "missing"
        else:
            columns[column.name] = column.categories[int(value)] if column.categories else value
    return columns


def leaf_columns(step, name):
    path = path_of(name)
    leaf = step.round.nodes[path]
    columns = {"leaf": name, "G": leaf.G, "H": leaf.H, "w": leaf.w, "η × w": leaf.value}
    at_limit = {"stopped by": "depth"} if len(path) == step.params.max_depth else {}
    return columns | {"w if λ = 0": -leaf.G / leaf.H, "similarity": leaf.similarity} | at_limit


def true_columns(step, heads, line):
    """What each column of this line should hold, by the column's head."""
    reference, first = step.reference, line["cells"][0]
    shown = dict(zip(heads, line["cells"], strict=True))
    match heads[0]:
        case "row":
            return row_columns(step, int(line["row"]))
        case "leaf":
            return {"stopped by": shown.get("stopped by")} | leaf_columns(step, first)
        case "node":
            path = path_of(first)
            verdicts = ["cut"] if step.round.is_cut(path) else ["stays", "held up"]
            verdict = shown["verdict"] if shown["verdict"] in ["", *verdicts] else verdicts[0]
            return {"node": first, "gain": step.round.splits[path].gain, "verdict": verdict}
        case "split" if "missing go" in shown or "GL" in shown:
            split = step.splits_asking(first, step.node)[line["cells"][1] == "left"]
            sums = {"GL": split.left.G, "HL": split.left.H, "GR": split.right.G}
            return shown | sums | {"HR": split.right.H, "gain": split.gain}
        case "split":
            feature = step.splits_asking(first, step.node)[0].feature
            return {"split": first, "gain": step.node.best_gain(feature)}
        case "trees":
            parts = {"training": reference.rows, "held-out": reference.table.held_out}
            metrics = {
                head: reference.metric(rows, int(first)) for head, rows in parts.items() if rows
            }
            return {"trees": first} | metrics
    return {}


def check_tables(step):
    assert step.screen.tables, "the step has no table"
    for table in step.screen.tables:
        heads = table["heads"]
        assert table["lines"], f"the table {heads} is empty"
        for line in table["lines"]:
            columns = true_columns(step, heads, line)
            assert set(heads) <= set(columns), f"no check knows all of the columns {heads}"
            check_cells(line["cells"], [columns[head] for head in heads])
            if "side" in line:
                is_there = int(line["row"]) in getattr(step.trial, line["side"]).rows
                assert is_there, f"row {line['cells'][0]} does not go {line['side']}"
        for name, *cells in table["footer"]:
            if name in ("left", "right"):
                side = getattr(step.trial, name)
                wanted = [len(side.rows), side.G, side.H]
            elif heads[0] == "leaf":
                wanted = [sum(leaf.similarity for leaf in step.round.leaves.values())]
            else:
                wanted = [step.node.G, step.node.H]
            check_text(" | ".join(cells), wanted)


def check_tree(step):
    nodes, splits, here = dict(step.round.nodes), dict(step.round.splits), step.screen.path
    if step.trial:
        nodes |= {here + "L": step.trial.left, here + "R": step.trial.right}
        splits[here] = step.trial
    for shown in step.screen.nodes:
        path = shown["path"]
        assert path in nodes, f"the tree has no node {path}"
        node = nodes[path]
        for part in step.labels[path]:
            if part.endswith("?") or " < " in part:
                readings = step.splits_asking(part, node)
                assert any(map(splits[path].parts_rows_like, readings)), f"{path} asks “{part}”"
            elif NUMBER.search(part):
                quantities = {"G": node.G, "H": node.H, "w =": node.w, "": node.value}
                quantities |= dict.fromkeys(["row", "rows"], len(node.rows))
                quantities |= {"gain": splits[path].gain} if path in splits else {}
                quantity = NUMBER.sub("", part).strip()
                assert quantity in quantities, f"no check knows “{part}” in a node"
                check_text(part, [quantities[quantity]])
        check_text(shown["printed"], [], list(map(to_float, NUMBER.findall(shown["label"]))))


def check_numbers(screen, reference, *, is_moved=False):
    """`is_moved` says that the learner has taken the handle off the step's own threshold."""
    step = Step(screen, reference)
    check_words(step, is_moved)
    check_tables(step)
    check_tree(step)
    return step
