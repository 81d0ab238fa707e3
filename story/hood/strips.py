"""Draws memory as strips of cells, one under another, with threads between them."""

from collections.abc import Iterable, Sequence

import numpy as np

from boostscope.story.panels import Axis, Boxes, Chart, Labels, Mark, Plot, Segments, Side

LANES, SLOTS = 6, 12
HALF_HEIGHT, GAP = 0.42, 0.05


class Strips:
    """Lanes count from the top, and may be fractions. A cell in slot i spans i to i + 1."""

    def __init__(self, title: str, caption: str = "") -> None:
        self.title, self.caption = title, caption
        self.marks: list[Mark] = []
        self.names: list[tuple[float, str]] = []

    def cells(
        self,
        lane: float,
        name: str,
        texts: Sequence[str],
        role: str | Sequence[str] = "muted",
        rows: Sequence[int] | None = None,
        slots: Iterable[float] | None = None,
        width: float = 1,
    ) -> None:
        left = width * np.arange(len(texts)) if slots is None else np.array(list(slots))
        middle = np.full(len(texts), float(lane))
        box = left + GAP, middle - HALF_HEIGHT, left + width - GAP, middle + HALF_HEIGHT
        self.marks.append(Boxes(*box, shape="soft", role=role, row=rows))
        inks = [role] * len(texts) if isinstance(role, str) else role
        inks = ["ink" if ink == "muted" else "muted" if ink == "faint" else ink for ink in inks]
        self.marks.append(Labels(left + width / 2, middle, texts, "on", role=inks))
        if name:
            self.names.append((lane, name))

    def threads(
        self,
        lanes: tuple[float, float],
        starts: Iterable[float],
        ends: Iterable[float],
        role: str | Sequence[str] = "faint",
        rows: Sequence[int] | None = None,
    ) -> None:
        """Arrows from cells of one lane to cells of a lane below."""
        x0, x1 = np.array(list(starts)) + 0.5, np.array(list(ends)) + 0.5
        y0, y1 = np.full(len(x0), lanes[0] + HALF_HEIGHT), np.full(len(x0), lanes[1] - HALF_HEIGHT)
        self.marks.append(Segments(x0, y0, x1, y1, shape="arrow", role=role, row=rows))

    def note(
        self, lane: float, at: float, words: str, role: str = "muted", side: Side = "on"
    ) -> None:
        self.marks.append(Labels([at], [lane], [words], side, role=role))

    def wall(self, at: float, top: float, bottom: float, role: str = "ink") -> None:
        """A line between two slots, across the lanes from `top` to `bottom`."""
        self.marks.append(Segments([at], [top - 0.55], [at], [bottom + 0.55], role=role))

    def groups(self, lanes: tuple[float, float], label_lane: float, names: Sequence[str]) -> None:
        """Parts some lanes into equal stretches, and names each."""
        width = SLOTS / len(names)
        for index, name in enumerate(names):
            self.note(label_lane, width * (index + 0.5), name)
            if index:
                self.wall(width * index, *lanes)

    def chart(self) -> Chart:
        lanes = Axis((LANES - 0.7, -0.5), self.names, grid=False)
        return Chart(self.title, Axis((0, SLOTS), []), [Plot(lanes, self.marks)], self.caption)
