"""The component that hosts the player, and what it reports back."""

import contextlib
import hashlib
import itertools
import time
from collections.abc import Callable, Hashable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import plotly
import streamlit as st
import streamlit.components.v1 as components
import streamlit.components.v2

from core.scene.scene import Scene
from core.scene.standalone import PLAYER_FOLDER
from core.scene.wire import encode, with_settings
from core.state.events import Inbox

from ..controls.inputs import acting
from ..controls.state import State

type Handlers = Mapping[str, Callable[[Any], object]]

_FOLDERS = {
    "player": PLAYER_FOLDER,
    "plotly": Path(plotly.__file__).parent / "package_data",
}
_TOKENS = itertools.count(1)
_HOST = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


class Encoded(NamedTuple):
    content: bytes
    digest: str
    seconds: float
    """How long it took to make, which paces a drag."""


@st.cache_resource(max_entries=1, show_spinner=False)
def _component() -> Callable[..., Any]:
    # Declaring a folder is what makes Streamlit serve it, under the app's own address.
    for name, folder in _FOLDERS.items():
        components.declare_component(name, path=folder)
    return streamlit.components.v2.component("player", js=_HOST, isolate_styles=False)


def _inbox() -> Inbox:
    inbox: Inbox = st.session_state.setdefault("inbox", Inbox())
    return inbox


def _handle_events(state: State, handlers: Handlers) -> None:
    state.touched = True
    for action, value in _inbox().take(st.session_state["player"].get("log") or {}):
        if action in handlers:
            state.dragging = action in ("drag", "draw", "move")
            acting(handlers[action], value, gesture=action if state.dragging else None)()
    if not state.dragging:
        st.rerun()


def encoded(state: State, name: str, key: Hashable, build: Callable[[], Scene]) -> Encoded:
    def compute() -> Encoded:
        start = time.monotonic()
        with contextlib.nullcontext() if state.dragging else st.spinner("Updating…", show_time=True):
            content = encode(build())
        return Encoded(content, hashlib.blake2b(content, digest_size=8).hexdigest(), time.monotonic() - start)

    return state.memo(name, key, compute)


def _mount(key: str, scene: Encoded, settings: Mapping[str, Any], on_events: Callable[[], None]) -> None:
    data = with_settings(scene.content, scene=scene.digest, cost=1000 * scene.seconds, **settings)
    _component()(key=key, data=data, on_log_change=on_events)


def still(scene: Encoded, key: str) -> None:
    _mount(key, scene, {}, acting(bool))


def layers(state: State) -> dict[str, Any]:
    return {"hidden": list(filter(None, state["hide"].split(","))), "guessing": bool(state["guess"])}


def play(
    state: State, scene: Encoded, position: str = "step", handlers: Handlers | None = None, **settings: Any
) -> None:
    """`position` names the setting that holds the player's place."""
    # The place travels only when the page moves it, so that an unchanged message is not sent again.
    fresh = state.memo("place", (state.moves, position), lambda: (next(_TOKENS), state.place(position), state.motion))
    state.motion, st.session_state["on show"] = "", scene.content

    def rest_at(row: float) -> None:
        state.set(**{position: str(int(row) or "")})

    def share(row: float) -> None:
        rest_at(row)
        st.session_state["sharing"] = st.session_state["page"], int(row)

    def show_layers(shown: Mapping[str, Any]) -> None:
        state.set(hide=",".join(map(str, shown["hidden"]))[:300], guess="yes" if shown["guessing"] else "")

    def resume(_: None) -> None:
        st.session_state["resumed"] = True

    known: Handlers = {
        "step": rest_at,
        "share": share,
        "layers": show_layers,
        "resume": resume,
        "settle": bool,
        **(handlers or {}),
    }
    place = dict(zip(("token", "row", "motion"), fresh, strict=True))
    _mount(
        "player",
        scene,
        place | settings | layers(state) | vars(_inbox()) | {"alone": state["player"] == "only"},
        partial(_handle_events, state, known),
    )
