"""The one table of settings: the engine's, and those that only a run has.

It drives the widgets, the links, the command line and validation.
"""

from collections.abc import Mapping
from dataclasses import replace

from boostscope import engine
from boostscope.engine import Setting
from boostscope.engine.params import OTHER_SPELLINGS
from boostscope.problem import Problem

SETTINGS: dict[str, Setting] = engine.SETTINGS | {
    setting.name: setting
    for setting in [
        Setting("rounds", int, 10, low=1),
        Setting("zeros_missing", bool, True),
        Setting("notation", str, "library", choices=("library", "paper")),
    ]
}

# A link must not be able to ask a shared server for unbounded work.
MOST_PAGE_ROUNDS = 500
PAGE_LIMITS = {"rounds": (1, MOST_PAGE_ROUNDS), "max_depth": (1, 12)}
HEADLINE = ("max_depth", "eta", "reg_lambda", "gamma")
FOLDED = ("rounds", "min_child_weight", "reg_alpha", "base_score", "zeros_missing")
PAGE_SETTINGS = {name: SETTINGS[name] for name in (*HEADLINE, *FOLDED, "notation")} | {
    name: replace(SETTINGS[name], low=low, high=high) for name, (low, high) in PAGE_LIMITS.items()
}

AUTOMATIC = "auto"
SWITCH_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
RUN_SPELLINGS = OTHER_SPELLINGS | {"n_estimators": "rounds", "num_boost_round": "rounds"}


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
