"""The words and numbers around the pictures."""

from boostscope.runs.run import Run
from boostscope.runs.settings import HEADLINE, write_value
from boostscope.story.notation import scale_of
from boostscope.story.numbers import count_of, show, show_setting
from boostscope.story.playground.fit import Fit
from boostscope.story.playground.sides import differences, setting_in_effect, side_name
from boostscope.story.tasks import TASKS
from boostscope.wording import has_message, template, text

MOST_NAMED_DIFFERENCES = 3


def setting_caption(run: Run, name: str) -> str:
    """Such as "η 0.1", "hist" or "subsample 0.5"."""
    value = setting_in_effect(run, name)
    if has_message(key := f"playground.choices.{value}"):
        return text(key)
    if name == "objective":
        return text(f"settings.choices.{value}")
    label = text(f"settings.{name}.label") if name in HEADLINE else name
    if isinstance(value, float):
        return f"{label} {show_setting(value * (scale_of(run.notation) if name == 'gamma' else 1))}"
    return f"{label} {write_value(value)}"


def side_title(side: str, run: Run, other: Run) -> str:
    named = [setting_caption(run, name) for name in differences(run, other)]
    if len(named) > MOST_NAMED_DIFFERENCES:
        named[MOST_NAMED_DIFFERENCES:] = [text("labels.more")]
    settings = ", ".join(named) or text("playground.sides.alike")
    return text("playground.sides.title", side=side_name(side), settings=settings)


def facts_of(fit: Fit) -> dict[str, str]:
    """What the advice on a comparison may quote. None of it depends on the step."""
    training, held_out = fit.curves["training"], fit.curves["held_out"]
    return {
        "first_training": show(training[1]),
        "last_training": show(training[-1]),
        "last_held_out": show(held_out[-1]),
        "best_held_out": show(held_out[fit.best_round]),
        "best_round": str(fit.best_round),
        "best_trees": count_of("trees", fit.best_round),
        "leaves": count_of("leaves", fit.leaf_count),
        "thresholds": count_of("thresholds", sum(map(len, fit.thresholds))),
    }


def formula_of(fit: Fit, rounds: int) -> str:
    """The sum that the picture shows, with the link from margin to probability if there is one."""
    task = TASKS[fit.run.params.objective]
    kind = "classes" if fit.model.class_count > 1 else "log_odds" if task.has_link else "curve"
    booster = fit.run.params.booster
    added = template(f"playground.sum.{booster}") if rounds else ""
    return template(f"playground.formula.{kind}").replace("#added", added)
