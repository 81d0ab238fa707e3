"""The player's own files, in a form that one HTML file can carry."""

import posixpath
import re
from base64 import b64encode
from functools import cache
from pathlib import Path

from boostscope.player import STATIC_FOLDER

IMPORT = re.compile(r'(?:(?<=from ")|(?<=import ")|(?<=import\("))\.[^"]+')
FONT_FACE = re.compile(r"@font-face\{([^}]*?)src:url\(([^)]+)\)[^}]*\}")
FONT_FOLDER = Path(__file__).parent / "fonts"
FONT_FILES = {
    "source-sans-3-latin-wght-normal.woff2": "U+0-36F,U+2000-22FF",
    "source-sans-3-greek-wght-normal.woff2": "U+370-3FF",
}


def source_of(name: str) -> str:
    return (STATIC_FOLDER / name).read_text(encoding="utf-8")


def data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def script_url(source: str) -> str:
    return data_url("text/javascript;charset=utf-8", source.encode())


@cache
def modules_of(name: str) -> dict[str, str]:
    """A module and all that it imports, as the entries of an import map.

    A `data:` address has no folder, so each relative import becomes a name in that map.
    """
    modules: dict[str, str] = {}
    waiting = [name]

    def mapped(relative: re.Match[str]) -> str:
        waiting.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), relative[0])))
        return waiting[-1]

    while waiting:
        if (name := waiting.pop()) not in modules:
            modules[name] = script_url(IMPORT.sub(mapped, source_of(name)))
    return modules


def with_font_inside(face: re.Match[str]) -> str:
    """KaTeX's sheet also names fonts that the player does not carry."""
    font = STATIC_FOLDER / "katex" / face[2]
    if not font.exists():
        return ""
    return f"@font-face{{{face[1]}src:url({data_url('font/woff2', font.read_bytes())})}}"


@cache
def styles() -> str:
    """Every sheet that the player has. Later ones win, so they go from general to particular."""
    names = [path.relative_to(STATIC_FOLDER).as_posix() for path in STATIC_FOLDER.rglob("*.css")]
    names.sort(
        key=lambda name: (not name.startswith("katex/"), name != "player.css", "/" in name, name)
    )
    return FONT_FACE.sub(with_font_inside, "\n".join(map(source_of, names)))


@cache
def page_font() -> str:
    """The app has its typeface from Streamlit. Other scripts fall back to the reader's own."""
    return "\n".join(
        f'@font-face{{font-family:"Source Sans 3";font-weight:200 900;unicode-range:{letters};'
        f"src:url({data_url('font/woff2', (FONT_FOLDER / name).read_bytes())})}}"
        for name, letters in FONT_FILES.items()
    )
