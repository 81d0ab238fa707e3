"""The browser's part: ES modules and style sheets in `static/`, served as they are."""

from functools import cache
from hashlib import sha256
from pathlib import Path

STATIC_FOLDER = Path(__file__).parent / "static"


@cache
def static_files() -> dict[str, bytes]:
    files = sorted(path for path in STATIC_FOLDER.rglob("*") if path.is_file())
    return {path.relative_to(STATIC_FOLDER).as_posix(): path.read_bytes() for path in files}


@cache
def static_version() -> str:
    """Changes with any file, so that a browser never mixes cached files of two releases."""
    return sha256(b"".join(static_files().values())).hexdigest()[:12]
