"""When the integral has no closed form, sample and average."""

import contextlib

import streamlit as st

import pages
from core import InputError
from core.lessons.monte_carlo import SAMPLERS, Target
from core.lessons.plate import plate_diagram
from core.scene.scene import Scene
from core.views.lessons.monte_carlo_scenes import sampling_scene
from pages.controls import analysis, frame
from pages.controls.inputs import switch
from pages.controls.lesson import setting_number, try_buttons
from pages.controls.sidebar import sidebar
from pages.controls.state import ARRANGEMENT, SELECTION, State
from pages.host import address

_OWN = ("sampler", "size", "seed", "parameter")
_SIZES = {
    "0.03": "Tiny steps",
    "0.3": "Small steps",
    "": "Usual steps",
    "3": "Large steps",
    "10": "Very large steps",
    "30": "Huge steps",
}
_NORMAL = {"likelihood": "normal", "prior": "normal_gamma(0,1,2,2)", "data": "simulate(mean=2,sd=1,n=12,seed=1)"}
_GIBBS = {
    "Replace my analysis with a normal example": _NORMAL
    | dict.fromkeys((*SELECTION, *ARRANGEMENT), "")
    | {"sampler": "gibbs"}
}
_TRIES = {
    "Tiny steps never mix": {"sampler": "metropolis", "size": "0.03"},
    "A long leapfrog flies off": {"sampler": "hamiltonian", "size": "10"},
    "A narrow proposal misleads": {"sampler": "importance", "size": "0.03"},
}


def _sampler(state: State) -> str:
    return state["sampler"] or "metropolis"


def _scene(state: State) -> Scene:
    target = Target(analysis.trajectory(state))
    index = target.final.names.index(state["parameter"]) if state["parameter"] in target.final.names else 0
    size, seed = analysis.setting(state, "size", 1), analysis.whole_setting(state, "seed", 1)
    return sampling_scene(target, _sampler(state), size, seed, index)


def _introduction(state: State) -> None:
    st.header("Monte Carlo", anchor=False)
    st.markdown("Watch the histogram fill in under your own posterior.")
    try_buttons(state, _TRIES, width="stretch")


def show() -> None:
    state = address.enter("monte-carlo")
    names: tuple[str, ...] = ()
    with contextlib.suppress(InputError):
        names = analysis.trajectory(state).names
    with frame.toolbar():
        switch("Sampler", "sampler", _sampler(state), SAMPLERS, state.setter("sampler"))
        st.space("stretch")
        if len(names) == 2:
            frame.setting_menu(state, "Parameter", "parameter", {"": names[0], names[1]: names[1]}, 130)
        if _sampler(state) not in ("plain", "gibbs"):
            noun = "proposal" if _sampler(state) == "importance" else "steps"
            frame.setting_menu(
                state, "Step size", "size", {size: own.replace("steps", noun) for size, own in _SIZES.items()}, 190
            )
    if frame.picture(state, _OWN, lambda: _scene(state), position="frame"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.graphviz_chart(plate_diagram(analysis.trajectory(state)))
            st.markdown(
                "**The model as a graph.** Open circles are learnt, squares are known, "
                "and the shaded circle is observed. What is inside the plate repeats."
            )
    elif _sampler(state) == "gibbs":
        try_buttons(state, _GIBBS)
    with st.sidebar:
        _introduction(state)
        setting_number(state, "seed", "The sampler's seed")
    sidebar(state)
    address.write(state, (*_OWN, "frame"))


if __name__ == "__main__":
    pages.run()
