"""The component that hosts the player, and what it reports back."""

import hashlib
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
import streamlit.components.v1 as components

import core.animation
from core.animation.scene import Scene
from core.animation.wire import encode, with_header

from .inputs import acting
from .state import State

Handlers = Mapping[str, Callable[[Any], object]]

_FOLDERS = {
    "player": Path(core.animation.__file__).parent / "player",
    "plotly": Path(plotly.__file__).parent / "package_data",
}
_HOST = Path(__file__).with_name("host.js").read_text(encoding="utf-8")


@st.cache_resource(max_entries=1, show_spinner=False)
def _component() -> Callable[..., Any]:
    # Declaring a folder is what makes Streamlit serve it, under the app's own address.
    for name, folder in _FOLDERS.items():
        components.declare_component(name, path=folder)
    return st.components.v2.component("player", js=_HOST, isolate_styles=False)


def _handle_events(state: State, key: str, handlers: Handlers) -> None:
    log = st.session_state[key].get("log") or {}
    client = str(log.get("client"))
    for number, action, value in log.get("events", ()):
        if number > state.last_event.get(client, 0) and action in handlers:
            state.last_event[client] = number
            state.dragging = action in ("drag", "draw")
            acting(handlers[action], value)()


def encoded(state: State, name: str, key: Hashable, build: Callable[[], Scene]) -> tuple[bytes, str]:
    def compute() -> tuple[bytes, str]:
        with st.spinner("Updating…", show_time=True):
            content = encode(build())
        return content, hashlib.blake2b(content, digest_size=8).hexdigest()

    return state.memo(name, key, compute)


def play(
    state: State,
    scene: tuple[bytes, str],
    handlers: Handlers | None = None,
    key: str = "player",
    **settings: Any,
) -> None:
    """Without handlers the scene is on its own: it keeps its place to itself."""
    content, digest = scene
    # The step travels only when the page moves it; an unchanged message is not sent again.
    row = state.memo("row", state.moves, lambda: state.row) if handlers is not None else 0
    header = {
        "scene": digest,
        "token": state.moves * (handlers is not None),
        "row": row,
        "animate": state.animate,
        "actions": [],
    }
    known = (
        {}
        if handlers is None
        else {"step": lambda row: state.set(step=str(int(row) or "")), "settle": bool, **handlers}
    )
    _component()(
        key=key,
        data=with_header(header | settings) + content,
        on_log_change=acting(_handle_events, state, key, known),
    )
