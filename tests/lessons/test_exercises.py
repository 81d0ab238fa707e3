"""Each exercise is solved here from what its scene shows, with plain arithmetic."""

import math

import pytest

from boostscope.runs.position import Focus
from boostscope.story.lessons.exercises import KINDS, NOTATIONS, VARIANTS, exercise_of
from boostscope.story.lessons.records import Lesson, StepText
from boostscope.story.lessons.scenes import exercise_scene
from support.scenes import TEX_SLOT, TEXT_SLOT, number


class Shown:
    def __init__(self, kind, variant, notation):
        step = StepText(exercise=kind)
        self.scene = exercise_scene(Lesson(), step, notation, Focus(candidate=variant))
        self.question, *self.pictures = self.scene.panels
        self.half = 0.5 if notation == "paper" else 1

    def __getitem__(self, name):
        return number(self.scene.values[name])

    def column(self, label):
        (cells,) = (one.cells for one in self.pictures[-1].columns if one.label == label)
        return [math.nan if cell == "missing" else number(cell) for cell in cells]

    def verdict(self, answer):
        fitting = (one.name for one in self.question.verdicts if one.low <= answer <= one.high)
        return next(fitting, "wrong")

    def gain(self, *, reg_lambda=None, count_rows=False, missing_left=False):
        """The library's gain of the split that is asked about."""
        threshold = self["threshold"]
        rows = list(zip(*map(self.column, ("hours", "g", "h")), strict=True))
        left = [row for row in rows if row[0] < threshold or (math.isnan(row[0]) and missing_left)]
        right = [row for row in rows if row not in left]

        def similarity(part):
            sum_h = len(part) if count_rows else sum(row[2] for row in part)
            penalty = self["lambda"] if reg_lambda is None else reg_lambda
            return sum(row[1] for row in part) ** 2 / (sum_h + penalty)

        return similarity(left) + similarity(right) - similarity(rows)

    def in_notation(self, gain):
        return gain if self.half == 1 else gain / 2 - self["gamma"]

    def members(self, label):
        names = self.pictures[-1].columns[0].cells
        return [
            self.column(label)[names.index(name)]
            for name in self.scene.values["members"].split(", ")
        ]


def gain(shown):
    plain, other = shown.gain(), "library" if shown.half == 1 else "paper"
    return {
        "right": shown.in_notation(plain),
        "no_lambda": shown.in_notation(shown.gain(reg_lambda=0)),
        f"half_{other}": plain / 2 if shown.half == 1 else plain - shown["gamma"],
        "gain_sign": -shown.in_notation(plain),
    }


def logistic_gain(shown):
    return gain(shown) | {"rows_for_h": shown.in_notation(shown.gain(count_rows=True))}


def missing_gain(shown):
    goes_left = shown.scene.values["side"] == "left"
    return {
        "right": shown.in_notation(shown.gain(missing_left=goes_left)),
        "other_side": shown.in_notation(shown.gain(missing_left=not goes_left)),
    }


def direction(shown):
    worse = int(shown.gain(missing_left=True) > shown.gain(missing_left=False))
    return {"right": 1 - worse, "wrong": worse}


def logistic_weight(shown):
    y, p = shown.members("y"), shown.members("p")
    sum_g, sum_h = sum(p) - sum(y), sum(one * (1 - one) for one in p)
    weight = -sum_g / (sum_h + shown["lambda"])
    return {
        "right": weight,
        "weight_sign": -weight,
        "no_lambda": -sum_g / sum_h,
        "rows_for_h": -sum_g / (len(y) + shown["lambda"]),
        "early_eta": weight * shown["eta"],
    }


def loss(shown):
    squares = sum((y - p) ** 2 for y, p in zip(shown.column("y"), shown.column("ŷ"), strict=True))
    return {"right": squares / 2, "loss_half": squares}


def penalty(shown):
    titles = [node.faces[0].title for node in shown.pictures[0].nodes]
    weights = [number(title[4:]) for title in titles if title.startswith("w = ")]
    price = shown["gamma"] / 2 / shown.half
    return {"right": price * len(weights) + shown["lambda"] * sum(w * w for w in weights) / 2}


def structure(shown):
    sums = zip(shown.column("G"), shown.column("H"), strict=True)
    total = sum(sum_g**2 / (sum_h + shown["lambda"]) for sum_g, sum_h in sums)
    return {"right": -shown.half * total + 2 * shown["gamma"], "no_price": -shown.half * total}


def new_prediction(shown):
    weight = -shown["G"] / (shown["H"] + shown["lambda"])
    return {"right": shown["p"] + shown["eta"] * weight, "no_eta": shown["p"] + weight}


def prune(shown):
    notes = {node.path: node.faces[0].note for node in shown.pictures[0].nodes}
    least = shown["gamma"] if shown.half == 1 else 0

    def leaves(path):
        if path + "L" not in notes:
            return 1
        below = leaves(path + "L") + leaves(path + "R")
        return 1 if below == 2 and number(notes[path].split()[-1]) < least else below

    return {"right": leaves("")}


def route(shown):
    nodes, path = {node.path: node for node in shown.pictures[0].nodes}, ""
    while path + "L" in nodes:
        left = nodes[path + "L"]
        by_talent = nodes[path].faces[0].title == "talented?"
        goes_left = left.edge == shown.scene.values["talented"] if by_talent else left.takes_missing
        path += "L" if goes_left else "R"
    return {"right": [choice.split()[0] for choice in shown.question.choices].index(path)}


def place_split(shown):
    columns = shown.scene.cursor.columns
    sums = zip(*(map(number, columns[name]) for name in ("GL", "HL", "GR", "HR")), strict=True)
    scores = [gl**2 / (hl + 1) + gr**2 / (hr + 1) for gl, hl, gr, hr in sums]
    return {"right": scores.index(max(scores)), "wrong": shown.scene.cursor.start}


def stopping(shown):
    losses, best = shown.column("held-out"), 1
    for tree in range(1, len(losses)):
        best = tree if losses[tree] < losses[best] else best
        if tree - best == shown["patience"]:
            return {"right": tree, "best_round": best}
    raise AssertionError("It never stops.")


SOLVERS = {
    "add_trees": lambda s: {"right": s["start"] + s["first"] + s["second"]},
    "residual": lambda s: {"right": s["y"] - s["p"] - s["leaf"]},
    "gradient": lambda s: {"right": s["p"] - s["y"], "g_half": 2 * (s["p"] - s["y"])},
    "newton": lambda s: {"right": -s["g"] / s["h"], "no_h": -s["g"]},
    "weight": lambda s: {"right": -sum(s.members("g")) / (len(s.members("g")) + s["lambda"])},
    "probability": lambda s: {"right": 1 / (1 + math.exp(-s["m"]))},
    "logistic_gradient": lambda s: {"right": s["p"] - s["y"], "g_sign": s["y"] - s["p"]},
    "cover": lambda s: {
        "right": sum(round(p * (1 - p), 2) for p in s.column("p")),
        "rows_for_h": 4,
    },
    "softmax_h": lambda s: {"right": 2 * s["p"] * (1 - s["p"])},
    "subtract": lambda s: {"right": s["parent"] - s["left"], "added": s["parent"] + s["left"]},
    "quantile": lambda s: {
        "right": min(range(5), key=lambda at: abs(sum(s.column("h")[: at + 2]) - s["H"] / 2))
    },
    "recall": lambda s: {"right": round(100 * s["found"] / (s["found"] + s["missed"]))},
} | {
    solver.__name__: solver
    for solver in (
        *(gain, logistic_gain, missing_gain, direction, logistic_weight, loss, penalty),
        *(structure, new_prediction, prune, route, place_split, stopping),
    )
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_hand_calculation_gets_its_verdict_in_every_variant(kind):
    tables = set()
    for variant in range(VARIANTS):
        shown = Shown(kind, variant, NOTATIONS[variant % 2])
        for verdict, answer in SOLVERS[kind](shown).items():
            assert shown.verdict(answer) == verdict, (variant, answer)
        right = SOLVERS[kind](shown)["right"]
        assert shown.verdict(float(f"{right:.3g}")) == "right"
        assert shown.verdict(right + max(0.05, abs(right) / 30)) != "right"
        scene, question = shown.scene, shown.question
        prose = [scene.sentence, scene.gloss, question.solution, scene.notes[0].answer]
        slots = {*TEXT_SLOT.findall(" ".join(prose)), *TEX_SLOT.findall(str(question.working))}
        assert all(prose) and slots <= {
            *scene.values,
            *(scene.cursor.columns if scene.cursor else ()),
        }
        tables.add(str([scene.values, [vars(one).get("nodes") for one in shown.pictures]]))
    assert len(tables) > VARIANTS / 3


def test_the_notation_changes_the_answer_but_not_the_table():
    library, paper = (exercise_of("gain", 3, notation) for notation in NOTATIONS)
    cells = [[column.cells for column in one.panels[0].columns] for one in (library, paper)]
    assert cells[0] == cells[1]
    assert paper.answer == pytest.approx(library.answer / 2 - number(paper.values["gamma"]))


def test_two_decimals_are_enough_and_one_is_told_so():
    shown = next(
        shown
        for shown in (Shown("weight", variant, "library") for variant in range(VARIANTS))
        if 3 < abs(shown["answer"]) < 10 and abs(round(shown["answer"], 1) - shown["answer"]) > 0.02
    )
    assert [shown.verdict(round(shown["answer"], digits)) for digits in (2, 1)] == ["right", "near"]
