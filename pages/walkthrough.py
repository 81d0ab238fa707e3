"""The walkthrough: the settings in a bar, and the player under them."""

import streamlit as st

from boostscope import engine
from boostscope.pages import address
from boostscope.pages.player_component import reported_place, show_player
from boostscope.pages.settings_bar import settings_bar
from boostscope.runs.links import Link
from boostscope.runs.position import Focus
from boostscope.runs.settings import MOST_PAGE_ROUNDS
from boostscope.story.batches import batch_at
from boostscope.story.chapter import chapter_at
from boostscope.wording import text


def walkthrough() -> None:
    # The notice has a place of its own: anything inserted above the player would remount it.
    notice = st.empty()
    if not engine.is_compiled():
        notice.info(text("page.compiling"))

    link = address.current_link()
    if address.is_newly_opened():
        mention_faults(link)
    report = reported_place()
    position = report.position if report and report.run.table is link.run.table else link.position
    batch = batch_at(link.run, position, Focus(), alone=True)

    notice.empty()
    settings_bar(link.run)
    show_player(batch, address.take_messages(), on_one_more=add_round)


def mention_faults(link: Link) -> None:
    for problem in link.problems:
        address.tell(text("problems.default_used", problem=problem))
    if not chapter_at(link.run, link.position).has(link.position):
        address.tell(text("problems.no_such_place", place=link.position.query))


def add_round() -> None:
    rounds = address.current_link().run.rounds
    address.change_settings({"rounds": min(rounds + 1, MOST_PAGE_ROUNDS)})
