"""The losses that boosting can lower, one file each."""

from boostscope.engine.objectives.absolute_error import AbsoluteError
from boostscope.engine.objectives.base import Objective
from boostscope.engine.objectives.custom import CustomObjective
from boostscope.engine.objectives.logistic import Logistic
from boostscope.engine.objectives.poisson import Poisson
from boostscope.engine.objectives.pseudo_huber import PseudoHuber
from boostscope.engine.objectives.ranking import Ndcg, Pairwise
from boostscope.engine.objectives.softmax import Softmax
from boostscope.engine.objectives.squared_error import SquaredError

OBJECTIVES: dict[str, type[Objective]] = {
    objective.name: objective
    for objective in (
        SquaredError,
        Logistic,
        Softmax,
        Poisson,
        PseudoHuber,
        AbsoluteError,
        Pairwise,
        Ndcg,
        CustomObjective,
    )
}


def metrics_for(objective: str | Objective) -> tuple[str, ...]:
    """The metrics that suit an objective, its default first."""
    return (OBJECTIVES[objective] if isinstance(objective, str) else objective).metrics
