"""Any link, on any page and any table, opens a whole step or is refused in one line."""

from dataclasses import replace

import numpy as np

from boostscope.datasets import Column, Table, built_in
from boostscope.datasets.catalogue import LOADERS
from boostscope.datasets.table import FOR_NUMBERS, FOR_TWO_CLASSES, rows_from
from boostscope.exports.downloads import DOWNLOADS
from boostscope.problem import Problem
from boostscope.runs.links import FOCUS_PARTS, POSITION_PARTS, read_link
from boostscope.runs.position import Focus
from boostscope.runs.settings import PAGE_SETTINGS
from boostscope.runs.shelves import keep
from boostscope.story.books import BOOK_MODULES, book
from boostscope.story.playground.book import FIRST_SHAPE
from boostscope.wording import LANGUAGES, speaking
from support.fuzzing import check_wording, fuzz
from support.visits import wander

VISITOR = "fuzz"
NUMBERS = ["0", "1", "2", "3", "12", "0.5", "0.01", "1000", "1e30", "1e-30", "3e38", "1e-45", "-5"]
GARBAGE = [
    "",
    "1e999",
    "nan",
    "9" * 5000,
    "١٢",
    "²",
    "auto",
    "LR",
    "last",
    "\0",
    "a\nb",
    "a=b",
    ":",
]
OWN = {
    "compare": ["a", "b"],
    "case": ["A", "1", "2"],
    "values": ["0:1", "0:,1:1e30", "1:-3e38"],
    "sweep": ["eta:0.1:1:3", "max_depth:1:3:3,gamma:0:1e30:2", "eta:1:0:0"],
    "by": ["gain", "weight"],
}
FORMULAS = ["(y-m)^2", "(y-m)^4+m^2", "exp(m)-y*m", "cosh(m-y)", "m^2-log(m)", "m^2+sqrt(y-2)"]


def odd_table(chance):
    """Few rows, with columns that are constant, missing, huge or tiny."""
    count, random = chance.choice([1, 2, 3, 8, 40]), np.random.default_rng(chance.randrange(99))
    classes = chance.choice([(), (), ("a", "b"), ("a", "b", "c")])
    scales = [1, 1, 1, 0, 1e30, 1e-30, 6e37, 1e-44]

    def rows(count):
        cells = random.integers(-1, 5, (count, 3)) * 1.0 * np.array([*x_scales, y_scale])
        cells[:, :2][random.random((count, 2)) < gaps] = np.nan
        cells[:, 2] = random.integers(0, used, count) if classes or ranks else abs(cells[:, 2])
        weights = random.choice(weight_choices, count).astype(np.float32)
        queries = np.arange(count) // 3 if ranks else None
        return replace(rows_from(cells), weights=weights if not ranks else None, queries=queries)

    x_scales, y_scale = chance.choices(scales, k=2), chance.choice([*scales, 1e15])
    gaps, ranks = chance.choice([0, 0.3, 1]), not classes and chance.random() < 0.2
    used = chance.choice([1, len(classes) or 4, len(classes) or 4])
    weight_choices = chance.choice([[0, 1], [1e30], [1e-30], [1e-30, 1, 1e30]])
    objectives = {0: (*FOR_NUMBERS, "count:poisson"), 2: FOR_TWO_CLASSES, 3: ("multi:softprob",)}
    is_date = x_scales[0] == 1 and chance.random() < 0.5
    first = Column(
        "u", "u", time_unit=chance.choice("Dms") * is_date, time_origin="2024-01-01" * is_date
    )
    table = Table(
        *("", "odd", "", (first, Column("v", "v")), Column("y", "y", classes)),
        training=rows(count),
        objectives=("rank:ndcg", "rank:pairwise") if ranks else objectives[len(classes)],
        held_out=chance.choice([None, rows(1), rows(5)]),
    )
    return keep(VISITOR, table)


def value_for(name, table, chance):
    setting = PAGE_SETTINGS.get(name.removeprefix("other."))
    if chance.random() < 0.05:
        return chance.choice(GARBAGE)
    if not setting:
        return chance.choice(OWN.get(name, NUMBERS[:5]))
    own = {"objective": table.objectives, "loss_formula": FORMULAS, "rounds": NUMBERS[1:4]}
    usual = {bool: ["true", "false"], int: NUMBERS[:5], float: NUMBERS}.get(setting.kind)
    return chance.choice(own.get(setting.name) or setting.choices or usual)


def edit_for(table, chance):
    node = f"{chance.randint(1, 2)}:{chance.randint(1, 2)}:{chance.choice(['', 'L', 'R', 'RL'])}"
    row, column = chance.choice(table.training.names), chance.randint(0, len(table.features) + 1)
    value = chance.choice([*NUMBERS, ""])
    return chance.choice(
        [
            f"split:{node}:{column}:{value}:{chance.choice(['left', 'right'])}",
            f"stop:{node}",
            f"weight:{node}:{value}",
            f"cell:{row}:{column}:{value}",
            f"remove:{row}",
            "add" + f":{value}" * len(table.features) + ":1",
            chance.choice(GARBAGE),
        ]
    )


@fuzz(80)
def test_a_link_opens_or_is_refused(chance):
    page = chance.choice([*BOOK_MODULES, *["walkthrough"] * 5, "model", "model", "playground"])
    table = odd_table(chance) if chance.random() < 0.5 else built_in(chance.choice(list(LOADERS)))
    if page == "playground" and chance.random() < 0.3:
        table = built_in(FIRST_SHAPE)
    own = list(book(page).OWN_PARAMETERS)
    names = chance.sample(list(PAGE_SETTINGS), chance.choice([1, 4, 12]))
    names += chance.sample(["objective", "booster", "tree_method", "sample_weights"], 2)
    names += chance.sample([*POSITION_PARTS, *FOCUS_PARTS], 2)
    names += chance.sample(own, min(len(own), chance.choice([0, 0, 1, 3])))
    query = {"rounds": "3"} | {name: value_for(name, table, chance) for name in names}
    query["edits"] = ",".join(edit_for(table, chance) for _ in range(chance.choice([0, 0, 1, 4])))
    with speaking(chance.choice(LANGUAGES)):
        link = read_link(query | {"data": table.name}, own, VISITOR)
        for problem in link.problems:
            check_wording(problem)
        try:
            wander(page, link, chance)
            wander(page, replace(link, focus=Focus(view="edits")), chance, moves=1)
            assert DOWNLOADS[chance.choice(["run", "model", "script"])](link)
        except Problem as problem:
            check_wording(problem)
