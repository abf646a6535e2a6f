"""A visitor without a browser: it speaks Streamlit's websocket protocol."""

import asyncio
import contextlib
import json
import time
from collections.abc import AsyncGenerator, Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl, urlencode

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.AutoRerun_pb2 import AutoRerun
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol


class PageError(Exception):
    """The page showed a traceback, or did not do what it should."""


class RefusalError(PageError):
    """The page explained what is wrong with its input."""


type Query = Mapping[str, str] | Sequence[tuple[str, str]]


class Viewer:
    def __init__(self, socket: ClientConnection, path: str, query: Query) -> None:
        self._socket, self._path, self._query, self._page = socket, path, urlencode(query), ""
        self._polled: AutoRerun | None = None
        self._cache: dict[str, Element] = {}
        self._elements: dict[tuple[int, ...], Element] = {}

    @property
    def query(self) -> Query:
        return parse_qsl(self._query, keep_blank_values=True)

    def elements(self, kind: str) -> list[Element]:
        """Those of the last run, in the page's order. `kind` is a field of Element, such as "button"."""
        return [element for _, element in sorted(self._elements.items()) if element.WhichOneof("type") == kind]

    async def idle(self, until: float) -> None:
        """Waits for a time on the wall clock, meanwhile rerunning any fragment that asked for it, as a browser does."""
        while self._polled and time.time() + self._polled.interval < until:
            await asyncio.sleep(self._polled.interval)
            await self.rerun(fragment=self._polled.fragment_id)
        await asyncio.sleep(until - time.time())

    async def rerun(self, *changed: WidgetState, fragment: str = "") -> None:
        """Runs the script to its end. The server keeps the values of the widgets that are left out."""
        request = BackMsg()
        state = request.rerun_script
        state.query_string, state.page_name, state.page_script_hash = self._query, self._path, self._page
        state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
        state.widget_states.widgets.extend(changed)
        state.cached_message_hashes.extend(self._cache)
        await self._socket.send(request.SerializeToString())
        await self.next_run()

    async def answer_as_a_new_browser(self) -> None:
        """Tells a page that asks what the browser has kept that it has kept nothing."""
        storage = self.elements("bidi_component")[0].bidi_component
        reply = {"question": json.loads(storage.json)["question"], "kept": ""}
        await self.rerun(WidgetState(id=storage.id, json_value=json.dumps({"reply": reply})))

    def component(self, key: str) -> tuple[str, dict[str, Any]]:
        """The id of one of the page's components, and the header of its data."""
        found = next(
            each.bidi_component
            for each in self.elements("bidi_component")
            if each.bidi_component.id.endswith(f"-{key}")
        )
        return found.id, json.loads(found.bytes[8 : 8 + int.from_bytes(found.bytes[:8], "little")])

    async def approach_a_slider(self, row: int) -> None:
        """Asks for the start of the prior's sweep, as the player does if there are any."""
        if not any(each.bidi_component.id.endswith("-sweeps") for each in self.elements("bidi_component")):
            return
        component, told = self.component("sweeps")
        control = next(name for name in told["sliders"] if "prior" in name)
        wish = {
            "control": control,
            "row": row,
            "token": time.time(),
            "identity": told["identity"],
            "near": "",
            "have": [],
        }
        assert self._polled
        await self.rerun(
            WidgetState(id=component, json_value=json.dumps({"wish": wish})), fragment=self._polled.fragment_id
        )

    async def rest_at(self, row: int) -> None:
        """Reports the step, as the player does when it stops."""
        component, told = self.component("player")
        log = {"client": str(time.time()), "session": told["session"], "events": [[1, "step", row]]}
        await self.rerun(WidgetState(id=component, json_value=json.dumps({"log": log})))

    async def next_run(self) -> None:
        """Reads until a run ends, whoever started it."""
        known, self._cache = self._cache, {}
        while True:
            message = ForwardMsg.FromString(await self._socket.recv(decode=False))
            if message.WhichOneof("type") != "script_finished":
                self._take(message, known)
            elif message.script_finished == ForwardMsg.FINISHED_WITH_COMPILE_ERROR:
                raise PageError("The script does not compile.")
            elif message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                break
        for element in self.elements("exception"):
            raise PageError(element.exception.message, self._query, *element.exception.stack_trace[-3:])
        for element in self.elements("alert"):
            if element.alert.format == Alert.ERROR:
                raise RefusalError(element.alert.body)

    def _take(self, message: ForwardMsg, known: Mapping[str, Element]) -> None:
        place = tuple(message.metadata.delta_path)
        match message.WhichOneof("type"):
            case "new_session" if not message.metadata.run.fragment_ids:
                self._elements.clear()
            case "auto_rerun":
                self._polled = message.auto_rerun
            case "navigation":
                self._page = message.navigation.page_script_hash
            case "page_info_changed":
                self._query = message.page_info_changed.query_string
            case "ref_hash" if message.ref_hash in known:
                self._elements[place] = self._cache[message.ref_hash] = known[message.ref_hash]
            case "delta" if message.delta.HasField("new_element"):
                self._elements[place] = message.delta.new_element
                # As in a browser, a large element that has not changed need not come again.
                if message.metadata.cacheable:
                    self._cache[message.hash] = message.delta.new_element


@contextlib.asynccontextmanager
async def viewing(address: str, path: str, query: Query) -> AsyncGenerator[Viewer]:
    """`address` is that of a server from `harness.serve`. The page is loaded before the viewer is handed over."""
    async with connect(
        f"{address.replace('http', 'ws', 1)}_stcore/stream",
        subprotocols=[Subprotocol("streamlit")],
        proxy=None,
        max_size=None,
        # Browsers send no pings, and wait for a busy server.
        ping_interval=None,
        open_timeout=None,
        close_timeout=1,
    ) as socket:
        viewer = Viewer(socket, path, query)
        await viewer.rerun()
        yield viewer
