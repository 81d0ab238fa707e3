"""The Streamlit entry: `streamlit run app.py`."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from pathlib import Path
from threading import Thread

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware

from boostscope.pages.components import preload_player
from boostscope.pages.loading import load_product
from boostscope.pages.page_shell import PageShell
from boostscope.pages.routes import ScenesFirst, player_routes
from boostscope.pages.visitor import VisitorCookie

ICON = (Path(__file__).parent / "pages" / "icon.svg").read_text(encoding="utf-8")
# Starlette would write any upload above 1 MB to a temporary file. Streamlit limits their size.
MultiPartParser.spool_max_size = 2**40
# A step hands the interpreter over hundreds of times. While another thread reads a large workbook,
# each would cost the usual 5 ms.
sys.setswitchinterval(0.0002)


@st.fragment(run_every=timedelta(days=1))
def rerun_on_reconnecting() -> None:
    """A page with any timer reruns when its connection comes back.

    A restarted server would otherwise not know the widgets, and ignore the first one used.
    """


def main() -> None:
    st.set_page_config("Boostscope", page_icon=ICON, layout="wide")
    rerun_on_reconnecting()
    preload_player()
    load_product()
    from boostscope.pages.navigation import show_current_page

    show_current_page()


def prepare_first_screen() -> None:
    load_product()
    from boostscope.runs.links import read_link
    from boostscope.story.batches import batch_of
    from boostscope.story.walkthrough import open_chapter

    link = read_link({})
    batch_of(open_chapter(link), link)
    # The libraries' objects stay for good, so the garbage collector need not look at them again.
    gc.freeze()


@asynccontextmanager
async def warm_up(_: st.App) -> AsyncIterator[None]:
    """Loads the engine while the browser is still loading Streamlit."""
    Thread(target=prepare_first_screen, daemon=True).start()
    yield


middleware = [Middleware(ScenesFirst), Middleware(VisitorCookie), Middleware(PageShell)]
app = st.App(main, routes=player_routes(), middleware=middleware, lifespan=warm_up)
