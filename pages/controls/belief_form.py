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

from .inputs import acting, button, plain

_WAYS = (
    "I am sure it lies between…",
    "A mean and an sd",
    "Two quantiles",
    "A guess worth so many observations",
)


def _stated(likelihood: Likelihood, scale: Alias, family: Family, key: str) -> tuple[Family, tuple[float, ...]]:
    low, high = plausible(likelihood, scale)
    low, middle, high, spread = (
        round_within(value, high - low) for value in (low, (low + high) / 2, high, (high - low) / 2)
    )
    chosen = st.selectbox(
        "How to say it", _WAYS, key=f"{key}/way", on_change=acting(bool), filter_mode=None, label_visibility="collapsed"
    )
    way = _WAYS.index(chosen)

    def entries(*fields: tuple[str, float]) -> list[float]:
        with st.container(horizontal=True, wrap=False):
            texts = [
                st.text_input(label, f"{value:.12g}", key=f"{key}/{way}/{label}", on_change=acting(bool), width=105)
                for label, value in fields
            ]
        # These fields are in percent already.
        return [
            read_number(own.rstrip("% ") if "ercent" in label else own)
            for own, (label, _) in zip(texts, fields, strict=True)
        ]

    if way == 0:
        sure, lower, upper = entries(("Percent sure", 90), ("Between", low), ("and", high))
        return family, elicitation.from_interval(family, lower, upper, sure / 100)
    if way == 1:
        return family, elicitation.from_moments(family, *entries(("Mean", middle), ("sd", spread)))
    if way == 2:
        first, second = (
            entries(("First percentile", 50), ("is at", middle)),
            entries(("Second percentile", 90), ("lies at", high)),
        )
        return family, elicitation.from_quantiles(family, [(percent / 100, x) for percent, x in (first, second)])
    return elicitation.from_guess(
        likelihood.on_scales((scale,)), *entries(("Mean guess", middle), ("Observations", 10))
    )


def belief_form(likelihood: Likelihood, scale: Alias, family: Family, key: str, change: Callable[[Node], None]) -> None:
    if elicitation.adjustable(family) < 2:
        return
    form = st.popover("State a belief", key=f"{key}/belief", on_change=acting(bool))
    if not form.open:
        return
    with form:
        try:
            text = elicitation.written(*_stated(likelihood, scale, family, f"{key}/belief"))
        except InputError as error:
            st.error(plain(str(error)))
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            button("Use this prior", change, parse(text, "prior"), type="primary", key=f"{key}/belief/use")
            st.markdown(f"`{text}`")
