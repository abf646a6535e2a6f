"""The likelihood, the prior and the data: the same three controls on every page."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from core.models import model_of
from core.state import analysis
from core.state.actions.data import write_data
from core.state.kinds import Setting
from core.state.settings import Settings
from core.text.messages import say

from ..host.session import callback, sends, sets
from .data_controls import data_controls
from .declared import controls
from .inputs import bound, show_refusal
from .likelihood_controls import likelihood_controls
from .prior_controls import prior_controls

_LONGEST_SHOWN = 2_000


def _notation(settings: Settings) -> None:
    drawer = st.expander(say(t"Notation"), icon=":material/code:", key="notation", on_change=callback())
    if not drawer.open:
        return
    with drawer:
        bound(st.text_input, t"likelihood", "text/likelihood", settings.likelihood, sets("likelihood"))
        bound(st.text_input, t"prior", "text/prior", settings.prior, sets("prior"))
        if settings.source != "Upload" and "\n" not in settings.data and len(settings.data) < _LONGEST_SHOWN:
            bound(st.text_input, t"data", "text/data", settings.data, sends(write_data))


def sidebar(
    settings: Settings,
    prior: Callable[[], None] | None = None,
    more_data: Sequence[Setting] = (),
    model: Callable[[], None] | None = None,
) -> None:
    """A page may put its own controls in the likelihood's or the prior's place, or after the data's."""
    likelihood = analysis.likelihood(settings)
    with st.sidebar:
        st.header(say(t"1 · Likelihood"), anchor=False)
        (model or partial(likelihood_controls, settings))()
        st.header(say(t"2 · Prior"), anchor=False)
        with st.container(key="prior"):
            if prior:
                prior()
            elif likelihood and likelihood.names and model_of(likelihood).page == settings.home:
                prior_controls(likelihood, settings.prior, sets("prior"))
        st.header(say(t"3 · Data"), anchor=False)
        with st.container(key="data"):
            data_controls(settings, likelihood)
            controls(settings, more_data)
        _notation(settings)
    show_refusal()
