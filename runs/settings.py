"""The one table of settings: the engine's, and those that only a run has.

It drives the widgets, the links, the command line and validation.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from boostscope import engine
from boostscope.engine import Setting
from boostscope.engine.params import OTHER_SPELLINGS
from boostscope.problem import Problem


def is_generated(run: Any) -> bool:
    return run.table.generate is not None


# Each `applies` is given the run's values by name, and its table.
RUN_SETTINGS = [
    Setting("rounds", int, 10, low=1),
    Setting("early_stopping_rounds", int, 0, low=0, applies=lambda run: bool(run.table.held_out)),
    Setting("zeros_missing", bool, True, applies=lambda run: bool(run.table.has_doubtful_zeros)),
    Setting("sample_weights", str, "equal", choices=("equal", "table", "balanced")),
    Setting("loss_formula", str, "(y - m)^2 / 2", applies=lambda run: run.objective == "custom"),
    Setting("notation", str, "library", choices=("library", "paper")),
    Setting("size", int, 150, low=10, high=600, applies=is_generated),
    Setting("noise", float, 0.2, low=0, high=1, applies=is_generated),
    Setting("missing_share", float, 0.0, low=0, high=0.9, applies=is_generated),
]
# The library also drops trees under gbtree, and scales y = 1 under squared error. In a run, these
# settings wait until the booster or the objective that they are meant for is chosen.
WAITS_FOR = {
    "rate_drop": ("booster", "dart"),
    "one_drop": ("booster", "dart"),
    "scale_pos_weight": ("objective", "binary:logistic"),
}
SETTINGS = engine.SETTINGS | {setting.name: setting for setting in RUN_SETTINGS}

HEADLINE = ("max_depth", "eta", "reg_lambda", "gamma")
FOLDED = {
    "basics": (
        "rounds",
        "min_child_weight",
        "reg_alpha",
        "base_score",
        "zeros_missing",
        "size",
        "noise",
        "missing_share",
    ),
    "loss": (
        "objective",
        "loss_formula",
        "huber_slope",
        "max_delta_step",
        "sample_weights",
        "scale_pos_weight",
        "lambdarank_num_pair_per_sample",
        "lambdarank_score_normalization",
        "lambdarank_normalization",
    ),
    "method": ("tree_method", "max_bin", "proposal", "grow_policy", "max_leaves", "leaf_method"),
    "booster": ("booster", "rate_drop", "skip_drop", "one_drop", "sample_type", "normalize_type"),
    "sampling": ("subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode", "seed"),
    "watching": ("eval_metric", "early_stopping_rounds"),
}

# A link must not be able to ask a shared server for unbounded work.
MOST_PAGE_ROUNDS = 500
PAGE_LIMITS = {
    "rounds": MOST_PAGE_ROUNDS,
    "early_stopping_rounds": MOST_PAGE_ROUNDS,
    "max_depth": 12,
    "max_bin": 1024,
    "max_leaves": 4096,
    "seed": 2**31 - 1,
}
PAGE_SETTINGS = {
    name: replace(setting, high=PAGE_LIMITS[name]) if name in PAGE_LIMITS else setting
    for name, setting in SETTINGS.items()
    if name != "nthread"
}

AUTOMATIC = "auto"
SWITCH_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
RUN_SPELLINGS = OTHER_SPELLINGS | {"n_estimators": "rounds", "num_boost_round": "rounds"}


def withheld(values: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that are waiting, with the defaults that the engine gets in their place."""
    return {
        name: SETTINGS[name].default
        for name, (other, awaited) in WAITS_FOR.items()
        if values[other] != awaited
    }


def read_value(name: str, written: str, settings: Mapping[str, Setting]) -> dict[str, object]:
    """One typed setting as {its name: its checked value}. XGBoost's other names for it work too."""
    name = name.strip().lower()
    name = RUN_SPELLINGS.get(name, name)
    if name not in settings:
        raise Problem("problems.unknown_setting", name=name)
    setting, word = settings[name], written.strip().lower()
    value: object = word
    if word == AUTOMATIC and setting.default is None:
        value = None
    elif setting.kind is bool:
        value = SWITCH_WORDS.get(word, word)
    elif setting.kind is not str:
        value = number_or_text(word)
    return {name: setting.check(value)}


def number_or_text(word: str) -> float | str:
    """Text that is no number is left for the setting's own check to refuse."""
    for kind in (int, float):
        try:
            return kind(word)
        except ValueError:
            continue
    return word


def write_value(value: object) -> str:
    if value is None:
        return AUTOMATIC
    if isinstance(value, bool):
        return str(value).lower()
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
