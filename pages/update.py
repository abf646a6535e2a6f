"""Watch each posterior become the next prior."""

from functools import partial

import streamlit as st

import pages
from core import InputError
from core.animation.update_scene import update_scene
from pages.widgets import actions, address, analysis, player, problems
from pages.widgets.data_preview import data_preview
from pages.widgets.details import details
from pages.widgets.inputs import menu, switch
from pages.widgets.sidebar import sidebar
from pages.widgets.state import State

_VIEWS = {"": "Last posterior × this observation", "all": "First prior × all data so far"}
_INTERVALS = {"": "equal tails", "hdi": "highest density"}
_LEVELS = {"0.5": "50%", "0.8": "80%", "0.89": "89%", "0.9": "90%", "": "95%", "0.99": "99%"}


def _toolbar(state: State) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        switch("What is multiplied", "view", state["view"], _VIEWS, state.setter("view"))
        st.space("stretch")
        levels = _LEVELS | {state["level"]: _LEVELS.get(state["level"], state["level"][:12])}
        menu(
            "Interval's level",
            "level",
            state["level"],
            levels,
            state.setter("level"),
            label_visibility="collapsed",
            width=95,
        )
        menu(
            "Kind of interval",
            "interval",
            state["interval"],
            _INTERVALS,
            state.setter("interval"),
            label_visibility="collapsed",
            width=160,
        )


def show() -> None:
    state = address.enter("update")
    top, notes, picture = st.container(), st.container(), st.container()
    try:
        with top:
            _toolbar(state)
        with notes:
            problems.data_notes(state)
            view = analysis.view(state)
            build = partial(update_scene, analysis.trajectory(state), view, actions.handle_count(state))
            scene = player.encoded(state, "scene", (analysis.key(state), view), build)
        with picture:
            player.play(
                state,
                scene,
                actions.handlers(state),
                actions=actions.buttons(state),
                sketch=actions.sketch(state),
            )
    except InputError as error:
        with notes:
            problems.explain(state, error)
            if state.source in ("Type", "Upload"):
                data_preview(state)
    else:
        details(state)
    sidebar(state)
    address.write(state, ("view", "interval", "ask", "future"))


if __name__ == "__main__":
    pages.run()
