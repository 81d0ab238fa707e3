"""Tells an upload's name from a built-in table's, without loading any table."""

UPLOAD_PREFIX = "file-"


def is_upload(name: str) -> bool:
    return name.startswith(UPLOAD_PREFIX)
