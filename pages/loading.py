"""Loads the engine and the pages after the server has begun to listen."""

from importlib import import_module
from threading import Lock

LOADING = Lock()


def load_product() -> None:
    """Every thread comes here before it imports any of them.

    Two threads that enter a package by different modules can each be handed half of it.
    """
    with LOADING:
        for module in ("pages.navigation", "pages.walkthrough", "story.walkthrough"):
            import_module(f"boostscope.{module}")
