"""Watch each posterior become the next prior."""

import streamlit as st

import pages
from core.scene.scene import Scene
from core.views.update.scene import update_scene
from pages.controls import actions, analysis, frame
from pages.controls.details import details
from pages.controls.inputs import switch
from pages.controls.sidebar import sidebar
from pages.host import address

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
