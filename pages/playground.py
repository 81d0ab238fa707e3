"""The playground: its bar, the player under it, and what a click in the player asks for."""

from dataclasses import replace

from boostscope.pages import address, navigation
from boostscope.pages.player_component import Request, show_player
from boostscope.pages.playground_bar import playground_bar
from boostscope.runs.links import Link, run_query
from boostscope.runs.run import Run
from boostscope.story.playground.book import on_a_shape
from boostscope.story.playground.plane import plane_of
from boostscope.story.playground.sides import SIDES, runs_of


def show() -> None:
    link = address.current_link()
    if (shown := on_a_shape(link)) is not link:
        address.write(shown)
        link = replace(shown, problems=link.problems)
    playground_bar(link)
    show_player(link, on_request)


def on_request(request: Request) -> None:
    match request:
        case {"do": "add", "across": across, "up": up, "class": class_index}:
            place = float(across), float(up), int(class_index)
            address.change(lambda link: replace(link, run=with_point(link.run, *place)))
        case {"do": "undo"}:
            address.change(lambda link: keeping_edits(link, len(link.run.edits) - 1))
        case {"do": "clear"}:
            address.change(lambda link: keeping_edits(link, 0))
        case {"do": "open", "side": side}:
            runs = dict(zip(SIDES, runs_of(address.current_link()), strict=False))
            tree = {name: request[name] for name in ("round", "class") if name in request}
            navigation.open_on_next_run("walkthrough", run_query(runs.get(side, runs["a"])) | tree)


def with_point(run: Run, across: float, up: float, class_index: int) -> Run:
    return run.edited(plane_of(run).point_at(across, up, class_index))


def keeping_edits(link: Link, count: int) -> Link:
    return replace(link, run=replace(link.run, edits=link.run.edits[:count]))
