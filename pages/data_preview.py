"""How a table was read, as HTML."""

from collections.abc import Sequence
from html import escape

import numpy as np

from boostscope.datasets.reading import Field, Preview, Reading
from boostscope.datasets.reading.dates import DAY
from boostscope.datasets.reading.source import shortened
from boostscope.pages.markup import scrolling_region, tag
from boostscope.story.numbers import typeset
from boostscope.wording import text

ROWS_SHOWN, MOST_CELLS_SHOWN = 50, 8_000


def value_as_read(field: Field, value: float) -> str:
    if field.categories is not None:
        return shortened(field.categories[int(value)])
    if field.kind == "number":
        return typeset(f"{value:.12g}")
    day, _, time = str(np.datetime64(int(value), "s")).partition("T")
    time = time.removesuffix(":00")
    return time if field.is_time_of_day else f"{day} {time}" if value % DAY else day


def cell(field: Field, row: int, look: str) -> str:
    if np.isnan(value := field.values[row]):
        return tag("td", text("labels.missing"), f"{look} gap")
    return tag("td", escape(value_as_read(field, value)), look)


def preview_table(preview: Preview, result: Reading | None) -> str:
    parts = (
        {"target": result.target.field, "weight": result.weight, "query": result.query}
        if result
        else {}
    )
    roles = {field.name: role for role, field in parts.items() if field}
    looks = [f"{field.shown_kind} {roles.get(field.name, '')}" for field in preview.fields]

    def head(field: Field, look: str) -> str:
        facts = [text(f"data.kinds.{field.shown_kind}")]
        if role := roles.get(field.name):
            facts.insert(0, tag("b", text(f"data.roles.{role}")))
        gaps = field.missing + field.unreadable
        below = text("data.missing_count", count=gaps) if gaps else "&nbsp;"
        lines = (
            tag("span", escape(field.name)) + tag("small", " · ".join(facts)) + tag("small", below)
        )
        return tag("th", lines, look, scope="col")

    def line(row: int) -> str:
        cells = (cell(field, row, look) for field, look in zip(preview.fields, looks, strict=True))
        return tag("tr", tag("th", str(preview.lines[row]), scope="row") + "".join(cells))

    heads = tag("th", tag("small", text("data.line")), scope="col")
    heads += "".join(map(head, preview.fields, looks))
    count = min(len(preview.lines), ROWS_SHOWN, MOST_CELLS_SHOWN // len(preview.fields))
    table = tag("thead", tag("tr", heads)) + tag("tbody", "".join(map(line, range(count))))
    return scrolling_region(tag("table", table), "preview", text("data.first_rows"))


def note_list(notes: Sequence[object]) -> str:
    items = "".join(tag("li", escape(str(note))) for note in notes)
    return tag("ul", items, "notes", aria_label=text("data.notes"), tabindex="0")
