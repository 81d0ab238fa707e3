"""The points over the fit, and the key to them."""

import numpy as np

from boostscope.datasets import Table
from boostscope.runs.memory import about, remembered
from boostscope.story.cells import cells_of
from boostscope.story.panels import Axis, Boxes, Chart, Mark, Plot, coordinates
from boostscope.story.playground.fit import Fit
from boostscope.story.playground.panels import Action, Dots, PointKey, Surface
from boostscope.story.playground.plane import plane_around, points_of
from boostscope.wording import text


def framed_chart(title: str, x: Axis, y: Axis, *marks: Mark) -> Chart:
    """A chart with an unseen box over its plot, by which the player lays its own drawing on it."""
    frame = Boxes(x.domain[0], y.domain[0], x.domain[1], y.domain[1], role="frame")
    return Chart(title, x, [Plot(y, [frame, *marks])])


@remembered(about(a_row=200))
def dots_of(table: Table, unedited: Table) -> Dots:
    assert table.held_out
    plane, cells = plane_around(table, unedited), points_of(table)
    names = [*table.training.names, *table.held_out.names]
    captions = [
        [f"{column.name} {cell}" for cell in cells_of(column, values)]
        for column, values in zip([*table.features, table.target], cells.T, strict=True)
    ]
    return Dots(
        coordinates(plane.across.shares(cells[:, 0])),
        coordinates(plane.up.shares(cells[:, 1])),
        cells[:, -1].astype(np.uint8) if plane.has_classes else None,
        len(table.training),
        len(np.setdiff1d(table.training.names, unedited.training.names)),
        [
            text("playground.key.point", name=name, values=", ".join(row))
            for name, *row in zip(names, *captions, strict=True)
        ],
    )


def surface_panel(fit: Fit, side: str, title: str) -> Surface:
    plane = fit.plane
    return Surface(
        title,
        framed_chart(title, plane.across.axis, plane.up.axis),
        plane.strips,
        dots_of(plane.table, plane.unedited),
        edges=f"{{edges_{side}}}",
        cells=f"{{cells_{side}}}",
        dot_sizes=f"{{dot_sizes_{side}}}",
    )


def key_panel(fit: Fit) -> PointKey:
    kind = fit.plane.kind
    undo = [Action(text(f"playground.key.{name}"), f"do={name}") for name in ("undo", "clear")]
    return PointKey(
        invitation=text(f"playground.key.add_to_{kind}"),
        classes=fit.plane.table.target.categories,
        undo=undo[: len(fit.run.edits)],
        training=text("playground.key.training"),
        held_out=text("labels.held_out"),
        shading=text(f"playground.key.{kind}"),
    )
