"""A worksheet or its key as printable HTML. Every text is escaped on its way in."""

from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

from boostscope.runs.position import Focus
from boostscope.story.lessons.sheet import Sheet
from boostscope.story.lessons.sheet_questions import Task
from boostscope.story.lessons.sheet_working import Blanks
from boostscope.story.panels import Cells
from boostscope.story.pictures.grids import data_grid
from boostscope.wording import LANGUAGE, text

STYLE_SHEET = Path(__file__).with_name("sheet.css")


def tag(name: str, content: str, look: str = "") -> str:
    opening = f'{name} class="{look}"' if look else name
    return f"<{opening}>{escape(content)}</{name}>"


def table_of(columns: Sequence[Cells], shown: int) -> str:
    """The columns after the first `shown` are left blank."""
    labels = [escape(column.label) + tag("sub", column.subscript) for column in columns]
    heads = "".join(f"<th>{label}</th>" for label in labels)
    lines = [
        "".join(tag("td", cell if at < shown else "") for at, cell in enumerate(line))
        for line in zip(*(column.cells for column in columns), strict=True)
    ]
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f"<table><thead><tr>{heads}</tr></thead><tbody>{body}</tbody></table>"


def task_html(task: Task, *, is_key: bool) -> str:
    if is_key:
        parts = [
            table_of(part.columns, len(part.columns))
            if isinstance(part, Blanks)
            else tag("p", part)
            for part in task.working
        ]
    else:
        tables = [part for part in task.working if isinstance(part, Blanks)]
        parts = [table_of(table.columns, table.given) for table in tables if table.given]
        parts = parts or [tag("div", "", "room large" if tables else "room")]
    return f"<li>{tag('h2', task.question)}{''.join(parts)}</li>"


def rules_of(sheet: Sheet) -> list[str]:
    view = sheet.stump
    values = view.about_row(0)
    binary = [
        text("worksheet.sides", feature=column.name, left=column.categories[0])
        for column in view.table.features
        if len(column.categories) == 2
    ]
    return [
        text(f"worksheet.about_{'classes' if view.task.classifies else 'numbers'}", **values),
        text("worksheet.settings", **values) + text(f"worksheet.rule_{view.notation.name}"),
        " ".join([text("worksheet.conventions"), *binary]),
    ]


def sheet_html(sheet: Sheet, tasks: Mapping[str, Task], *, is_key: bool) -> str:
    """One element, which the style sheet in it can only affect from within."""
    view, total = sheet.stump, len(sheet.source.training)
    title = text("worksheet.key.title" if is_key else "worksheet.title", table=view.table.title)
    origin = text("worksheet.origin", variant=sheet.variant, rows=len(view.rows), total=total)
    data = data_grid(view, Focus()).columns
    rules = "".join(tag("p", rule) for rule in rules_of(sheet))
    parts = [
        tag("h1", title),
        tag("p", origin, "origin"),
        "" if is_key else tag("p", text("worksheet.name_and_date"), "name"),
        f"<section>{table_of(data, len(data))}<div>{rules}</div></section>",
        f"<ol>{''.join(task_html(task, is_key=is_key) for task in tasks.values())}</ol>",
        tag("p", view.table.about, "origin"),
    ]
    style = STYLE_SHEET.read_text(encoding="utf-8")
    return f'<article class="worksheet"><style>{style}</style>{"".join(parts)}</article>'


def sheet_file(sheet: Sheet, tasks: Mapping[str, Task], *, is_key: bool) -> bytes:
    title = text("worksheet.key.title" if is_key else "worksheet.title", table=sheet.source.title)
    return f"""<!doctype html>
<html lang="{LANGUAGE.get()}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{tag("title", title)}
<style>@page {{ margin: 15mm; }} @media print {{ button {{ display: none; }} }}</style>
<button onclick="print()">{escape(text("worksheet.print"))}</button>
{sheet_html(sheet, tasks, is_key=is_key)}
</html>
""".encode()
