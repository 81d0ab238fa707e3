"""Turns plain Python loops into machine code, and keeps that code between runs.

A kernel never allocates and never holds Python's lock: its caller hands it every array it needs,
and any number of threads may run kernels at once.
"""

import hashlib
import math
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# Rounds to float32. The library does so at fixed places, and its ties depend on them.
single = cast(Callable[[Any], float], np.float32)
# An index known not to be negative spares numba the test for Python's `array[-1]`.
unsigned: Callable[[Any], Any] = np.uintp
# Handed a bare number by another kernel, a kernel is compiled once more, for that very number.
any_int: Callable[[int], int] = int

USER_CACHE = platformdirs.user_cache_path("boostscope")
CACHES_KEPT = 16  # Every environment and every checkout has its own.
# Dividing by zero gives infinity, as in numpy, and arrays are passed without reference counts.
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def _fingerprint() -> str:
    """Numba notices a change only in a kernel's own file, so the folder is named by them all."""
    engine = Path(__file__).parent
    digest = hashlib.sha256(f"{engine} {sys.version} {numba.__version__}".encode())
    for source in sorted(engine.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def _open_cache() -> Path | None:
    """The folder for this version's machine code, or None if it cannot be written."""
    folder = USER_CACHE / "kernels" / _fingerprint()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        os.utime(folder)
    except OSError:
        return None
    with suppress(OSError):  # Another process may be tidying up too.
        by_last_use = sorted(folder.parent.iterdir(), key=lambda other: other.stat().st_mtime)
        for stale in by_last_use[:-CACHES_KEPT]:
            shutil.rmtree(stale, ignore_errors=True)
    return folder


CACHE = _open_cache()
_is_warm = False  # Once it is, the folder need not be searched again.


def _cached(function: Function, **options: str) -> Function:
    usual_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(CACHE or "")
    try:
        return cast(Function, numba.njit(function, cache=CACHE is not None, **OPTIONS, **options))
    finally:
        numba.config.CACHE_DIR = usual_folder


def kernel(function: Function) -> Function:
    """Compiles a function when it is first called, or loads it from the cache."""
    return _cached(function)


def pasted(function: Function) -> Function:
    """A kernel whose source other kernels copy in. With one caller, that compiles quicker."""
    return _cached(function, inline="always")


def inlined(function: Function) -> Function:
    """A part of a kernel: it is compiled into its callers, and Python must not call it."""
    part = numba.njit(function, forceinline=True, no_cpython_wrapper=True, **OPTIONS)
    return cast(Function, part)


def is_compiled() -> bool:
    """Whether the cache holds the exact method, so that a first tree needs no compiling."""
    global _is_warm
    _is_warm = _is_warm or (CACHE is not None and any(CACHE.glob("*/one_call.grow_exact-*.nbc")))
    return _is_warm


def aligned_empty(shape: tuple[int, ...], dtype: type) -> Array:
    """An array that begins on a cache line, where wide instructions read fastest."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.empty(size + 64, np.uint8)
    start = -room.ctypes.data % 64
    return room[start : start + size].view(dtype).reshape(shape)


def read_only(array: Array) -> Array:
    """A view that cannot be written. Numba compiles for writable arrays and these separately."""
    view = array.view()
    view.flags.writeable = False
    return view
