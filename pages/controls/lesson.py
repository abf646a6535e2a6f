"""What the lessons share: views to switch between, a line on what to watch, and things to try."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import streamlit as st

from core import InputError
from core.families import Parameter
from core.notation import write
from core.scene.scene import Scene
from core.state.settings import VIEWPOINT

from ..host import address
from . import analysis, frame
from .inputs import button, number, show_refusal, slider_with_entry, switch
from .state import State

type Tries = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class View:
    title: str
    watch: str
    scene: Callable[[State], Scene]
    controls: Callable[[State], None]
    tries: Tries
    """Each button's words, and the settings that it makes."""
    tools: Callable[[State], None] | None = None
    """More for the toolbar."""


def _attempt(state: State, settings: Mapping[str, str]) -> None:
    state.set(**settings, frame="")
    if "data" in settings:
        state.source = address.source_of(settings["data"])
    state.move(0, "play")


def try_buttons(state: State, tries: Tries, **settings: object) -> None:
    for words, changes in tries.items():
        button(words, _attempt, state, changes, icon=":material/play_arrow:", **settings)


def setting_slider(state: State, name: str, parameter: Parameter, label: str) -> None:
    value = float(parameter.default)
    with contextlib.suppress(InputError):
        value = analysis.setting(state, name, value)
    slider_with_entry(
        parameter, f"lesson/{name}/{parameter.name}", value, lambda new: state.set(**{name: write(new)}), label
    )


def setting_number(state: State, name: str, label: str, step: int = 1) -> None:
    value = 1.0
    with contextlib.suppress(InputError):
        value = analysis.setting(state, name, value)
    number(label, f"lesson/{name}", value, lambda new: state.set(**{name: write(new)}), step)


def _change_view(state: State, name: str) -> None:
    state.set(show=name, frame="")
    state.move(0)


def show_lesson(state: State, title: str, views: Mapping[str, View], **controls: object) -> View:
    shown = state["show"] if state["show"] in views else next(iter(views))
    view = views[shown]
    # On a phone the sidebar starts closed.
    st.container(key="on-phones").markdown(f"**{title}.** {view.watch} Things to try are under ».")
    with frame.toolbar():
        if len(views) > 1:
            switch(
                "What to show",
                "lesson/show",
                shown,
                {name: own.title for name, own in views.items()},
                lambda name: _change_view(state, name),
            )
        else:
            st.markdown(f"**{view.title}**")
        if view.tools:
            st.space("stretch")
            view.tools(state)
    settings = sorted(state.values.keys() - set(VIEWPOINT))
    frame.picture(state, settings, lambda: view.scene(state), lambda: controls, "frame", about_data=False)
    with st.sidebar:
        st.header(title, anchor=False)
        st.markdown(view.watch)
        st.header("Try this", anchor=False)
        try_buttons(state, view.tries, width="stretch")
        st.header("Set up", anchor=False)
        view.controls(state)
    show_refusal()
    address.write_all(state)
    return view
