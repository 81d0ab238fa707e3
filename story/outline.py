"""The outline of a walkthrough chapter: its stages, and the ways to the chapters around it."""

from dataclasses import replace
from itertools import groupby

from boostscope.runs.position import LAST, Position
from boostscope.runs.settings import MOST_PAGE_ROUNDS
from boostscope.story.chapter import Chapter, Jump, Outline
from boostscope.story.round_view import RoundView
from boostscope.wording import messages_in, text


def stage_jumps(chapter: Chapter, view: RoundView) -> list[Jump]:
    """The stages, numbered from 1. The start is not part of any round, and has no number."""
    names = [name for name, _ in groupby(step.stage for step in chapter.steps) if name != "start"]
    here = Position(chapter.round, chapter.class_number)
    labels = {name: text(f"labels.stages.{name}") for name in names}
    if view.task.ranks:
        labels["residuals"] = text("labels.stages.lists")
    return [
        Jump(text("labels.stages.start"), Position(stage="start").query, name="start"),
        *(
            Jump(
                f"{number} {labels[name]}",
                replace(here, stage=name).query,
                name=name,
            )
            for number, name in enumerate(names, start=1)
        ),
    ]


def class_jumps(chapter: Chapter, view: RoundView, stage: str) -> list[Jump]:
    names = view.table.target.categories if view.class_count > 1 else ()
    return [
        Jump(name, Position(chapter.round, number, stage).query, number == chapter.class_number)
        for number, name in enumerate(names, start=1)
    ]


def outline_of(chapter: Chapter, view: RoundView) -> Outline:
    steps = chapter.steps
    rounds, classes = view.round_count, view.class_count
    number = (chapter.round - 1) * classes + chapter.class_number - 1

    first_stage = next(step.stage for step in steps if step.stage != "start")
    has_stopped = view.training.stopped_early and rounds == view.training.rounds

    def nth(chapter_number: int, stage: str = "", step: str = "") -> str:
        round_index, class_index = divmod(chapter_number, classes)
        return Position(round_index + 1, class_index + 1, stage, step=step).query

    def opening(round_number: int) -> str:
        return Position(round_number, stage=first_stage).query

    after = {
        "step": nth(number + 1),
        "stage": nth(number + 1, first_stage, LAST),
        "tree": nth(number + 1, step=LAST),
    }
    return Outline(
        id=nth(number),
        round=chapter.round,
        class_number=chapter.class_number,
        title=text(f"labels.{view.unit}.chapter", number=chapter.round, total=rounds),
        steps=chapter.step_entries(),
        stages=stage_jumps(chapter, view),
        classes=class_jumps(chapter, view, first_stage),
        rounds=[Jump(str(n), opening(n), n == chapter.round) for n in range(1, rounds + 1)],
        before=nth(number - 1, step=LAST) if number else None,
        after=after if number + 1 < rounds * classes else None,
        one_more=opening(rounds + 1) if rounds < MOST_PAGE_ROUNDS and not has_stopped else None,
        labels=messages_in("player")
        | {name: text(f"labels.{view.unit}.{name}") for name in ("rounds", "one_more")},
        preamble=view.preamble,
    )
