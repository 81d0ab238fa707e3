"""Adds to Streamlit's own HTML what must be there before its first element."""

import json
from pathlib import Path

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Sent as an element, it would arrive after the first widgets, and they would jump.
STYLE = b"<style>%s</style>" % Path(__file__).with_name("page.css").read_bytes()
MENUS = b'<script type="module">%s</script>' % Path(__file__).with_name("menus.js").read_bytes()
# With these, Streamlit would send the page compressed, or not at all.
UNWANTED = (b"accept-encoding", b"if-none-match", b"if-modified-since")


def server_address() -> bytes:
    """Untold, Streamlit first looks for its server under the page's own address."""
    path = json.dumps("/" + st.get_option("server.baseUrlPath").strip("/"))
    settings = f"{{ BACKEND_BASE_URL: location.origin + {path} }}"
    return f"<script>window.__streamlit = {settings}</script>".encode()


class PageShell:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or "text/html" not in Headers(scope=scope).get(
            "accept", ""
        ):
            await self.app(scope, receive, send)
            return
        is_page = False

        async def send_with_additions(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_html = headers.get("content-type", "").startswith("text/html")
                # A download is HTML too.
                if is_page := is_html and "content-disposition" not in headers:
                    del headers["content-length"]
            elif is_page and not message.get("more_body"):
                # At the end, the style wins over the rules that Streamlit adds to the head.
                message["body"] = message.get("body", b"") + STYLE + MENUS + server_address()
            await send(message)

        wanted = [header for header in scope["headers"] if header[0] not in UNWANTED]
        await self.app({**scope, "headers": wanted}, receive, send_with_additions)
