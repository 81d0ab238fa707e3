"""What the player fetches: its own files, and batches of scenes.

A run is fully described by its link, so a request for scenes needs no session and no rerun.
"""

import re
from asyncio import get_running_loop
from concurrent.futures import ThreadPoolExecutor
from mimetypes import MimeTypes

import streamlit as st
from isal import igzip
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Match, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from boostscope.pages.loading import load_product
from boostscope.pages.share_route import run_as_file
from boostscope.pages.visitor import visitor_in
from boostscope.player import static_files, static_version
from boostscope.problem import Problem
from boostscope.runs.upload_names import is_upload
from boostscope.wording import language_for, speaking

# Threads take turns at Python, so each more of them only slows the rest. Requests therefore queue
# in lanes, by whether they are for an upload and whether a learner is waiting: neither reading
# ahead nor a large table holds up the step that somebody else is looking at.
LANES = {
    (False, False): ThreadPoolExecutor(1),
    (False, True): ThreadPoolExecutor(4),
    (True, False): ThreadPoolExecutor(2),
    (True, True): ThreadPoolExecutor(4),
}
# Python's own list: the registry of Windows may call a script plain text.
KINDS_OF_FILE = MimeTypes()


def player_path() -> str:
    # Streamlit leaves extra routes at the server's root, whatever its own base path.
    parts = [st.get_option("server.baseUrlPath").strip("/"), "player"]
    return "/" + "/".join(filter(None, parts))


def static_path() -> str:
    return f"{player_path()}/{static_version()}"


async def scenes(request: Request) -> Response:
    brought = any(is_upload(value.strip().lower()) for value in request.query_params.values())
    lane = LANES[brought, "ahead" not in request.headers]
    return await get_running_loop().run_in_executor(lane, scenes_in_their_language, request)


def scenes_in_their_language(request: Request) -> Response:
    load_product()
    with speaking(language_for(request.query_params.get("lang"))):
        return scenes_for(request)


def scenes_for(request: Request) -> Response:
    from boostscope.pages.headline import answer_to
    from boostscope.runs.links import Link, read_link
    from boostscope.runs.shelves import AbsentFileError
    from boostscope.story.batches import batch_of
    from boostscope.story.books import BOOK_MODULES, book

    if (page := request.path_params["page"]) not in BOOK_MODULES:
        return Response(status_code=404)
    ahead, known = request.headers.get("ahead", "0"), request.headers.get("known", "")
    if not re.fullmatch("[0-9]{1,4}", ahead):
        return Response(status_code=400)

    def batch_for(link: Link) -> bytes:
        return batch_of(book(page).open_chapter(link), link, ahead=int(ahead), known=known)

    try:
        visitor = visitor_in(request.cookies)
        link = read_link(request.query_params, book(page).OWN_PARAMETERS, visitor)
        if link.problems:
            raise link.problems[0]
        typed = request.headers.get("typed")
        batch = answer_to(typed, link, batch_for) if typed else batch_for(link)
    except Problem as problem:
        status = 410 if isinstance(problem, AbsentFileError) else 400
        return PlainTextResponse(str(problem), status, {"X-Content-Type-Options": "nosniff"})
    # Scenes may show a visitor's own rows, so no proxy and no disk may keep them.
    return compressed(request, batch, "application/json", "no-store")


async def static_file(request: Request) -> Response:
    """From memory, because a class asks for sixty of them sixty times over."""
    if (name := request.path_params["name"]) not in static_files():
        return Response(status_code=404)
    kind = KINDS_OF_FILE.guess_type(name)[0] or "application/octet-stream"
    # The address changes with the files, so a browser may keep them for good.
    return compressed(request, static_files()[name], kind, "max-age=31536000, immutable")


def compressed(request: Request, content: bytes, kind: str, caching: str) -> Response:
    """Streamlit would compress it too, but several times as slowly."""
    headers = {"Cache-Control": caching, "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        content, headers["Content-Encoding"] = igzip.compress(content, 1), "gzip"
    return Response(content, headers=headers, media_type=kind)


def help_texts(request: Request) -> Response:
    load_product()
    from boostscope.story.help.glossary import help_content

    with speaking(language_for(request.query_params.get("lang"))):
        return Response(help_content(), media_type="application/json")


class ScenesFirst:
    """Answers the commonest request before Streamlit's own layers, none of which it needs."""

    def __init__(self, app: ASGIApp) -> None:
        self.app, self.route = app, Route(f"{player_path()}/scenes/{{page}}", scenes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        match, found = self.route.matches(scope)
        if match is Match.FULL:
            await self.route.handle({**scope, **found}, receive, send)
        else:
            await self.app(scope, receive, send)


def player_routes() -> list[BaseRoute]:
    return [
        Route(f"{player_path()}/files/{{kind}}", run_as_file),
        Route(f"{player_path()}/help", help_texts),
        Route(f"{static_path()}/{{name:path}}", static_file),
    ]
