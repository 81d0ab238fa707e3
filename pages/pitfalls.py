"""Why doesn't my number match? The player alone, since each example brings its own settings."""

from boostscope.pages import address
from boostscope.pages.player_component import show_player


def show() -> None:
    show_player(address.current_link(), lambda _: None)
