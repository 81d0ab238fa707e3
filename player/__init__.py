"""The browser's part: ES modules and style sheets in `static/`, served as they are."""

from functools import cache
from hashlib import sha256
from pathlib import Path

STATIC_FOLDER = Path(__file__).parent / "static"


@cache
def static_version() -> str:
    """Changes with any file, so that a browser never mixes cached files of two releases."""
    files = sorted(path for path in STATIC_FOLDER.rglob("*") if path.is_file())
    return sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]
