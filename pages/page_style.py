"""Puts page.css into Streamlit's own HTML. Sent as an element, it would arrive after the first
widgets, and they would jump."""

from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

STYLE = b"<style>%s</style>" % Path(__file__).with_name("page.css").read_bytes()
# With these, Streamlit would send the page compressed, or not at all.
UNWANTED = (b"accept-encoding", b"if-none-match", b"if-modified-since")


class PageStyle:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or "text/html" not in Headers(scope=scope).get(
            "accept", ""
        ):
            await self.app(scope, receive, send)
            return
        is_page = False

        async def send_with_style(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_html = headers.get("content-type", "").startswith("text/html")
                # A download is HTML too.
                if is_page := is_html and "content-disposition" not in headers:
                    del headers["content-length"]
            elif is_page and not message.get("more_body"):
                # At the end, it wins over the rules that Streamlit adds to the head.
                message["body"] = message.get("body", b"") + STYLE
            await send(message)

        wanted = [header for header in scope["headers"] if header[0] not in UNWANTED]
        await self.app({**scope, "headers": wanted}, receive, send_with_style)
