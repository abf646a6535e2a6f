"""Watch each posterior become the next prior."""

import streamlit as st

import pages
from core.animation.scene import Scene
from core.animation.update_scene import update_scene
from pages.widgets import actions, address, analysis, frame
from pages.widgets.details import details
from pages.widgets.inputs import switch
from pages.widgets.sidebar import sidebar

_VIEWS = {"": "Last posterior × this observation", "all": "First prior × all data so far"}
_INTERVALS = {"": "equal tails", "hdi": "highest density"}


def show() -> None:
    state = address.enter("update")
    with frame.toolbar():
        switch("What is multiplied", "view", state["view"], _VIEWS, state.setter("view"))
        st.space("stretch")
        frame.level_menu(state)
        frame.setting_menu(state, "Kind of interval", "interval", _INTERVALS, 160)

    def build() -> Scene:
        return update_scene(analysis.trajectory(state), analysis.view(state), actions.handle_count(state))

    settings = "view", "level", "interval"
    if frame.picture(state, settings, build, lambda: actions.controls(state) | {"sketch": actions.sketch(state)}):
        details(state)
    sidebar(state)
    address.write(state, ("view", "interval", "ask", "future"))


if __name__ == "__main__":
    pages.run()
