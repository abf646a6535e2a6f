"""The likelihood, the prior and the data: the same three controls on every page."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.assumptions.regression import Regression

from ..host import address
from . import analysis
from .data_controls import data_controls, retype
from .inputs import acting, bound, show_refusal
from .likelihood_controls import likelihood_controls
from .prior_controls import prior_controls
from .state import State

_LONGEST_SHOWN = 2_000


def _write_data(state: State, text: str) -> None:
    retype(state, text)
    state.source = address.source_of(text)


def _notation(state: State) -> None:
    drawer = st.expander("Notation", icon=":material/code:", key="notation", on_change=acting(bool))
    if not drawer.open:
        return
    with drawer:
        bound(st.text_input, "likelihood", "text/likelihood", state["likelihood"], state.setter("likelihood"))
        bound(st.text_input, "prior", "text/prior", state["prior"], state.setter("prior"))
        if state.source != "Upload" and "\n" not in state["data"] and len(state["data"]) < _LONGEST_SHOWN:
            bound(st.text_input, "data", "text/data", state["data"], partial(_write_data, state))


def sidebar(
    state: State,
    prior: Callable[[], None] | None = None,
    more_data: Callable[[], None] | None = None,
    model: Callable[[], None] | None = None,
) -> None:
    """A page may put its own controls in the likelihood's or the prior's place, or after the data's."""
    likelihood = analysis.likelihood(state)
    with st.sidebar:
        st.header("1 · Likelihood", anchor=False)
        (model or partial(likelihood_controls, state))()
        st.header("2 · Prior", anchor=False)
        with st.container(key="prior"):
            if prior:
                prior()
            elif likelihood and likelihood.names and not isinstance(likelihood, Regression):
                prior_controls(likelihood, state["prior"], state.setter("prior"))
        st.header("3 · Data", anchor=False)
        with st.container(key="data"):
            data_controls(state, likelihood)
            if more_data:
                more_data()
        _notation(state)
    show_refusal()
