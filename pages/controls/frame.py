"""What the pages about one analysis share: a toolbar, any trouble with the input, and then the picture."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from core import InputError
from core.scene.scene import Scene

from ..host import player
from ..host.turns import TURNS
from . import analysis, problems
from .data_preview import data_preview
from .inputs import menu
from .state import State

_LEVELS = {"0.5": "50%", "0.8": "80%", "0.89": "89%", "0.9": "90%", "": "95%", "0.99": "99%"}


def toolbar() -> Any:
    return st.container(horizontal=True, vertical_alignment="center")


def setting_menu(state: State, label: str, name: str, titles: Mapping[str, str], width: int) -> None:
    """A link may hold a value that the menu does not offer."""
    offered = {**titles, state[name]: titles.get(state[name], state[name][:12])}
    menu(label, name, state[name], offered, state.setter(name), label_visibility="collapsed", width=width)


def level_menu(state: State) -> None:
    setting_menu(state, "Interval's level", "level", _LEVELS, 95)


@st.fragment
def _play(
    state: State, scene: Callable[[], player.Encoded], controls: Callable[[], dict[str, Any]], position: str
) -> None:
    """During a drag this alone runs again."""
    try:
        with TURNS.take():
            player.play(state, scene(), position=position, **controls())
    except InputError:
        if not state.dragging:
            raise
        state.dragging = False
        st.rerun()


def picture(
    state: State,
    settings: Sequence[str],
    build: Callable[[], Scene],
    controls: Callable[[], dict[str, Any]] = dict,
    position: str = "step",
    about_data: bool = True,
) -> bool:
    """Plays the scene, or says why there is none.

    `settings` name what the scene depends on besides the analysis, and `position` what holds the player's place.
    """

    def scene() -> player.Encoded:
        return player.encoded(state, "scene", analysis.key(state, *settings), build)

    notes, place = st.container(), st.container()
    try:
        with notes:
            if about_data:
                problems.data_notes(state)
            scene()
        with place:
            _play(state, scene, controls, position)
    except InputError as error:
        with notes:
            problems.explain(state, error)
            if about_data and state.source in ("Type", "Upload") and problems.is_about_data(state):
                data_preview(state)
        return False
    return True
