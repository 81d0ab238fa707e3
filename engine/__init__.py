"""Gradient boosting that grows the trees XGBoost grows: arrays in, model out.

To read it, start with `gain.py` (the arithmetic), then `scan.py` (the best split of one feature),
`grower.py` (one tree) and `boosters.py` (one round).
"""

from boostscope.engine.candidates import Candidates
from boostscope.engine.compiling import is_compiled
from boostscope.engine.data import Data
from boostscope.engine.disk_data import DiskData
from boostscope.engine.gain import leaf_weight, node_score
from boostscope.engine.linear import LEAST_CURVATURE, LinearModel
from boostscope.engine.linear_replay import CoordinateStep, LinearReplay
from boostscope.engine.metrics import METRICS, evaluate, higher_is_better
from boostscope.engine.model import IMPORTANCES, Model
from boostscope.engine.nodes import Stop
from boostscope.engine.objectives import OBJECTIVES, metrics_for
from boostscope.engine.objectives.base import LEAST_H, Objective
from boostscope.engine.objectives.custom import CustomObjective
from boostscope.engine.objectives.ranking import QueryPairs
from boostscope.engine.ordering import stable_order
from boostscope.engine.overrule import Choices, HandLeaf, HandSplit
from boostscope.engine.params import SETTINGS, Params
from boostscope.engine.replay import Histogram, Replay
from boostscope.engine.round import Round
from boostscope.engine.sampling import Sample
from boostscope.engine.setting import Setting
from boostscope.engine.summary import QuantileSketch, Summary
from boostscope.engine.training import Training, train
from boostscope.engine.tree import Tree

__all__ = [
    "IMPORTANCES",
    "LEAST_CURVATURE",
    "LEAST_H",
    "METRICS",
    "OBJECTIVES",
    "SETTINGS",
    "Candidates",
    "Choices",
    "CoordinateStep",
    "CustomObjective",
    "Data",
    "DiskData",
    "HandLeaf",
    "HandSplit",
    "Histogram",
    "LinearModel",
    "LinearReplay",
    "Model",
    "Objective",
    "Params",
    "QuantileSketch",
    "QueryPairs",
    "Replay",
    "Round",
    "Sample",
    "Setting",
    "Stop",
    "Summary",
    "Training",
    "Tree",
    "evaluate",
    "higher_is_better",
    "is_compiled",
    "leaf_weight",
    "metrics_for",
    "node_score",
    "stable_order",
    "train",
]
