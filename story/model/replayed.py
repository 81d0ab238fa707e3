"""The walkthrough beside an imported model: every step says whether its tree is the model's."""

from collections.abc import Hashable
from copy import copy
from dataclasses import replace

from boostscope.problem import Problem
from boostscope.runs.links import Link
from boostscope.runs.position import Focus, Position
from boostscope.story.chapter import Chapter, Outline
from boostscope.story.model.imported import ImportedSubject, imported_in
from boostscope.story.model.replay import differences, obstacle, reason
from boostscope.story.panels import Panel
from boostscope.story.scene import Note, Scene, visit
from boostscope.wording import text


class ReplayedChapter(Chapter):
    def __init__(self, chapter: Chapter, verdict: Note) -> None:
        super().__init__(chapter.run, chapter.round, chapter.class_number, chapter.steps)
        self.chapter, self.verdict = chapter, verdict

    @property
    def key(self) -> Hashable:
        return self.chapter.key, repr(self.verdict)

    @property
    def model_panel(self) -> Panel:
        return self.chapter.model_panel

    def outline(self) -> Outline:
        return self.chapter.outline()

    def row_paths(self, rows: list[int]) -> list[str]:
        return self.chapter.row_paths(rows)

    def scene(self, index: int, focus: Focus | None = None) -> Scene:
        scene = copy(self.chapter.scene(index, focus))
        # There is room for one line of notes.
        scene.notes = [self.verdict]
        return scene


def verdict_on(chapter: Chapter, link: Link, subject: ImportedSubject) -> Note:
    question = text("model_import.notes.cannot")
    if subject.misfit:
        return Note(question, text("model_import.notes.misfit"))
    if answer := obstacle(subject, link.run):
        return Note(question, answer)
    found = differences(subject, link.run)
    tree = (chapter.round - 1) * subject.whole.class_count + chapter.class_number - 1
    if not subject.is_linear and tree >= len(found):
        return Note(text("model_import.notes.beyond"), text("model_import.notes.beyond_answer"))
    if difference := found[0 if subject.is_linear else tree]:
        node = difference.path or text("labels.root")
        question = question if subject.is_linear else text("model_import.notes.differs", node=node)
        return Note(question, reason(difference))
    return Note(text("model_import.notes.same"), text("model_import.notes.same_answer"))


def beside_its_model(chapter: Chapter, link: Link) -> Chapter:
    """Without the model, as for another visitor, it is the plain walkthrough."""
    try:
        subject = imported_in(link)
    except Problem:
        return chapter
    back = visit("model", f"{link.address}&{Position(stage='replay').query}")
    leads = [(text("model_import.notes.back"), back)]
    return ReplayedChapter(chapter, replace(verdict_on(chapter, link, subject), leads=leads))
