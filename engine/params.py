"""The settings of a run, under XGBoost's names and with its defaults."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from boostscope.engine.metrics import METRICS, check_metric
from boostscope.engine.objectives import OBJECTIVES, metrics_for
from boostscope.engine.setting import Setting
from boostscope.problem import Problem

Test = Callable[[Any], bool]
OTHER_SPELLINGS = {
    "learning_rate": "eta",
    "lambda": "reg_lambda",
    "alpha": "reg_alpha",
    "min_split_loss": "gamma",
    "random_state": "seed",
    "n_jobs": "nthread",
}


def _grows_trees(params: Any) -> bool:
    return bool(params.booster != "gblinear")


def _bins(params: Any) -> bool:
    return _grows_trees(params) and params.tree_method != "exact"


def _proposes(params: Any) -> bool:
    return _grows_trees(params) and params.tree_method == "approx"


def _drops(params: Any) -> bool:
    """The library drops trees under gbtree too, if it is asked to."""
    is_asked = params.rate_drop > 0 or params.one_drop
    return bool(params.booster == "dart" or (_grows_trees(params) and is_asked))


def _ranks(params: Any) -> bool:
    return bool(params.objective.startswith("rank:"))


def _draws(params: Any) -> bool:
    rates = params.subsample, params.colsample_bytree, params.colsample_bylevel
    return _drops(params) or (_grows_trees(params) and min(*rates, params.colsample_bynode) < 1)


def _under(*objectives: str) -> Test:
    return lambda params: params.objective in objectives


def _setting(kind: type, default: Any, **limits: Any) -> Any:
    return field(default=default, metadata={"kind": kind, **limits})


def _choice(*choices: str, **limits: Any) -> Any:
    """The first choice is the default."""
    return _setting(str, choices[0], choices=choices, **limits)


def _share(applies: Test) -> Any:
    return _setting(float, 1.0, low=0, low_open=True, high=1, applies=applies)


@dataclass(frozen=True, kw_only=True)
class Params:
    """Checked on creation. None stands for a default that depends on the other settings.

    `proposal` and `leaf_method` are Boostscope's own. A setting that does not apply (`max_bin`
    under exact) is ignored, as in the library.
    """

    objective: str = _choice(*OBJECTIVES)
    booster: str = _choice("gbtree", "dart", "gblinear")
    tree_method: str = _choice("hist", "exact", "approx", applies=_grows_trees)
    eta: float | None = _setting(float, None, low=0)
    max_depth: int = _setting(int, 6, low=0, applies=_grows_trees)
    reg_lambda: float | None = _setting(float, None, low=0)
    reg_alpha: float = _setting(float, 0.0, low=0)
    gamma: float = _setting(float, 0.0, low=0, applies=_grows_trees)
    min_child_weight: float = _setting(float, 1.0, low=0, applies=_grows_trees)
    max_delta_step: float | None = _setting(
        float, None, low=0, applies=lambda p: _grows_trees(p) or p.objective == "count:poisson"
    )
    base_score: float | None = _setting(float, None)
    leaf_method: str = _choice(
        "newton", "line_search", applies=lambda p: _grows_trees(p) and not _ranks(p)
    )

    max_bin: int = _setting(int, 256, low=2, high=65_535, applies=_bins)
    grow_policy: str = _choice("depthwise", "lossguide", applies=_bins)
    max_leaves: int = _setting(int, 0, low=0, applies=_bins)
    proposal: str = _choice("global", "local", applies=_proposes)

    subsample: float = _share(_grows_trees)
    colsample_bytree: float = _share(_grows_trees)
    colsample_bylevel: float = _share(_grows_trees)
    colsample_bynode: float = _share(_bins)
    seed: int = _setting(int, 0, low=0, high=2**63 - 1, applies=_draws)

    rate_drop: float = _setting(float, 0.0, low=0, high=1, applies=_grows_trees)
    skip_drop: float = _setting(float, 0.0, low=0, high=1, applies=_drops)
    one_drop: bool = _setting(bool, False, applies=_grows_trees)
    sample_type: str = _choice("uniform", "weighted", applies=_drops)
    normalize_type: str = _choice("tree", "forest", applies=_drops)

    num_class: int = _setting(int, 0, low=0, high=10_000, applies=_under("multi:softprob"))
    scale_pos_weight: float = _setting(
        float, 1.0, low=0, low_open=True, applies=_under("binary:logistic", "reg:squarederror")
    )
    huber_slope: float = _setting(
        float, 1.0, low=0, low_open=True, applies=_under("reg:pseudohubererror")
    )
    lambdarank_num_pair_per_sample: int = _setting(int, 32, low=1, high=2**31 - 1, applies=_ranks)
    lambdarank_normalization: bool = _setting(bool, True, applies=_ranks)
    lambdarank_score_normalization: bool = _setting(bool, True, applies=_ranks)

    eval_metric: str | None = _setting(str, None, choices=tuple(METRICS))
    nthread: int = _setting(int, 0, low=-1, high=1024)

    def __new__(cls, **values: Any) -> Self:
        for name in values.keys() - SETTINGS.keys():
            if name in OTHER_SPELLINGS:
                raise Problem("engine.other_spelling", name=name, ours=OTHER_SPELLINGS[name])
            raise Problem("engine.unknown_setting", name=name)
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for name, setting in SETTINGS.items():
            value = getattr(self, name)
            if value is not setting.default:
                object.__setattr__(self, name, setting.check(value))
        self._check_method()
        self._check_objective()

    def _check_method(self) -> None:
        if _grows_trees(self) and self.tree_method == "exact":
            if self.max_depth == 0:
                raise Problem("engine.exact_needs_depth")
            if self.colsample_bynode < 1:
                raise Problem("engine.exact_by_node")
        if self.leaf_method == "line_search" and not _grows_trees(self):
            raise Problem("engine.line_search_needs_trees")
        if self.leaf_method == "line_search" and _ranks(self):
            raise Problem("engine.line_search_needs_loss", objective=self.objective)

    def _check_objective(self) -> None:
        objective = self.objective
        if objective == "multi:softprob" and self.num_class < 2:
            raise Problem("engine.needs_classes", value=self.num_class)
        if objective != "multi:softprob" and self.num_class > 1:
            raise Problem("engine.needless_classes", value=self.num_class, objective=objective)
        if self.base_score is not None:
            OBJECTIVES[objective].base_scores.check(self.base_score)
        check_metric(self.eval_metric, objective, metrics_for(objective))

    def effective(self) -> "Params":
        """These settings with numbers for eta, reg_lambda and max_delta_step.

        A gbtree that drops trees becomes dart.
        """
        linear, classic = self.booster == "gblinear", self.leaf_method == "line_search"
        defaults: dict[str, Any] = {
            "eta": 0.5 if linear else 0.3,
            "reg_lambda": 0.0 if linear or classic else 1.0,
            "max_delta_step": 0.7 if self.objective == "count:poisson" and not classic else 0.0,
        }
        unset = {name: value for name, value in defaults.items() if getattr(self, name) is None}
        if self.booster == "gbtree" and _drops(self):
            unset["booster"] = "dart"
        return replace(self, **unset) if unset else self


SETTINGS: dict[str, Setting] = {
    entry.name: Setting(name=entry.name, default=entry.default, **entry.metadata)
    for entry in fields(Params)
}
