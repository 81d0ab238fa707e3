"""The links under a step: asides, other steps of the course, and the other pages."""

from dataclasses import replace

from boostscope.problem import Problem
from boostscope.runs.position import Position
from boostscope.story.lessons.files import step_at
from boostscope.story.lessons.records import StepText
from boostscope.story.lessons.sources import link_in
from boostscope.story.playground.pairs import PAIRS
from boostscope.story.playground.sides import link_to
from boostscope.story.scene import Note, visit, why
from boostscope.wording import LANGUAGE, has_message, text


def further_reading(step: StepText, notation: str) -> list[Note]:
    page, _, query = step.page.partition("?")
    wanted = [f"notes.{name}.question" for name in step.asides]
    wanted += [f"page.names.{page}"] if page else []
    unknown = [key for key in wanted if not has_message(key)]
    if unknown := unknown + [step.pair] * (step.pair not in ("", *PAIRS)):
        raise Problem("lessons.problems.no_such_link", name=unknown[0])

    notes = [why(name) for name in step.asides]
    if step.see:
        number, seen = step_at(step.see, LANGUAGE.get(), notation)
        place = Position(number, step=seen.name).query
        notes.append(Note(text("lessons.links.lesson", number=number), place=place))
    if step.pair:
        runs = tuple(replace(run, notation=notation) for run in PAIRS[step.pair].runs)
        label = text("lessons.links.pair", pair=text(f"playground_pairs.{step.pair}.title"))
        notes.append(Note(label, request=visit("playground", link_to(runs).address)))
    if page:
        label = text("lessons.links.page", page=text(f"page.names.{page}"))
        notes.append(Note(label, request=visit(page, f"{query}&notation={notation}")))
    # The walkthrough would give away the answer to a question.
    if step.show and not step.answer:
        link = link_in(step.show, notation)
        query = f"{link.address}&{link.position.query}"
        notes.append(Note(text("lessons.links.walkthrough"), request=visit("walkthrough", query)))
    return notes
