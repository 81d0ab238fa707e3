"""What can be clicked in a scene, and which of that can work without a server."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from boostscope.story.panels import Chart, Form, Grid, Panel
from boostscope.story.scene import Action, Scene
from boostscope.wording import text

# A list of rows or candidates that is longer than this is not worth a scene for each.
MOST_CHOICES = 30
SLOT = re.compile(r"\{(\w+)\}")


def targets_of(action: Action, scene: Scene) -> list[str]:
    """The views that a button can ask for: one for each candidate, if it names the cursor's."""
    if not action.focus:
        return []
    columns = scene.cursor.columns if scene.cursor else {}
    varying = [name for name in SLOT.findall(action.focus) if name in columns]
    count = len(columns[varying[0]]) if varying else 1
    return [
        action.focus.format_map(scene.values | {name: columns[name][at] for name in varying})
        for at in range(count if count <= MOST_CHOICES else 0)
    ]


def needs_server(scene: Scene) -> bool:
    """A form changes the run, and a view is no use without its main button."""
    main = [action for action in scene.actions if action.is_main]
    return isinstance(scene.dialog, Form) or not all(targets_of(one, scene) for one in main)


def without_requests(scene: Scene, panels: Sequence[Panel]) -> Scene:
    """The scene with nothing that leads to another page or invites a change to the run."""
    return replace(
        scene,
        panels=[read_only(panel) for panel in panels],
        notes=[note for note in scene.notes if not (note.leads or note.request)],
        actions=[action for action in scene.actions if targets_of(action, scene)],
    )


def read_only(panel: Panel) -> Panel:
    if isinstance(panel, Grid) and panel.title == text("what_if.titles.editable"):
        return replace(panel, title=text("pictures.titles.data"), focus=None)
    return panel


def note_clicks(scene: Scene) -> list[str]:
    """The links under the formula, such as that to the candidates."""
    return [note.focus for note in scene.notes if note.focus]


def whole_tables(scene: Scene, panels: Sequence[Panel]) -> list[str]:
    grids = [panel for panel in [*panels, scene.dialog] if isinstance(panel, Grid)]
    return [grid.whole for grid in grids if grid.whole]


def all_clicks(scene: Scene, panels: Sequence[Panel]) -> Iterator[str]:
    yield from note_clicks(scene) + whole_tables(scene, panels)
    for panel in [*panels, *filter(None, [scene.dialog])]:
        yield from (tab.focus for tab in panel.tabs)
        marks = (
            [mark for plot in panel.plots for mark in plot.marks]
            if isinstance(panel, Chart)
            else [panel]
        )
        for mark in marks:
            if len(choices := getattr(mark, "focus", None) or ()) <= MOST_CHOICES:
                yield from filter(None, choices)
    for action in scene.actions:
        yield from targets_of(action, scene)
