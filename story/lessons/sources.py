"""A step of the walkthrough, as a lesson's source of numbers and pictures."""

import re
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import TypeVar
from urllib.parse import parse_qsl

from boostscope.problem import Problem
from boostscope.runs.links import Link, read_link
from boostscope.story.panels import Chart, Grid, Linked, Panel, TreeDrawing
from boostscope.story.tree_view import ROOT, TreeView
from boostscope.story.walkthrough import chapter_at
from boostscope.wording import text

SLOT = re.compile(r"\{(\w+)\}")
Part = TypeVar("Part", bound=Linked)


def link_in(query: str, notation: str) -> Link:
    link = read_link({"notation": notation} | dict(parse_qsl(query)))
    if link.problems:
        raise link.problems[0]
    return link


class Source:
    def __init__(self, link: Link) -> None:
        self.link, self.run = link, link.run
        self.chapter = chapter_at(link.run, link.position)
        if not self.chapter.has(link.position):
            raise Problem("lessons.problems.no_such_step", step=link.position.query)
        self.index = self.chapter.locate(link.position)
        self.scene = self.chapter.scene(self.index, link.focus)
        self.view = self.chapter.view
        self.row = self.scene.spotlight.row or 0

    @property
    def tree_view(self) -> TreeView:
        if not isinstance(self.view, TreeView):
            raise Problem("engine.no_trees")
        return self.view

    @cached_property
    def node(self) -> int:
        path = self.chapter.steps[self.index].node
        return self.tree_view.paths.index(path) if path else ROOT

    @property
    def values(self) -> dict[str, str]:
        """The scene's values, with those of the candidate that its threshold starts on."""
        cursor = self.scene.cursor
        if not cursor:
            return dict(self.scene.values)
        return self.scene.values | {name: at[cursor.start] for name, at in cursor.columns.items()}

    def panel(self, number: int) -> Panel:
        """The scene's panel, counted from 1."""
        panels = self.chapter.panels(self.scene)
        if not 1 <= number <= len(panels):
            raise Problem("lessons.problems.no_such_panel", panel=number)
        panel = panels[number - 1]
        return as_it_stands(panel, self.index) if isinstance(panel, TreeDrawing) else inert(panel)

    def settled(self, panel: Panel) -> Panel:
        """One of its panels, for a step whose values and threshold are another source's."""
        if isinstance(panel, Chart):
            return replace(panel, draggable=False)
        if not isinstance(panel, Grid):
            return panel
        values = self.values
        footer = [
            replace(line, cells=[SLOT.sub(lambda slot: values[slot[1]], c) for c in line.cells])
            for line in panel.footer
        ]
        return replace(panel, footer=footer)


def as_it_stands(tree: TreeDrawing, index: int) -> TreeDrawing:
    """The tree with only the faces that it shows at one step of the walkthrough."""
    branches = []
    for branch in tree.nodes:
        faces = [face for face in branch.faces if face.since <= index]
        if faces and faces[-1].title:
            branches.append(replace(branch, faces=[replace(faces[-1], since=0, place="")]))
    return TreeDrawing(tree.title, branches)


def unlinked(part: Part) -> Part:
    part = copy(part)
    part.focus = part.place = part.request = None
    return part


def inert(panel: Panel) -> Panel:
    """A copy without the clicks, which ask for other views of the walkthrough."""
    panel = copy(panel)
    if isinstance(panel, Chart):
        panel.plots = [replace(plot, marks=list(map(unlinked, plot.marks))) for plot in panel.plots]
    elif isinstance(panel, Grid):
        if any(panel.focus or ()) and panel.row:
            panel.title = text("pictures.titles.rows")
        panel = replace(unlinked(panel), tabs=(), whole="")
    panel.tabs = ()
    return panel
