"""The walkthrough: the settings in a bar, and the player under them."""

from dataclasses import replace

import streamlit as st

from boostscope.pages import address
from boostscope.pages.edit_requests import after_request
from boostscope.pages.player_component import Request, show_player
from boostscope.pages.settings_bar import settings_bar
from boostscope.runs.settings import MOST_PAGE_ROUNDS


def show() -> None:
    link = address.current_link()
    if not st.context.is_embedded:
        settings_bar(link.run)
    show_player(link, on_request)


def on_request(request: Request) -> None:
    if request.get("do") == "more":
        rounds = address.current_link().run.rounds
        address.change_settings({"rounds": min(rounds + 1, MOST_PAGE_ROUNDS)})
    else:
        address.change(lambda link: replace(link, run=after_request(link.run, request)))
