"""What will we see next?"""

from functools import partial

import streamlit as st

import pages
from core import update
from core.inference.prediction import STATISTICS
from core.scene.scene import Scene
from core.views.predict.check_scene import TITLES, check_scene
from core.views.predict.mixture_scenes import mixed_or_mixture_scene, mixture_scene
from core.views.predict.next_scenes import next_scene, surprise_scene
from pages.controls import actions, analysis, frame
from pages.controls.inputs import acting, bound, button, switch
from pages.controls.sidebar import sidebar
from pages.controls.state import State
from pages.host import address, player

_SHOWS = {
    "": "The next value",
    "mixture": "A predictive is a mixture",
    "surprise": "Surprise",
    "check": "Check the model",
}
_DRAWN_FROM = {"": "A normal with gamma precision", "prior": "Your prior", "posterior": "Your posterior"}
_OWN = ("show", "future", "draws", "log", "statistic")
_ASIDE = (
    "A **mixture** of normals is still a density: no single value has any probability. "
    "A **mixed** distribution has both kinds of mass. Here 40% of days have exactly no rain, and the rest spread out."
)


def _next(state: State) -> None:
    future = state["future"]
    likelihood = analysis.likelihood(state)
    # Rows with trials of their own leave no usual number for the next one.
    if not future and likelihood and "trials" in likelihood.columns:
        state.set(future="100")
    frame.picture(
        state,
        ("level", *_OWN),
        lambda: next_scene(analysis.trajectory(state), analysis.view(state), analysis.future(state)),
        lambda: actions.controls(state),
    )


def _mixture(state: State) -> None:
    def build() -> Scene:
        own = state["draws"] in ("prior", "posterior")
        trajectory = analysis.trajectory(state) if own else update("normal(mean=0)", "precision ~ gamma(2,2)")
        return mixture_scene(trajectory.at(trajectory.data.rows * (state["draws"] == "posterior")), bool(state["log"]))

    frame.picture(state, _OWN, build, position="frame", about_data=bool(state["draws"]))
    aside = st.expander("A mixture is not a mixed distribution", key="aside", on_change=acting(bool))
    if aside.open:
        with aside:
            st.markdown(_ASIDE)
            player.still(player.encoded(state, "aside", None, mixed_or_mixture_scene), "aside/picture")


def _surprise(state: State) -> None:
    frame.picture(state, ("show",), lambda: surprise_scene(analysis.trajectory(state)), lambda: actions.controls(state))


def _statistic(state: State) -> str:
    likelihood = analysis.likelihood(state)
    usual = {"yes or no": "mean", "categories": "zeros"}
    return state["statistic"] or usual.get(likelihood.family.kind if likelihood else "", "minimum")


def _check(state: State) -> None:
    frame.picture(state, _OWN, lambda: check_scene(analysis.trajectory(state), _statistic(state)), position="frame")


def _change_view(state: State, view: str) -> None:
    state.set(show=view, frame="")
    state.move(state.row)


def show() -> None:
    state = address.enter("predict")
    shown = state["show"] if state["show"] in _SHOWS else ""
    with frame.toolbar():
        switch("What to show", "show", shown, _SHOWS, partial(_change_view, state))
        st.space("stretch")
        if shown == "":
            hint = "Total over how many?"
            bound(
                st.text_input,
                "The total over how many more trials, or what exposure",
                "future",
                state["future"],
                state.setter("future"),
                placeholder=hint,
                label_visibility="collapsed",
                width=200,
                icon=":material/functions:",
            )
            frame.level_menu(state)
        elif shown == "mixture":
            frame.setting_menu(state, "Draw from", "draws", _DRAWN_FROM, 255)
            bound(st.toggle, "Log scale", "log", bool(state["log"]), lambda on: state.set(log="yes" * on))
        elif shown == "check":
            titles = {name: TITLES.get(name, name).capitalize() for name in STATISTICS}
            usual = {"": titles.pop(_statistic(state))} if not state["statistic"] else {}
            frame.setting_menu(state, "Statistic", "statistic", usual | titles, 200)
    {"": _next, "mixture": _mixture, "surprise": _surprise, "check": _check}[shown](state)
    if shown == "mixture" and state["draws"] not in ("prior", "posterior"):
        with st.sidebar:
            st.header("A ready example", anchor=False)
            st.markdown("Normal data with mean 0, and a gamma(2, 2) prior on their precision.")
            button("Use my own analysis", state.setter("draws"), "posterior")
    else:
        sidebar(state)
    address.write(state, (*_OWN, "frame"))


if __name__ == "__main__":
    pages.run()
