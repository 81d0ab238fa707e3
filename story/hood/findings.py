"""What a finished experiment shows, whether or not that flatters the idea."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import cast

from boostscope.engine.workers import CORES
from boostscope.experiments.systems.outcome import Outcome, compare
from boostscope.experiments.systems.threads import Span
from boostscope.story.hood.charts import rounded
from boostscope.story.hood.remarks import (
    against_memory,
    against_point,
    listed,
    point_remarks,
    ratio_values,
    remark_on,
)
from boostscope.wording import text

# A loss does not jitter as a timing does, so a smaller difference counts.
LEAST_LOSS_RATIO = 1.01
# By whether the smallest blocks, and the largest, were clearly slower than the best.
BLOCK_GLOSSES = {
    (True, True): "gloss",
    (False, True): "gloss_small",
    (True, False): "gloss_large",
    (False, False): "gloss_flat",
}


@dataclass(frozen=True)
class Finding:
    """`sentence` and `gloss` name entries of the experiment's message table."""

    sentence: str
    values: dict[str, str]
    gloss: str = "gloss"
    # For the table, by side and point.
    remarks: dict[tuple[str, float], str] = field(default_factory=dict)


def on_and_off(outcome: Outcome, kind: str = "time") -> Finding:
    """Speaks of the last point, and names every point at which the idea did not pay."""
    points, sides = outcome.experiment.points, outcome.experiment.sides
    last = points[-1]
    unpaid = [at for at in points if outcome.verdict("on", "off", at) != "lower"]
    values = ratio_values(outcome.median("off", last), outcome.median("on", last))
    return Finding(
        "unpaid" if last in unpaid else "pays",
        values | {"at": f"{last:,}", "where": listed(unpaid)},
        "gloss_unpaid" if unpaid else "gloss",
        {
            (side, at): remark_on(outcome, side, "off", at, kind)
            for at in points
            for side in sides[1:]
        },
    )


def subtraction(outcome: Outcome) -> Finding:
    finding, last = on_and_off(outcome), outcome.experiment.points[-1]
    off, on = (cast(int, outcome.typical(side, last).detail) for side in ("off", "on"))
    rows_off, rows_on = (f"{count:,}".replace(",", "{,}") for count in (off, on))
    finding.values.update(saved=f"{1 - on / off:.0%}", rows_off=rows_off, rows_on=rows_on)
    return finding


def threads(outcome: Outcome) -> Finding:
    verdicts = against_point(outcome, 1)
    best = min(verdicts, key=lambda count: outcome.median("on", count))
    values = ratio_values(outcome.median("on", 1), outcome.median("on", best))
    sentence = "pays" if verdicts[best] == "lower" else "unpaid" if CORES > 1 else "one_core"
    values |= {"at": str(best), "cores": str(CORES)}
    return Finding(sentence, values, remarks=point_remarks(outcome, 1))


def spans_of(outcome: Outcome) -> list[Span]:
    """Those of the middle run on the most threads."""
    most = outcome.experiment.points[-1]
    return cast(list[Span], outcome.typical("on", most).detail) if outcome.is_complete else []


def timeline(outcome: Outcome) -> Finding:
    most, spans = outcome.experiment.points[-1], spans_of(outcome)
    whole, busy = outcome.typical("on", most).value, sum(span.end - span.start for span in spans)
    values = ratio_values(busy, whole) | {"at": str(most)}
    overlap = any(
        one.thread != other.thread and one.start <= other.start < one.end
        for one in spans
        for other in spans
    )
    return Finding("overlap" if overlap else "in_turn", values, remarks=point_remarks(outcome, 1))


def blocks(outcome: Outcome) -> Finding:
    points = outcome.experiment.points
    ranked = sorted(points, key=lambda at: outcome.median("on", at))
    best, worst = ranked[0], ranked[-1]
    values = ratio_values(outcome.median("on", worst), outcome.median("on", best))
    verdicts = against_point(outcome, best)
    small, large = (verdicts.get(end) == "higher" for end in (points[0], points[-1]))
    gloss = BLOCK_GLOSSES[small, large]
    sentence = "pays" if verdicts[worst] == "higher" else "unpaid"
    values |= {"at": f"{best:,}", "worst": f"{worst:,}"}
    return Finding(sentence, values, gloss, point_remarks(outcome, best))


def ranks(outcome: Outcome) -> Finding:
    last = outcome.experiment.points[-1]
    values = {side: rounded(max(outcome.values(side, last))) for side in outcome.experiment.sides}
    return Finding("pays", values | {"at": str(last), "count": str(outcome.experiment.total // 3)})


def candidates(outcome: Outcome) -> Finding:
    points = outcome.experiment.points
    verdicts = {
        (side, float(at)): compare(
            outcome.values(side, at), outcome.values("exact", at), LEAST_LOSS_RATIO
        )
        for side in ("global", "local")
        for at in points
    }

    def needs(side: str) -> str:
        """The fewest candidates from which on the side is no worse than the exact search."""
        worse = max((at for at in points if verdicts[side, at] == "higher"), default=0)
        return next((str(at) for at in points if at > worse), f"> {points[-1]}")

    values = {side: rounded(outcome.median(side, points[0])) for side in outcome.experiment.sides}
    values |= {f"{side}_needs": needs(side) for side in ("global", "local")}
    remarks = {line: text(f"hood.loss.{verdict}") for line, verdict in verdicts.items()}
    return Finding("pays", values | {"at": str(points[0])}, remarks=remarks)


def memory(outcome: Outcome) -> Finding:
    values = ratio_values(outcome.median("memory", 0), outcome.median("both", 0))
    for side in ("plain", "both"):
        values[f"{side}_files"] = rounded(cast(float, outcome.typical(side, 0).detail))
    sentence = "pays" if outcome.verdict("both", "memory", 0) == "lower" else "unpaid"
    return Finding(sentence, values, remarks=against_memory(outcome, "size"))


def streaming(outcome: Outcome) -> Finding:
    values = ratio_values(outcome.median("both", 0), outcome.median("memory", 0))
    verdicts = [outcome.verdict("compressed", "plain", 0), outcome.verdict("both", "compressed", 0)]
    values["compression"], values["prefetch"] = (text(f"hood.effect.{one}") for one in verdicts)
    gloss = "gloss" if verdicts == ["lower", "lower"] else "gloss_unpaid"
    return Finding("pays", values, gloss, against_memory(outcome, "time"))


FINDINGS: Mapping[str, Callable[[Outcome], Finding]] = {
    "sorting": on_and_off,
    "threads": threads,
    "timeline": timeline,
    "reads": on_and_off,
    "blocks": blocks,
    "sparsity": on_and_off,
    "ranks": ranks,
    "candidates": candidates,
    "bytes": lambda outcome: on_and_off(outcome, "size"),
    "subtraction": subtraction,
    "memory": memory,
    "streaming": streaming,
}
