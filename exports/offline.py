"""The walkthrough as one HTML file, which opens from disk in the same player, offline."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template

import orjson

from boostscope.exports.binding import Binding
from boostscope.exports.inlining import (
    FONT_FOLDER,
    modules_of,
    page_font,
    script_url,
    source_of,
    styles,
)
from boostscope.runs.links import run_query
from boostscope.runs.memory import remembered
from boostscope.runs.run import Run
from boostscope.wording import LANGUAGE, text

HOST = "offline-host.js"


@remembered(lambda _, page: len(page))
def offline_file(run: Run) -> bytes:
    return page_of(Binding(run))


def extent(binding: Binding) -> str:
    last = binding.chapters[-1]
    if binding.has_every_step:
        return text("exports.file.every_step")
    return text("exports.file.cut", chapter=last.outline.title, step=last.step_count)


def reach_of_clicks(binding: Binding) -> str:
    count = binding.clickable_chapters
    if count == len(binding.chapters):
        return text("exports.file.all_clicks")
    if count == 0:
        return text("exports.file.few_clicks")
    return text("exports.file.some_clicks", chapter=binding.chapters[count - 1].outline.title)


def page_of(binding: Binding) -> bytes:
    title = binding.run.table.title
    query = run_query(binding.run)
    settings = ", ".join(f"{name} {value}" for name, value in query.items() if name != "data")
    about = [
        extent(binding),
        reach_of_clicks(binding),
        text("exports.file.fixed"),
        text("exports.file.rows"),
        text("exports.file.settings", settings=settings),
    ]
    no_step = text("exports.file.no_view") if binding.has_every_step else extent(binding)
    archive = binding.closed({"no_step": no_step, "no_view": text("exports.file.no_view")})
    words = {
        "title": text("exports.file.title", title=title),
        "heading": text("exports.file.heading", title=title, settings=settings),
        "about_label": text(f"exports.file.about_{'whole' if binding.has_every_step else 'part'}"),
        "page": "walkthrough",
    }
    return html_page(archive, words, about)


def html_page(archive: bytes, words: dict[str, str], about: list[str], host: str = HOST) -> bytes:
    import_map = orjson.dumps({"imports": modules_of(host)})
    words = words | {"language": LANGUAGE.get(), "opening": text("exports.file.opening")}
    page = Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8")).substitute(
        {name: escape(word) for name, word in words.items()},
        about="".join(f"<p>{escape(paragraph)}</p>" for paragraph in about),
        katex_licence=source_of("katex/LICENSE"),
        font_licence=(FONT_FOLDER / "LICENSE").read_text(encoding="utf-8").replace("--", ""),
        styles=page_font() + styles(),
        archive=b64encode(archive).decode(),
        katex=script_url(source_of("katex/katex.min.js")),
        import_map=import_map.decode(),
        map_hash=f"sha256-{b64encode(sha256(import_map).digest()).decode()}",
        start=script_url(f'import "{host}";'),
    )
    return page.encode()
