"""Tells visitors apart by a random cookie, so that an upload stays with whoever brought it."""

import re
import secrets
from collections.abc import Mapping
from typing import TYPE_CHECKING

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

if TYPE_CHECKING:
    from boostscope.datasets import Table

COOKIE = "boostscope_visitor"


def visitor_in(cookies: Mapping[str, str]) -> str:
    name = cookies.get(COOKIE, "")
    return name if re.fullmatch("[0-9a-f]{32}", name) else ""


def current_visitor() -> str:
    return visitor_in(st.context.cookies)


class VisitorCookie:
    """Names a new visitor along with the page itself, before the page connects back."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_page = headers.get("content-type", "").startswith("text/html")
                # A page that the browser has kept from an earlier day is answered with 304.
                if is_page or message["status"] == 304:
                    cookie = f"{COOKIE}={secrets.token_hex(16)}; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", cookie)
            await send(message)

        is_new = scope["type"] == "http" and not visitor_in(HTTPConnection(scope).cookies)
        await self.app(scope, receive, send_with_cookie if is_new else send)


def keep(table: "Table") -> "Table":
    """Holds a table for this visitor only, and returns it under the name that links use."""
    # Imported here so that the server can listen while the tables are still loading.
    from boostscope.runs import shelves

    return shelves.keep(current_visitor(), table)
