"""State a belief in words, and get the prior."""

from collections.abc import Callable

import streamlit as st

from core import InputError
from core.assumptions import Likelihood
from core.data.reader import read_number
from core.families import Alias, Family
from core.inference import elicitation
from core.inference.starting_points import plausible, round_within
from core.notation import Node, parse
from core.text.messages import Text, say

from ..host.session import callback
from .inputs import button, plain

_WAYS = (
    t"I am sure it lies between…",
    t"A mean and an sd",
    t"Two quantiles",
    t"A guess worth so many observations",
)


def _stated(likelihood: Likelihood, scale: Alias, family: Family, key: str) -> tuple[Family, tuple[float, ...]]:
    low, high = plausible(likelihood, scale)
    low, middle, high, spread = (
        round_within(value, high - low) for value in (low, (low + high) / 2, high, (high - low) / 2)
    )
    way = st.selectbox(
        say(t"How to say it"),
        range(len(_WAYS)),
        format_func=lambda index: say(_WAYS[index]),
        key=f"{key}/way",
        on_change=callback(),
        filter_mode=None,
        label_visibility="collapsed",
    )

    def entries(*fields: tuple[Text, float], percent: bool = False) -> list[float]:
        with st.container(horizontal=True, wrap=False):
            texts = [
                st.text_input(
                    say(label), f"{value:.12g}", key=f"{key}/{way}/{say(label)}", on_change=callback(), width=105
                )
                for label, value in fields
            ]
        # The first field may be in percent already.
        return list(map(read_number, [texts[0].rstrip("% ") if percent else texts[0], *texts[1:]]))

    if way == 0:
        sure, lower, upper = entries((t"Percent sure", 90), (t"Between", low), (t"and", high), percent=True)
        return family, elicitation.from_interval(family, lower, upper, sure / 100)
    if way == 1:
        return family, elicitation.from_moments(family, *entries((t"Mean", middle), (t"sd", spread)))
    if way == 2:
        first, second = (
            entries((t"First percentile", 50), (t"is at", middle), percent=True),
            entries((t"Second percentile", 90), (t"lies at", high), percent=True),
        )
        return family, elicitation.from_quantiles(family, [(percent / 100, x) for percent, x in (first, second)])
    return elicitation.from_guess(
        likelihood.on_scales((scale,)), *entries((t"Mean guess", middle), (t"Observations", 10))
    )


def belief_form(likelihood: Likelihood, scale: Alias, family: Family, key: str, change: Callable[[Node], None]) -> None:
    if elicitation.adjustable(family) < 2:
        return
    form = st.popover(say(t"State a belief"), key=f"{key}/belief", on_change=callback())
    if not form.open:
        return
    with form:
        try:
            text = elicitation.written(*_stated(likelihood, scale, family, f"{key}/belief"))
        except InputError as error:
            st.error(plain(error.message))
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            button(t"Use this prior", change, parse(text, "prior"), type="primary", key=f"{key}/belief/use")
            st.markdown(f"`{text}`")
