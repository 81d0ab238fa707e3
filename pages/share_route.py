"""Makes a run's files when they are asked for, in memory, for the visitor who asks."""

from dataclasses import replace

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from boostscope.pages.loading import load_product
from boostscope.pages.visitor import visitor_in
from boostscope.problem import Problem
from boostscope.wording import language_for, speaking

# A file may hold a visitor's own rows, so no proxy may keep it, and no browser may run it here.
HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
# A walkthrough takes seconds. When a whole class asks, they queue, and stepping stays quick.
FOR_WALKTHROUGHS, FOR_OTHERS = CapacityLimiter(1), CapacityLimiter(2)


async def run_as_file(request: Request) -> Response:
    is_slow = request.path_params["kind"] == "walkthrough"
    async with FOR_WALKTHROUGHS if is_slow else FOR_OTHERS:
        if await request.is_disconnected():
            return Response(status_code=204)
        return await to_thread.run_sync(response_to, request)


def response_to(request: Request) -> Response:
    load_product()
    from boostscope.exports.downloads import DOWNLOADS
    from boostscope.runs.links import read_link
    from boostscope.story.books import own_parameters

    if (kind := request.path_params["kind"]) not in DOWNLOADS:
        return Response(status_code=404)
    # The Model page has the same control, and its link says more than the files need.
    own = own_parameters("model")
    with speaking(language_for(request.query_params.get("lang"))):
        try:
            link = read_link(request.query_params, own, visitor_in(request.cookies))
            if link.problems:
                raise link.problems[0]
            content = DOWNLOADS[kind](replace(link, own={}))
        except Problem as problem:
            return PlainTextResponse(str(problem), 400, HEADERS)
    return Response(content, headers=HEADERS, media_type="application/octet-stream")
