"""A visitor without a browser: Streamlit's own protocol, and the requests that the player makes."""

import json
import math
import time
from contextlib import asynccontextmanager
from urllib.parse import urlencode

import httpx
import orjson
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

# As in ahead.js.
STEPS_A_BLOCK, READING_REACH, HURRYING_REACH, HURRIED_SECONDS = 8, 2, 9, 0.5
SETTINGS = {
    "max_depth": [2, 3, 4],
    "eta": [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1],
    "reg_lambda": range(11),
    "gamma": range(6),
}


class Session:
    """One Streamlit connection. `elements` are those of the last rerun."""

    def __init__(self, socket):
        self.socket, self.query, self.page_hash, self.elements = socket, "", "", []

    async def rerun(self, page="", **widget):
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_name = self.query, page
        if widget:
            state.page_script_hash = self.page_hash
            state.widget_states.widgets.add(**widget)
        await self.socket.send(message.SerializeToString())
        self.elements = []
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv())
            kind = reply.WhichOneof("type")
            if kind == "page_info_changed":
                self.query = reply.page_info_changed.query_string
            elif kind == "navigation":
                self.page_hash = reply.navigation.page_script_hash
            elif kind == "delta" and reply.delta.HasField("new_element"):
                self.elements.append(reply.delta.new_element)
            elif kind == "script_finished" and reply.script_finished == reply.FINISHED_SUCCESSFULLY:
                break
        if faults := self.all_of("exception"):
            raise RuntimeError(faults[0].message)

    async def trigger(self, page, component, event, value):
        name = f"$$STREAMLIT_INTERNAL_KEY_{component.id}__events"
        events = json.dumps([{"event": event, "value": value}])
        await self.rerun(page, id=name, json_trigger_value=events)

    def all_of(self, kind):
        return [getattr(element, kind) for element in self.elements if element.HasField(kind)]

    def component(self, name):
        named = (one for one in self.all_of("bidi_component") if one.component_name.endswith(name))
        return next(named, None)


@asynccontextmanager
async def connected(server):
    # The server closes a connection after two idle minutes. Only a browser would then try again.
    limits = httpx.Limits(keepalive_expiry=100)
    async with httpx.AsyncClient(
        base_url=server, limits=limits, timeout=60, trust_env=False, verify=False
    ) as http:
        (await http.get("/")).raise_for_status()
        cookie = "; ".join(f"{name}={value}" for name, value in http.cookies.items())
        async with connect(
            f"{server.replace('http', 'ws')}/_stcore/stream",
            subprotocols=["streamlit"],
            additional_headers={"Cookie": cookie},
            max_size=None,
            proxy=None,
        ) as socket:
            yield http, Session(socket)


class Visitor:
    """Keeps what it has fetched and reads ahead, as the player does."""

    def __init__(self, http, session, chance):
        self.http, self.session, self.chance = http, session, chance

    async def open(self, page, query):
        self.page, self.session.query, self.was_stepping = page, query, False
        await self.session.rerun(page)
        batch = orjson.loads(self.session.component("host").bytes)["batch"]
        if "content" not in batch:
            self.link = batch["link"]
            batch = await self.fetch(batch["asked"])
        self.start_run(batch)
        await self.read_ahead()

    def start_run(self, batch):
        self.link, self.found = batch["link"], {}
        self.last_move = time.perf_counter()
        self.step = self.file(batch)

    def file(self, batch, known=None):
        content = batch["content"]
        chapter = content["chapter"] or known
        chapter["has_model"] = chapter.get("has_model") or content["model"] is not None
        for index in range(content["first"], content["first"] + len(content["scenes"])):
            self.found[chapter["steps"][index]["place"]] = chapter, index
        return chapter, batch["index"]

    async def fetch(self, place, **headers):
        address = f"/player/scenes/{self.page}?{self.link}&{place}&lang=en"
        return orjson.loads(
            (await self.http.get(address, headers=headers)).raise_for_status().content
        )

    async def load(self, place, ahead, known=None):
        headers = {"known": "model" if known["has_model"] else "outline"} if known else {}
        self.found[place] = self.file(await self.fetch(place, ahead=str(ahead), **headers), known)

    async def read_ahead(self, reach=READING_REACH, *, has_moved=False):
        chapter, index = self.step
        places, beyond = [step["place"] for step in chapter["steps"]], index + reach + 1
        if not has_moved:
            self.landing = chapter, beyond
        origin = self.landing[1] if self.landing[0] is chapter else 0
        end = origin + math.ceil((beyond - origin) / STEPS_A_BLOCK) * STEPS_A_BLOCK
        end += STEPS_A_BLOCK if self.was_stepping and not has_moved else 0
        self.was_stepping = has_moved
        wished = range(len(places))[max(0, index - 1) : end]
        while lacking := [at for at in wished if places[at] not in self.found]:
            await self.load(places[lacking[0]], lacking[-1] - lacking[0] + 1, chapter)
        following = beyond > len(places) and chapter["after"] and chapter["after"]["step"]
        for place in (following, index == 0 and chapter["before"]):
            if place and place not in self.found:
                await self.load(place, STEPS_A_BLOCK)

    async def next(self):
        """False at the end of the run."""
        chapter, index = self.step
        if index + 1 < len(chapter["steps"]):
            self.step = self.found[chapter["steps"][index + 1]["place"]]
        elif chapter["after"]:
            self.step = self.found[chapter["after"]["step"]]
        else:
            return False
        before, self.last_move = self.last_move, time.perf_counter()
        is_hurried = self.last_move - before < HURRIED_SECONDS
        await self.read_ahead(HURRYING_REACH if is_hurried else READING_REACH, has_moved=True)
        return True

    async def change_setting(self):
        """The seconds until the new step has arrived, if the page has settings in view."""
        if not self.session.component("headline"):
            return None
        name = self.chance.choice(list(SETTINGS))
        typed = urlencode({name: self.chance.choice(SETTINGS[name])})
        chapter, index = self.step
        place = chapter["steps"][index]["place"]
        began = time.perf_counter()
        answer = await self.fetch(place, typed=typed)
        seconds = time.perf_counter() - began
        self.start_run(answer["batch"])
        if typed not in self.link:
            raise RuntimeError(f"{typed} was not taken: {answer['messages']}")
        await self.read_ahead()
        if answer["widgets_follow"]:
            self.session.query = f"{self.link}&{place}"
            await self.session.rerun(self.page)
        return seconds
