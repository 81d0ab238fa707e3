"""How two measurements compare, in words and figures."""

from boostscope.experiments.systems.outcome import Outcome, Verdict, compare
from boostscope.story.hood.charts import rounded
from boostscope.wording import text


def remark(verdict: Verdict, ours: float, theirs: float, kind: str = "time") -> str:
    ratio = max(ours, theirs) / min(ours, theirs)
    return text(
        f"hood.{kind}.{verdict}", ratio=f"{ratio:,.{2 if ratio < 2 else 1 if ratio < 20 else 0}f}"
    )


def remark_on(outcome: Outcome, side: str, other: str, at: float, kind: str = "time") -> str:
    medians = outcome.median(side, at), outcome.median(other, at)
    return remark(outcome.verdict(side, other, at), *medians, kind)


def ratio_values(off: float, on: float) -> dict[str, str]:
    # A comma between thousands would read as a list in a formula.
    numbers = {"off": off, "on": on, "ratio": off / on}
    return {name: rounded(number).replace(",", "") for name, number in numbers.items()}


def listed(points: list[int]) -> str:
    return text("hood.separator").join(f"{point:,}" for point in points)


def against_point(outcome: Outcome, base: int) -> dict[int, Verdict]:
    points = [at for at in outcome.experiment.points if at != base]
    return {at: compare(outcome.values("on", at), outcome.values("on", base)) for at in points}


def point_remarks(outcome: Outcome, base: int) -> dict[tuple[str, float], str]:
    return {
        ("on", at): remark(verdict, outcome.median("on", at), outcome.median("on", base))
        for at, verdict in against_point(outcome, base).items()
    }


def against_memory(outcome: Outcome, kind: str) -> dict[tuple[str, float], str]:
    sides = outcome.experiment.sides[1:]
    return {(side, 0): remark_on(outcome, side, "memory", 0, kind) for side in sides}
