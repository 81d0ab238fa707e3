"""Ready-made comparisons. What to look for in each is in the message file, under its name."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from boostscope.datasets import built_in
from boostscope.runs.run import Run
from boostscope.story.playground.sides import OTHER, SHARED, setting_in_effect

Settings = Mapping[str, object]


@dataclass(frozen=True)
class Pair:
    shape: str
    a: Settings
    b: Settings
    both: Settings = field(default_factory=dict)

    @property
    def runs(self) -> tuple[Run, ...]:
        usual = Run.of(built_in(self.shape))
        return tuple(usual.changed({**self.both, **own}) for own in (self.a, self.b))


PAIRS = {
    "eta": Pair("wave", {"eta": 1.0}, {"eta": 0.1}, {"noise": 0.3, "size": 240}),
    "lambda": Pair("spikes", {"reg_lambda": 0.0}, {"reg_lambda": 30.0}, {"rounds": 30}),
    "gamma": Pair("steps", {"gamma": 0.0}, {"gamma": 1.0}, {"noise": 0.4, "size": 300}),
    "depth": Pair("xor", {"max_depth": 1}, {"max_depth": 4}),
    "sampling": Pair("moons", {}, {"subsample": 0.5}, {"noise": 0.4, "max_depth": 5}),
    "bins": Pair("circles", {}, {"tree_method": "hist", "max_bin": 6}),
    "order": Pair(
        "spiral",
        {"leaf_method": "line_search"},
        {},
        {"reg_lambda": 0.0, "min_child_weight": 0.0},
    ),
    "linear": Pair("moons", {}, {"booster": "gblinear"}),
    "dart": Pair("wave", {}, {"booster": "dart"}, {"noise": 0.4, "max_depth": 4}),
}


def trains_alike(run: Run, other: Run) -> bool:
    names = [name for name in (*OTHER.values(), *SHARED) if name != "notation"]
    return (run.table, run.edits) == (other.table, other.edits) and all(
        setting_in_effect(run, name) == setting_in_effect(other, name) for name in names
    )


def pair_name(runs: tuple[Run, ...]) -> str | None:
    """The pair that these runs are. After any change its advice may be false, so it is no more."""
    if len(runs) == 1:
        return None
    return next(
        (name for name, pair in PAIRS.items() if all(map(trains_alike, runs, pair.runs))), None
    )
